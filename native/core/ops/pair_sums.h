// Sums over the common neighbours of pairs of vertices, which give the densest motifs of five vertices. A
// pair is a root and a higher end, and its common neighbours are a bitmap over the root's row. For a wedge
// root-middle-end, one AND of two bitmaps then gives the vertices adjacent to all three. A root of degree d
// has at most 2 × edges / d vertices above it, so all its bitmaps take no more bits than the graph has
// entries, plus a word for each vertex. No motif here has a root of degree under 3.
//
// A hub's wedges are the square of its degree, so a root does not read its hubs' rows: it looks for them
// among the neighbours of the ends that its other middles reach. A pair that is no edge adds something only
// for each three of its common neighbours, so two hubs hide nothing. Three giants do, and so those are
// counted the other way round: each three giants, with the pairs of their own common neighbours.
#pragma once

#include <string_view>

#include "core/counting/ranked_graph.h"
#include "core/counting/wide.h"

namespace weft {

struct PairSums {
  enum { biclique, bicliqueWithEdge, wheel, kite, gem, tailedClique, hattedClique, almostClique, kCount };
  static constexpr std::string_view kNames[] = {
      "biclique", "bicliqueWithEdge", "wheel", "kite", "gem", "tailedClique", "hattedClique", "almostClique"};
  WideSums<kCount> sums{};
};

// A binary search costs about as much as reading this many entries.
inline constexpr int64_t kSearchCost = 8;

// A giant's wedges far outnumber the graph's entries, and also the words that it takes to compare it with
// each two vertices above it.
WEFT_SHARED bool is_giant(const RankedView& graph, int32_t vertex) {
  const int64_t place = graph.vertices - vertex, degree = graph.degree(vertex);
  return degree >= place * place && degree * degree >= 16 * graph.offsets[graph.vertices];
}

// The position of the first giant in a vertex's row, or the row's length.
WEFT_SHARED int32_t first_giant_of(const RankedView& graph, int32_t vertex) {
  int32_t at = graph.degree(vertex);
  while (at > 0 && is_giant(graph, graph.indices[graph.offsets[vertex] + at - 1])) --at;
  return at;
}

// The position of the first hub in the root's row, or the row's length: its giants if it has three, and else
// the last two unless reading is cheaper. A giant has no hubs. The degree must be 3 or more.
WEFT_SHARED int32_t first_hub_of(const RankedView& graph, int32_t root) {
  const int32_t degree = graph.degree(root);
  if (is_giant(graph, root)) return degree;
  if (const int32_t first = first_giant_of(graph, root); first <= degree - 3) return first;
  for (int32_t at = degree - 2; at < degree; ++at) {
    const int64_t entry = graph.offsets[root] + at;
    const int64_t most_searches = int64_t{degree} * graph.degree(graph.indices[entry - 1]);
    if (graph.beyond(entry) / kSearchCost > most_searches) return at;
  }
  return degree;
}

struct SumPairs {
  const RankedGraph& graph;
  // For each entry.
  Array<const uint32_t> triangles;
  // Takes only pairs that are edges, which is much less work, and leaves the first three sums at 0.
  bool adjacent_only;
  OnProgress on_progress;
};

PairSums sum_pairs(cpu::Context& context, const SumPairs& task);
PairSums sum_pairs(cuda::Context& context, const SumPairs& task);

}  // namespace weft

// Sums over the common neighbours of pairs of vertices, which give the densest motifs of five vertices. A
// pair is a root and a higher end, and its common neighbours are a bitmap over the root's row. For a wedge
// root-middle-end, one AND of two bitmaps then gives the vertices adjacent to all three. A root of degree d
// has at most 2 × edges / d vertices above it, so all its bitmaps take no more bits than the graph has
// entries, plus a word for each vertex. No motif here has a root of degree under 3.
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

// A pair that is no edge adds nothing unless it has three common neighbours. So two of a root's middles need
// not be read: their rows can be searched for the ends that the others reach. This is the position of the
// first such hub in the root's row, or the row's length if reading is cheaper. The degree must be 3 or more.
WEFT_SHARED int32_t first_hub_of(const RankedView& graph, int32_t root) {
  const int32_t degree = graph.degree(root);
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

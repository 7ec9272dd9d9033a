// The form of a graph that all counting works on. Vertices are numbered in order of degree, and lone ones
// are dropped. A vertex then has at most sqrt(2 × edges) higher neighbours however large a hub it is, and its
// lower neighbours have rows no longer than its own.
#pragma once

#include <cstdint>

#include "core/context.h"
#include "core/counting/schedule.h"
#include "core/csr.h"

namespace weft {

struct Neighbours {
  const int32_t* items;
  int32_t count;
};

// When a graph stays in host memory, the device has these copies of the higher neighbours of its highest
// vertices, which are the shortest lists and the most often read.
struct HotLists {
  int32_t first_vertex = INT32_MAX;
  const uint32_t* offsets = nullptr;
  const int32_t* items = nullptr;
};

// What kernels take. An entry is a place in `indices`; each edge has two.
struct RankedView {
  int32_t vertices;
  const int64_t* offsets;
  // Ascending within a row.
  const int32_t* indices;
  // For each vertex, the entry at which its higher neighbours begin.
  const int64_t* higher;
  // For each entry, where the row's own vertex stands in the neighbour's row.
  const int32_t* mirror;
  HotLists hot;

  WEFT_SHARED int32_t degree(int32_t v) const { return static_cast<int32_t>(offsets[v + 1] - offsets[v]); }
  WEFT_SHARED int32_t higher_count(int32_t v) const {
    return static_cast<int32_t>(offsets[v + 1] - higher[v]);
  }
  template <bool kMayBeHot = true>
  WEFT_SHARED Neighbours above(int32_t v) const {
    if (!kMayBeHot || v < hot.first_vertex) return {indices + higher[v], higher_count(v)};
    const uint32_t* bounds = hot.offsets + (v - hot.first_vertex);
    return {hot.items + bounds[0], static_cast<int32_t>(bounds[1] - bounds[0])};
  }
  // The other entry of the same edge.
  WEFT_SHARED int64_t opposite(int64_t entry) const { return offsets[indices[entry]] + mirror[entry]; }
  // How many of the neighbour's own neighbours are higher than the row's vertex.
  WEFT_SHARED int32_t beyond(int64_t entry) const { return degree(indices[entry]) - mirror[entry] - 1; }
};

// Where `wanted` stands in an ascending list, or −1.
WEFT_SHARED int32_t position_in(const int32_t* list, int32_t length, int32_t wanted) {
  if (length <= 0) return -1;
  int32_t at = 0;
  for (; length > 1; length -= length / 2) at += list[at + length / 2] <= wanted ? length / 2 : 0;
  return list[at] == wanted ? at : -1;
}

struct RankedGraph : Resource {
  int32_t vertices = 0;
  Array<const int64_t> offsets, higher;
  Array<const int32_t> indices, mirror;
  Array<const int64_t> host_offsets;
  // Each vertex's code in the dataset: on the card if `rank_edges` made the graph, and else on the host.
  Array<const int32_t> codes, host_codes;
  // Roots by the work of each operation. That of cliques is the square of a root's higher neighbours.
  Schedule triangles, cliques, cycles, pairs;
  // Kernels read some of the arrays from host memory.
  bool remote = false;
  HotLists hot;

  int64_t entries() const { return indices.size(); }
  int32_t largest_degree() const;
  // The first vertex that has at least this degree.
  int32_t first_of_degree(int64_t degree) const;
  // No root from this position of the clique schedule on has more higher neighbours.
  int32_t clique_width(int64_t position) const;
  RankedView view() const {
    return {vertices, offsets.data(), indices.data(), higher.data(), mirror.data(), hot};
  }
};

inline constexpr Schedule RankedGraph::*kSchedules[] = {&RankedGraph::triangles, &RankedGraph::cliques,
                                                        &RankedGraph::cycles, &RankedGraph::pairs};

// Ranks a simple undirected graph, all in host memory. core/scale/team_graph.h puts it on devices.
RankedGraph rank_graph(ThreadPool& pool, const Csr& graph);

}  // namespace weft

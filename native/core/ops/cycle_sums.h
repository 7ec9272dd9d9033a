// Sums over 4- and 5-cycles, from wedges alone (Chiba and Nishizeki, 1985). A cycle is found from its highest
// vertex, the root: count the wedges root-middle-end to each end, with middle and end both below the root.
// Two wedges to one end make a 4-cycle. Wedges to the two ends of an edge make a closed walk of five steps,
// which is a 5-cycle unless it goes round a triangle. Only rows no longer than the root's are read, so a hub
// costs no more than its neighbours' edges.
#pragma once

#include <string_view>

#include "core/counting/ranked_graph.h"
#include "core/counting/wide.h"

namespace weft {

struct CycleSums {
  enum { cycle4, banner, house, cycle5, kCount };
  static constexpr std::string_view kNames[] = {"cycle4", "banner", "house", "cycle5"};
  WideSums<kCount> sums{};

  // A wedge lies in a 4-cycle with each of its `twins`. It answers for its two edges, for its middle, and for
  // half of its root and its end.
  WEFT_SHARED void add_wedge(uint64_t twins, uint64_t root_degree, uint64_t middle_degree,
                             uint64_t end_degree, uint64_t edge_triangles) {
    sums[banner].add(twins * (root_degree + 2 * middle_degree + end_degree - 8));
    sums[house].add(twins * edge_triangles);
  }

  // `onward` adds up the wedges to this end's higher neighbours.
  WEFT_SHARED void add_end(uint64_t wedges, uint64_t onward) { sums[cycle5].add_product(2 * wedges, onward); }

  // Wedges that end at a middle close triangles. Adding them once for each of the root's lower neighbours
  // makes the walks that are not cycles come to a number that does not depend on the order of the vertices.
  WEFT_SHARED void add_middle(uint64_t wedges, uint64_t middles) { sums[cycle5].add(wedges * middles); }
};

struct SumCycles {
  const RankedGraph& graph;
  // For each entry. Without them, `banner` and `house` are left at 0.
  Array<const uint32_t> triangles;
  // Without this, `cycle5` is left at 0.
  bool five_cycles;
  OnProgress on_progress;
  // If given, it gets the 4-cycles through each vertex added. They are fewer than the square of the edges.
  Array<uint64_t> at_vertex{};
};

CycleSums sum_cycles(cpu::Context& context, const SumCycles& task);
CycleSums sum_cycles(cuda::Context& context, const SumCycles& task);

}  // namespace weft

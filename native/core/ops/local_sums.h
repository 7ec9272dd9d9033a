// Sums of what can be seen from one vertex or one edge: degrees, and triangles. Each is named for the motif
// that it counts, beside smaller ones that motif-formulas.ts takes away. Where a factor such as degree − 2
// wraps around, another factor is 0.
#pragma once

#include <string_view>

#include "core/counting/ranked_graph.h"
#include "core/counting/wide.h"

namespace weft {

struct LocalSums {
  enum { path4, paw, diamond, fork, path5, cricket, tadpole, bull, dart, book, bowtie, kCount };
  static constexpr std::string_view kNames[] = {"path4",   "paw",  "diamond", "fork", "path5", "cricket",
                                                "tadpole", "bull", "dart",    "book", "bowtie"};
  WideSums<kCount> sums{};

  WEFT_SHARED void add_entry(uint64_t degree, uint64_t other_degree, uint64_t triangles) {
    if (triangles == 0) return;
    sums[diamond].add(pairs_of(triangles));
    sums[bull].add_product(triangles * (degree - 2), other_degree - 2);
    sums[dart].add_product(pairs_of(triangles), degree - 3);
    sums[book].add_product(pairs_of(triangles), triangles - 2);
  }

  // `onward` is the number of two-edge paths that start at the vertex.
  WEFT_SHARED void add_vertex(uint64_t degree, uint64_t onward, uint64_t triangles) {
    sums[path4].add_product(degree - 1, onward);
    sums[fork].add_product(pairs_of(degree - 1), onward);
    sums[path5].add_product(onward, onward);
    if (triangles == 0) return;
    sums[paw].add_product(triangles, degree - 2);
    sums[cricket].add_product(triangles, pairs_of(degree - 2));
    sums[tadpole].add_product(triangles, onward);
    sums[bowtie].add_product(triangles, triangles - 1);
  }
};

struct SumLocal {
  const RankedGraph& graph;
  // For each entry.
  Array<const uint32_t> triangles;
};

LocalSums sum_local(cpu::Context& context, const SumLocal& task);
LocalSums sum_local(cuda::Context& context, const SumLocal& task);

}  // namespace weft

// The linear systems of random walks, x = F + R·W·C·x, where W holds a graph's weights and R and C are
// diagonal.
#pragma once

#include <cstdint>
#include <span>

#include "core/views/group_rows.h"

namespace weft {

// A row for each `from`, with the values of repeats merged. `both_ways` adds each arc's reverse.
Csr arc_matrix(ThreadPool& pool, const PairList& pairs, bool both_ways, bool keep_loops, MergeRule merge);

// Adds each column's values to `totals`.
void add_column_totals(ThreadPool& pool, const Csr& matrix, std::span<double> totals);

struct WalkSystem {
  // Square. Its diagonal holds the self-loops that count.
  const Csr& graph;
  std::span<const double> row_scales, column_scales;
};

// I − R·W·C, rounded to float32. A row whose scale is 0 has its diagonal alone.
Csr walk_matrix(ThreadPool& pool, const WalkSystem& system);

// Adds R·W·C·x − x to `result`, without rounding to float32. Both are tables of this width.
void add_walk_residual(ThreadPool& pool, const WalkSystem& system, int64_t width, std::span<const double> x,
                       std::span<double> result);

}  // namespace weft

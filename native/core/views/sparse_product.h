// Rows of the product of two sparse matrices, which is never formed: it is often nearly dense. A matrix
// without values holds ones. Sums are in float64 and in the order of the left row, so threads do not change
// them.
#pragma once

#include <cstdint>
#include <span>

#include "core/csr.h"

namespace weft {

struct SparseProduct {
  const Csr &left, &right;
  // The rows of `left` that are asked about.
  std::span<const int32_t> rows;
};

struct TopProducts {
  int32_t k = 0;
  // Row r lists the columns that row r of the product may not keep.
  const Csr* skip = nullptr;
  // A flag for each column. Empty allows all.
  std::span<const uint8_t> allowed{};
  // One for each row of a square product, which makes it cosines: entry (i, j) is divided by
  // norms[i]·norms[j] + shrink, and the diagonal is left out.
  std::span<const double> norms{};
  double shrink = 0;
  // A factor for each column.
  std::span<const float> scales{};
  // A term for each column, which is added to every row. `leaders` lists the columns whose term is above 0,
  // from the largest: a row then need look no further among those that it lacks than the first k.
  std::span<const float> terms{};
  std::span<const int32_t> leaders{};
  // Above 0, `right` holds sequences, and a value of `left` is a place in one. It then adds 1/d to the
  // column that comes d places later, for each d up to `window`.
  int32_t window = 0;
  // Lists the kept entries by column, and not from the largest.
  bool by_column = false;
};

// The k largest entries other than 0 of each row, the lower column first among equals. A short list ends in
// −1.
void top_products(ThreadPool& pool, const SparseProduct& product, const TopProducts& request,
                  std::span<int32_t> columns, std::span<float> values);

// The entry in each row and the column beside it, or 0 where either is −1. Each row of `right` must ascend.
void product_entries(ThreadPool& pool, const SparseProduct& product, std::span<const int32_t> columns,
                     std::span<float> values);

}  // namespace weft

#pragma once

#include "core/ops/edge_score.h"
#include "core/ops/for_each.h"
#include "core/ops/matrix_product.h"
#include "cpu/isa.h"

namespace weft::cpu {

template <Isa isa>
void run_indices(const IndexStep& step, int64_t begin, int64_t end);

// These two take a range of pieces.
template <Isa isa>
void pool_range(const Pool& request, int64_t begin, int64_t end);
template <Isa isa>
void score_range(const EdgeScore& request, int64_t begin, int64_t end);

template <Isa isa>
void multiply_rows(const MatrixProduct& request, int64_t part, int64_t problem, int64_t begin, int64_t end);

// How many pieces make a range that is worth handing to a thread.
inline int64_t piece_grain(const PiecesView& pieces, int64_t values_per_entry) {
  return (int64_t{1} << 18) / ((pieces.mean_length() + 4) * (values_per_entry + 8)) + 1;
}

}  // namespace weft::cpu

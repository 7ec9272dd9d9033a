#pragma once

#include "core/ops/als.h"
#include "cuda/als/half_table.cuh"
#include "cuda/als/row_schedule.h"

namespace weft::cuda {

// Solves the rows at the end of the range for which it does not pay to form the Gram matrix, and returns how
// many pieces lie before them.
int64_t solve_short_rows(Context& context, const SolveRows& problem, const Scales& scales, HalfTable table,
                         const PieceRange& range);

}  // namespace weft::cuda

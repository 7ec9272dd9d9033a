// The three kernels behind solve_rows.
#pragma once

#include "core/ops/als.h"
#include "cuda/als/row_schedule.h"

namespace weft::cuda {

// The largest magnitudes among the inputs.
struct Magnitudes {
  float factor, bias, value;
};

inline constexpr int kMostFusedUnknowns = 262;

// Conjugate gradient with float16 factors on the tensor cores.
void solve_fused(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                 const Magnitudes& largest);

// Conjugate gradient in float32, straight from the entries.
void solve_matrix_free(Context& context, const RowSchedule& schedule, const SolveRows& problem);

// A factorisation in float32.
void solve_exact(Context& context, const RowSchedule& schedule, const SolveRows& problem);

}  // namespace weft::cuda

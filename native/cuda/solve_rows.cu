// Picks the kernel that solves a range of rows.
#include "core/largest_value.h"
#include "cuda/als/solvers.h"
#include "cuda/launch.cuh"

namespace weft {
namespace cuda {
namespace {

// Magnitudes order as their bits do, with NaN above infinity.
__global__ void find_largest(const float* values, int64_t count, unsigned* largest) {
  unsigned mine = 0;
  for (int64_t at = global_thread(); at < count; at += int64_t{gridDim.x} * blockDim.x)
    mine = max(mine, __float_as_uint(fabsf(values[at])));
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    mine = max(mine, __shfl_xor_sync(kAllLanes, mine, distance));
  if (lane_id() == 0) atomicMax(largest, mine);
}

float largest_magnitude(Context& context, const float* values, int64_t count) {
  if (!values) return 0;
  const Array<float> largest = context.zeros<float>(1);
  Grid grid = grid_for(count);
  grid.blocks = std::min<int64_t>(grid.blocks, 8 * context.card().multiprocessors);
  launch(context, find_largest, grid, values, count, reinterpret_cast<unsigned*>(largest.data()));
  return context.download(largest)[0];
}

Magnitudes measure(Context& context, const Csr& matrix, const SolveRows& problem) {
  const float factor =
      largest_magnitude(context, problem.fixed.factors, int64_t{matrix.columns} * problem.factors);
  const LargestValue& value = matrix.derived<LargestValue>(
      [&] { return LargestValue{largest_magnitude(context, matrix.values.data(), matrix.entries())}; });
  return {problem.fixed.biases && factor < 1 ? 1 : factor,
          largest_magnitude(context, problem.fixed.biases, matrix.columns), value.magnitude};
}

// Rounding to float16 moves an entry's term in the Gram matrix by up to 2^−11 of its size. That is safe while
// the ridge is larger, since the solution then does not depend on differences so small.
bool float16_is_safe(const SolveRows& problem, const Magnitudes& largest) {
  const auto scalable = [](float magnitude) {
    return magnitude == 0 || (magnitude > 0x1p-20f && magnitude < 0x1p30f);
  };
  const float weight = problem.objective.implicit() ? largest.value : 1;
  return scalable(largest.factor) && scalable(largest.value) && largest.bias < 0x1p30f &&
         0x1p-11f * weight * largest.factor * largest.factor <= problem.objective.ridge(1);
}

}  // namespace
}  // namespace cuda

Precision solve_rows(cuda::Context& context, const Csr& matrix, const SolveRows& problem) {
  const auto plan = [&] { return cuda::RowSchedule(context, matrix, problem.begin, problem.end); };
  const bool every_row = problem.end - problem.begin == matrix.rows;
  const cuda::RowSchedule schedule = every_row ? matrix.derived<cuda::RowSchedule>(plan) : plan();
  if (problem.solver == Solver::exact) {
    cuda::solve_exact(context, schedule, problem);
    return Precision::float32;
  }
  if (problem.allow_float16 && problem.unknowns() <= cuda::kMostFusedUnknowns) {
    const cuda::Magnitudes largest = cuda::measure(context, matrix, problem);
    if (cuda::float16_is_safe(problem, largest)) {
      cuda::solve_fused(context, schedule, problem, largest);
      return Precision::float16;
    }
  }
  cuda::solve_matrix_free(context, schedule, problem);
  return Precision::float32;
}

}  // namespace weft

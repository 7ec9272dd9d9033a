// Every warp of a block keeps its own copy of the vectors, element k·32 + lane in slot k, and does the same
// arithmetic on it. The dot products then need no barrier, and all warps take the same branches.
#pragma once

#include "core/ops/als.h"
#include "cuda/launch.cuh"

namespace weft::cuda {

template <int Slots>
__device__ __forceinline__ float warp_dot(const float (&a)[Slots], const float (&b)[Slots]) {
  float sum = 0;
#pragma unroll
  for (int k = 0; k < Slots; ++k) sum += a[k] * b[k];
  return warp_sum(sum);
}

// Improves a row's unknowns in place. `multiply(v, out, first)` sets out = A·v without the ridge, less the
// right-hand side when `first`; it is called from one place, so that its code is there only once.
template <int Slots, class Multiply>
__device__ __forceinline__ void conjugate_gradient(const SolveRows& problem, int32_t row,
                                                   Multiply&& multiply) {
  const int unknowns = problem.unknowns();
  const float ridge = problem.objective.ridge(problem.matrix.length(row));
  float x[Slots], residual[Slots], direction[Slots], product[Slots];
#pragma unroll
  for (int k = 0; k < Slots; ++k) {
    const int at = k * kWarp + lane_id();
    direction[k] = x[k] = at < unknowns ? problem.unknown(row, at) : 0;
  }

  float scale = 1, norm = 1;
  for (int step = 0; step <= problem.cg_steps && !(norm <= kResidualFloor); ++step) {
    multiply(direction, product, step == 0);
#pragma unroll
    for (int k = 0; k < Slots; ++k) product[k] += ridge * direction[k];
    if (step == 0) {
      // The curvature grows with the sixth power of the factors, and would overflow unscaled.
      float sum = 0;
#pragma unroll
      for (int k = 0; k < Slots; ++k) sum += fabsf(product[k]);
      scale = warp_sum(sum) + kSmallestResidual;
      const float shrink = 1 / scale;
#pragma unroll
      for (int k = 0; k < Slots; ++k) direction[k] = residual[k] = product[k] * shrink;
      norm = warp_dot(residual, residual);
      continue;
    }
    const float curvature = warp_dot(direction, product);
    if (curvature <= 0) break;
    const float stride = __fdividef(norm, curvature);
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      x[k] -= stride * scale * direction[k];
      residual[k] -= stride * product[k];
    }
    if (step == problem.cg_steps) break;
    const float next = warp_dot(residual, residual), carry = __fdividef(next, norm);
#pragma unroll
    for (int k = 0; k < Slots; ++k) direction[k] = residual[k] + carry * direction[k];
    norm = next;
  }

#pragma unroll
  for (int k = 0; k < Slots; ++k) {
    const int at = k * kWarp + lane_id();
    if (threadIdx.x < kWarp && at < unknowns) problem.unknown(row, at) = x[k];
  }
}

__device__ __forceinline__ void clear_row(const SolveRows& problem, int32_t row) {
  for (int at = threadIdx.x; at < problem.unknowns(); at += blockDim.x) problem.unknown(row, at) = 0;
}

// Coordinate `at` of a column's vector: its factors, then the 1 that a bias multiplies, then zeros.
__device__ __forceinline__ float coordinate(const SolveRows& problem, int64_t column, int at) {
  return at < problem.factors      ? problem.fixed.factors[column * problem.factors + at]
         : at < problem.unknowns() ? 1.f
                                   : 0.f;
}

__device__ __forceinline__ float target_of(const SolveRows& problem, int64_t entry) {
  const float bias = problem.fixed.biases ? problem.fixed.biases[problem.matrix.indices[entry]] : 0;
  return problem.objective.target(problem.matrix.values[entry], bias);
}

}  // namespace weft::cuda

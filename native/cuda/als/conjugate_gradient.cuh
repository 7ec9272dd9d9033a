// Every warp of a block keeps its own copy of the vectors, element k·32 + lane in slot k, and does the same
// arithmetic on it. The dot products then need no barrier, and all warps take the same branches.
#pragma once

#include "core/ops/als.h"
#include "cuda/als/agreed.cuh"

namespace weft::cuda {

template <int Slots>
__device__ __forceinline__ float warp_dot(const float (&a)[Slots], const float (&b)[Slots]) {
  float sum = 0;
#pragma unroll
  for (int k = 0; k < Slots; ++k) sum += a[k] * b[k];
  return warp_sum(sum);
}

// Improves a row's unknowns in place.
template <int Slots>
class ConjugateGradient {
 public:
  const float ridge;

  __device__ __forceinline__ ConjugateGradient(const SolveRows& problem, int32_t row)
      : ridge(problem.objective.ridge(problem.matrix.length(row))), problem_(problem), row_(row) {
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      const int at = k * kWarp + lane_id();
      direction_[k] = x_[k] = at < problem.unknowns() ? problem.unknown(row, at) : 0;
    }
  }

  __device__ bool unfinished() const {
    return step_ <= problem_.cg_steps && !agreed(norm_ <= kResidualFloor);
  }
  // The squared length of the scaled residual. The direction is about as long.
  __device__ float norm() const { return norm_; }

  // `multiply(v, out, first)` sets out = A·v without the ridge, less the right-hand side when `first`.
  template <bool MayBeFirst = true, class Multiply>
  __device__ __forceinline__ void advance(Multiply&& multiply) {
    float product[Slots];
    const bool first = step_++ == 0 && MayBeFirst;
    multiply(direction_, product, first);
#pragma unroll
    for (int k = 0; k < Slots; ++k)
      product[k] += problem_.ridge_of(k * kWarp + lane_id(), ridge) * direction_[k];
    first ? start(product) : descend(product);
  }

  __device__ __forceinline__ void store() const {
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      const int at = k * kWarp + lane_id();
      if (threadIdx.x < kWarp && at < problem_.unknowns()) problem_.unknown(row_, at) = x_[k];
    }
  }

 private:
  // The curvature grows with the sixth power of the factors, and would overflow unscaled.
  __device__ __forceinline__ void start(const float (&gradient)[Slots]) {
    float sum = 0;
#pragma unroll
    for (int k = 0; k < Slots; ++k) sum += fabsf(gradient[k]);
    scale_ = warp_sum(sum) + kSmallestResidual;
    const float shrink = 1 / scale_;
#pragma unroll
    for (int k = 0; k < Slots; ++k) direction_[k] = residual_[k] = gradient[k] * shrink;
    norm_ = warp_dot(residual_, residual_);
  }

  __device__ __forceinline__ void descend(const float (&product)[Slots]) {
    const float curvature = warp_dot(direction_, product);
    if (agreed(curvature <= 0)) {
      norm_ = 0;
      return;
    }
    const float stride = __fdividef(norm_, curvature);
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      x_[k] -= stride * scale_ * direction_[k];
      residual_[k] -= stride * product[k];
    }
    if (step_ > problem_.cg_steps) return;
    const float next = warp_dot(residual_, residual_), carry = __fdividef(next, norm_);
#pragma unroll
    for (int k = 0; k < Slots; ++k) direction_[k] = residual_[k] + carry * direction_[k];
    norm_ = next;
  }

  const SolveRows& problem_;
  const int32_t row_;
  float x_[Slots], residual_[Slots] = {}, direction_[Slots];
  float scale_ = 1, norm_ = 1;
  int step_ = 0;
};

// `multiply` is called from one place, so that its code is there only once.
template <int Slots, class Multiply>
__device__ __forceinline__ void conjugate_gradient(const SolveRows& problem, int32_t row,
                                                   Multiply&& multiply) {
  ConjugateGradient<Slots> solver(problem, row);
  while (solver.unfinished()) solver.advance(multiply);
  solver.store();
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

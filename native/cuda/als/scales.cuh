#pragma once

namespace weft::cuda {

// Powers of two that bring each input into the middle of float16's range.
struct Scales {
  float factor, weight, target;

  __host__ __device__ float matrix() const { return factor * factor * weight; }
  __host__ __device__ float right_side() const { return factor * target; }
};

}  // namespace weft::cuda

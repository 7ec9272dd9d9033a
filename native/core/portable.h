#pragma once

#include <cstdint>

// Marks a function that both the host compiler and CUDA kernels use.
#ifdef __CUDACC__
#define WEFT_SHARED __host__ __device__ __forceinline__
#else
#define WEFT_SHARED inline
#endif

namespace weft {

template <class T>
WEFT_SHARED constexpr T divide_up(T value, T step) {
  return (value + step - 1) / step;
}

template <class T>
WEFT_SHARED constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

}  // namespace weft

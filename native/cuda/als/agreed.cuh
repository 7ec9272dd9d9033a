#pragma once

#include "cuda/launch.cuh"

namespace weft::cuda {

// Tells the compiler that all lanes have the same value, so that it need not plan for them to part ways.
__device__ __forceinline__ bool agreed(bool value) { return __any_sync(kAllLanes, value); }
__device__ __forceinline__ int agreed(int value) { return __shfl_sync(kAllLanes, value, 0); }

}  // namespace weft::cuda

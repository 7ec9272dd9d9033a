// What every kernel file needs: error checks, launches on a context's stream, and warp reductions.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/portable.h"
#include "cuda/context.h"

namespace weft::cuda {

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffffu;

// Throws OutOfMemory or DeviceError.
void check(cudaError_t status);

struct Grid {
  int64_t blocks;
  int threads;
  size_t shared_bytes = 0;
};

// One thread for each of `count` things.
inline Grid grid_for(int64_t count, int threads = 256) {
  return {divide_up<int64_t>(count, threads), threads};
}

// Without this, static and dynamic shared memory together may not pass 48 KB.
void raise_shared_limit(const void* kernel, size_t bytes);

template <class Kernel>
void allow_shared_bytes(Kernel kernel, size_t bytes) {
  if (bytes > 0) raise_shared_limit(reinterpret_cast<const void*>(kernel), bytes);
}

// How many blocks of a kernel the whole card holds at once.
template <class Kernel>
int resident_blocks(const Context& context, Kernel kernel, int threads, size_t shared_bytes = 0) {
  allow_shared_bytes(kernel, shared_bytes);
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes));
  return std::max(each, 1) * context.card().multiprocessors;
}

template <class... Parameters, class... Arguments>
void launch(Context& context, void (*kernel)(Parameters...), Grid grid, Arguments&&... arguments) {
  if (grid.blocks == 0) return;
  allow_shared_bytes(kernel, grid.shared_bytes);
  kernel<<<static_cast<unsigned>(grid.blocks), grid.threads, grid.shared_bytes, context.stream()>>>(
      std::forward<Arguments>(arguments)...);
  check(cudaGetLastError());
}

// Runs a CUB algorithm, given as `call(scratch, bytes)`: once to size its scratch memory, once to work.
template <class Call>
void run_cub(Context& context, Call&& call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const Memory scratch = context.allocate_bytes(bytes);
  check(call(scratch.get(), bytes));
}

__device__ __forceinline__ int64_t global_thread() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ __forceinline__ int lane_id() { return threadIdx.x % kWarp; }

// Every lane gets the sum over its aligned group of `Width` lanes.
template <int Width = kWarp, class T>
__device__ __forceinline__ T warp_sum(T value) {
#pragma unroll
  for (int distance = Width / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
}

}  // namespace weft::cuda

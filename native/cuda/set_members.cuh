// Spreading the members of a bit set over the lanes of a warp.
#pragma once

#include "cuda/launch.cuh"

namespace weft::cuda {

constexpr int kQueueLength = 2 * kWarp;

__device__ __forceinline__ bool has_own_bit(uint32_t bits) { return bits >> lane_id() & 1; }
__device__ __forceinline__ int bits_before_own(uint32_t bits) {
  return __popc(bits & ((1u << lane_id()) - 1));
}

// Calls `visit(member)` on one lane for each member. Members queue up in the warp's own shared memory until
// there is one for every lane, so a sparse set wastes none.
template <class Visit>
__device__ __forceinline__ void for_members(const uint32_t* set, int32_t first_word, int32_t words,
                                            int32_t* queue, Visit&& visit) {
  int waiting = 0, head = 0;
  for (int32_t word = first_word; word < words || waiting > 0; ++word) {
    const uint32_t bits = word < words ? set[word] : 0;
    if (has_own_bit(bits))
      queue[(head + waiting + bits_before_own(bits)) % kQueueLength] = word * 32 + lane_id();
    waiting += __popc(bits);
    if (waiting < kWarp && word + 1 < words) continue;
    __syncwarp();
    if (lane_id() < waiting) visit(queue[head + lane_id()]);
    __syncwarp();
    head ^= kWarp;
    waiting = max(waiting - kWarp, 0);
  }
}

}  // namespace weft::cuda

// Bit counts for steps that both devices run.
#pragma once

#include <bit>

#include "core/portable.h"

namespace weft {

WEFT_SHARED int count_ones(uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  // Compilers make this one instruction where there is one. Without it, std::popcount would be a call.
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return static_cast<int>(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#endif
}

WEFT_SHARED int bit_length(uint32_t word) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(word);
#else
  return 32 - std::countl_zero(word);
#endif
}

// The word must not be 0.
WEFT_SHARED int lowest_one(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(word) - 1;
#else
  return std::countr_zero(word);
#endif
}

}  // namespace weft

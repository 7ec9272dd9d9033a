// Bit counts that use the instruction set being compiled. Those of <bit> would be shared between the sets.
#pragma once

#include <cstdint>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace weft::cpu {
namespace {

inline int count_bits(uint64_t word) {
#if defined(_MSC_VER) && defined(__AVX2__)
  return static_cast<int>(__popcnt64(word));
#elif defined(_MSC_VER) || (defined(WEFT_X86) && !defined(__POPCNT__))
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return static_cast<int>(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#else
  return __builtin_popcountll(word);
#endif
}

// The word must not be 0.
inline int lowest_bit(uint64_t word) {
#ifdef _MSC_VER
  unsigned long position;
  _BitScanForward64(&position, word);
  return static_cast<int>(position);
#else
  return __builtin_ctzll(word);
#endif
}

}  // namespace
}  // namespace weft::cpu

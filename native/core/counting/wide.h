#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/portable.h"

namespace weft {

// A 128-bit sum. No count of patterns on five vertices can fill it in a graph that fits in memory.
struct Wide {
  uint64_t low = 0;
  uint64_t high = 0;

  WEFT_SHARED void add(uint64_t value) {
    low += value;
    high += low < value;
  }

  WEFT_SHARED void add(const Wide& other) {
    add(other.low);
    high += other.high;
  }

  WEFT_SHARED void add_product(uint64_t a, uint64_t b) {
    add(a * b);
    if ((a | b) >> 32 == 0) return;
    const uint64_t a0 = a & UINT32_MAX, a1 = a >> 32, b0 = b & UINT32_MAX, b1 = b >> 32;
    const uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    high += a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & UINT32_MAX)) >> 32);
  }
};

template <size_t Count>
using WideSums = std::array<Wide, Count>;

WEFT_SHARED uint64_t pairs_of(uint64_t count) { return count * (count - 1) / 2; }

}  // namespace weft

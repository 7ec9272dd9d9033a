// Counter-based random numbers in 32-bit arithmetic, for draws that every backend must make alike: WGSL has
// no 64-bit integers. electron/common/random-word.ts computes the same.
#pragma once

#include <cstdint>

#include "core/portable.h"

namespace weft {

WEFT_SHARED uint32_t mix_word(uint32_t word) {
  word = (word ^ (word >> 16)) * 0x21f0aaadu;
  word = (word ^ (word >> 15)) * 0x735a2d97u;
  return word ^ (word >> 15);
}

WEFT_SHARED uint32_t random_word(uint32_t seed, uint32_t counter) {
  const uint32_t key = mix_word(seed + 0x9e3779b9u);
  return mix_word(mix_word(counter ^ key) + key);
}

}  // namespace weft

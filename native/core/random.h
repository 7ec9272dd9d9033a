// Counter-based random numbers: a value depends only on the seed and on what it is for, never on the
// thread or the device that draws it.
#pragma once

#include <cstdint>

#include "core/portable.h"

namespace weft {

// The SplitMix64 finaliser.
WEFT_SHARED uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

WEFT_SHARED uint64_t random_bits(uint64_t seed, uint64_t counter) {
  return mix_bits(mix_bits(seed + 0x632be59bd9b4e019ULL) + counter * 0x9e3779b97f4a7c15ULL);
}

// Uniform in [0, 1).
WEFT_SHARED float unit_float(uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24f; }
WEFT_SHARED double unit_double(uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

// The numbers of one (seed, stream) pair, in order.
class RandomStream {
 public:
  WEFT_SHARED RandomStream(uint64_t seed, uint64_t stream) : state_(random_bits(seed, stream)) {}
  WEFT_SHARED uint64_t bits() { return mix_bits(state_ += 0x9e3779b97f4a7c15ULL); }
  WEFT_SHARED double uniform() { return unit_double(bits()); }
  WEFT_SHARED int64_t below(int64_t bound) {
    return static_cast<int64_t>(uniform() * static_cast<double>(bound));
  }

 private:
  uint64_t state_;
};

}  // namespace weft

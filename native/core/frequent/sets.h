// Sets of a pattern's vertices or edges, as the bits of a word.
#pragma once

#include <bit>
#include <cstdint>

#include "core/portable.h"

namespace weft::frequent {

inline constexpr int kMostVertices = 32, kMostEdges = kMostVertices - 1;

using Set = uint32_t;

WEFT_SHARED Set only(int member) { return Set{1} << member; }
WEFT_SHARED bool has(Set set, int member) { return set >> member & 1; }
WEFT_SHARED Set all_below(int end) { return static_cast<Set>((uint64_t{1} << end) - 1); }

WEFT_SHARED int last_of(Set set) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(set);
#else
  return 31 - std::countl_zero(set);
#endif
}

WEFT_SHARED int first_of(Set set) { return last_of(set & (0 - set)); }

// For a loop over a set, in rising order.
struct Members {
  Set left;

  Members begin() const { return *this; }
  Members end() const { return {0}; }
  int operator*() const { return std::countr_zero(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const Members&) const = default;
};

}  // namespace weft::frequent

// Sets of a pattern's vertices or edges, as the bits of a word.
#pragma once

#include <bit>
#include <cstdint>

#include "core/bits.h"

namespace weft::frequent {

inline constexpr int kMostVertices = 32, kMostEdges = kMostVertices - 1;

using Set = uint32_t;

WEFT_SHARED Set only(int member) { return Set{1} << member; }
WEFT_SHARED bool has(Set set, int member) { return set >> member & 1; }
WEFT_SHARED Set all_below(int end) { return static_cast<Set>((uint64_t{1} << end) - 1); }
WEFT_SHARED int first_of(Set set) { return lowest_one(set); }
WEFT_SHARED int last_of(Set set) { return bit_length(set) - 1; }

// For a loop over a set, in rising order.
struct Members {
  Set left;

  Members begin() const { return *this; }
  Members end() const { return {0}; }
  int operator*() const { return first_of(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const Members&) const = default;
};

}  // namespace weft::frequent

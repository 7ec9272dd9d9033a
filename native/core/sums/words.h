// The two kinds of number that a program counts in. Its author has shown that neither overflows.
#pragma once

#include "core/counting/wide.h"

namespace weft::sums {

struct Long : Wide {
  Long(uint64_t value = 0) : Wide{value, 0} {}

  bool operator==(const Long& other) const { return low == other.low && high == other.high; }
  void operator+=(const Long& other) { add(other); }
  Long operator*(const Long& other) const {
    Long product;
    product.add_product(low, other.low);
    product.high += low * other.high + high * other.low;
    return product;
  }
};

inline Wide widened(uint64_t word) { return {word, 0}; }
inline Wide widened(const Long& word) { return word; }

}  // namespace weft::sums

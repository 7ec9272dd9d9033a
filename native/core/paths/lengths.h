// How long an arc is, and when it lies on a shortest path.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/portable.h"

namespace weft::paths {

// A weight is stored as a float32, in which 0.1 + 0.2 misses 0.3 by more than two long paths may truly
// differ. So this goes back to the decimal that was written: the shortest that gives the weight.
WEFT_SHARED double as_written(float weight) {
  if (weight == floorf(weight)) return weight;
  double scale = pow(10.0, 5 - floor(log10(fabs(double{weight}))));
  for (int digits = 6; digits <= 9; ++digits, scale *= 10) {
    const double decimal = rint(weight * scale) / scale;
    if (static_cast<float>(decimal) == weight) return decimal;
  }
  return weight;
}

WEFT_SHARED double length_of(float weight, bool is_strength) {
  return !is_strength ? as_written(weight) : weight > 0 ? 1 / as_written(weight) : HUGE_VAL;
}

// Always further than `distance`, however short the arc, so that shortest paths never form a ring.
WEFT_SHARED double extended(double distance, double length) {
  const double sum = distance + length, least = distance * (1 + 1e-15) + 1e-300;
  return sum > least ? sum : least;
}

// Whether an arc joins two vertices at these distances on a shortest path, but for rounding.
WEFT_SHARED bool is_tight(double from, double length, double to) {
  return (from < to) & (extended(from, length) <= to * (1 + 1e-12)) & (to < HUGE_VAL);
}

}  // namespace weft::paths

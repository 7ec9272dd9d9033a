#pragma once

#include <cstdint>

namespace weft::cuda {

// The fixed side's vectors in float16, each padded with zeros to whole blocks of 8.
struct HalfTable {
  const uint4* data;
  uint32_t blocks;
};

// Powers of two that bring each input into the middle of float16's range.
struct Scales {
  float factor, weight, target;
  float from_matrix = 1 / (factor * factor * weight);
  float right_side_to_matrix = factor * weight / target;
};

}  // namespace weft::cuda

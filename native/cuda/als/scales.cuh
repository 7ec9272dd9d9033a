#pragma once

namespace weft::cuda {

// Powers of two that bring each input into the middle of float16's range.
struct Scales {
  float factor, weight, target;
  float from_matrix = 1 / (factor * factor * weight);
  float right_side_to_matrix = factor * weight / target;
};

}  // namespace weft::cuda

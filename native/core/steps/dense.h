// What the dense operations do for one index. electron/common/backend/dense-ops.ts gives their meaning.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "core/random_word.h"
#include "core/steps/output.h"

namespace weft {

enum class Operation {
  copy,
  exp,
  log,
  sqrt,
  sigmoid,
  tanh,
  softplus,
  add,
  subtract,
  multiply,
  divide,
  divide_or_zero,
  squared_difference,
  min,
  max,
  greater,
  leaky_relu,
  leaky_relu_slope,
  replace
};
inline constexpr std::string_view kOperationNames[] = {"copy",
                                                       "exp",
                                                       "log",
                                                       "sqrt",
                                                       "sigmoid",
                                                       "tanh",
                                                       "softplus",
                                                       "add",
                                                       "subtract",
                                                       "multiply",
                                                       "divide",
                                                       "divideOrZero",
                                                       "squaredDifference",
                                                       "min",
                                                       "max",
                                                       "greater",
                                                       "leakyRelu",
                                                       "leakyReluSlope",
                                                       "replace"};

constexpr bool is_binary(Operation operation) { return operation >= Operation::add; }

WEFT_SHARED float apply(Operation operation, float x, float y) {
  switch (operation) {
    case Operation::copy:
      return x;
    case Operation::exp:
      return expf(x);
    case Operation::log:
      return logf(x);
    case Operation::sqrt:
      return sqrtf(x);
    case Operation::sigmoid:
      return 1 / (1 + expf(-x));
    case Operation::tanh:
      return tanhf(x);
    case Operation::softplus:
      return (x > 0 ? x : 0) + log1pf(expf(-fabsf(x)));
    case Operation::add:
      return x + y;
    case Operation::subtract:
      return x - y;
    case Operation::multiply:
      return x * y;
    case Operation::divide:
      return x / y;
    case Operation::divide_or_zero:
      return y == 0 ? 0 : x / y;
    case Operation::squared_difference:
      return (x - y) * (x - y);
    case Operation::min:
      return y < x ? y : x;
    case Operation::max:
      return y > x ? y : x;
    case Operation::greater:
      return x > y ? 1.0f : 0.0f;
    case Operation::leaky_relu:
      return x > 0 ? x : x * y;
    case Operation::leaky_relu_slope:
      return x > 0 ? 1 : y;
    case Operation::replace:
      break;
  }
  return y;
}

struct Elementwise {
  enum class Per { row, column, element };

  Operation operation;
  const float* left;
  // Null where the operand is `constant`.
  const float* right;
  float constant;
  Per per;
  int64_t width;
  float scale;
  const float* factor;
  Output result;

  WEFT_SHARED void operator()(int64_t at) const {
    const float y = !right ? constant
                           : right[per == Per::element ? at
                                   : per == Per::row   ? at / width
                                                       : at % width];
    result.put(at, apply(operation, left[at], y) * scale * (factor ? factor[at] : 1));
  }
};

// Sums the values that lie `stride` apart.
struct Fold {
  const float* source;
  int64_t length;
  int64_t stride;
  bool squares;
  Output result;

  WEFT_SHARED void operator()(int64_t at) const {
    float sum = 0;
    for (int64_t from = at; from < length; from += stride)
      sum += squares ? source[from] * source[from] : source[from];
    result.put(at, sum);
  }
};

struct CopyBlock {
  const float* source;
  int64_t source_stride;
  Output target;
  int64_t target_stride;
  int64_t width;

  WEFT_SHARED void operator()(int64_t at) const {
    const int64_t row = at / width, column = at % width;
    target.put(row * target_stride + column, source[row * source_stride + column]);
  }
};

struct Dropout {
  const float* source;
  float rate;
  uint32_t seed;
  Output result;

  // For the index first + offset, where the sum does not cross a multiple of 2^32.
  WEFT_SHARED float value(float input, int64_t first, uint32_t offset) const {
    const uint32_t word =
        random_word(seed + static_cast<uint32_t>(first >> 32), static_cast<uint32_t>(first) + offset);
    const float kept = input * (1 / (1 - rate));
    return static_cast<float>(static_cast<int32_t>(word >> 8)) * 0x1p-24f < rate ? 0 : kept;
  }

  WEFT_SHARED void operator()(int64_t at) const { result.put(at, value(source[at], at, 0)); }
};

struct Adam {
  float* parameters;
  const float* gradient;
  float* mean;
  float* mean_square;
  float gradient_scale, weight_decay;
  // 1 - beta.
  float mean_share, square_share;
  // With the corrections for the means' start at 0.
  float rate, square_scale;
  float epsilon;

  WEFT_SHARED void operator()(int64_t at) const {
    const float slope = gradient_scale * gradient[at] + weight_decay * parameters[at];
    const float first = settled(mean[at] + mean_share * (slope - mean[at]));
    const float second = settled(mean_square[at] + square_share * (slope * slope - mean_square[at]));
    mean[at] = first;
    mean_square[at] = second;
    parameters[at] -= rate * first / (sqrtf(second * square_scale) + epsilon);
  }

 private:
  // The means of a row that gets no gradient would decay into denormal numbers, which a CPU handles slowly.
  WEFT_SHARED static float settled(float value) { return fabsf(value) < 1e-30f ? 0 : value; }
};

}  // namespace weft

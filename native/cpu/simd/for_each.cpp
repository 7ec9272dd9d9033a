// The compiler vectorises these loops. The steps that choose something at each index choose it once for a
// block here.
#include <utility>

#include "cpu/simd/tensor_kernels.h"

namespace weft::cpu {
namespace {

constexpr int kBlock = 1024;

int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

void put_all(Output result, int64_t first, const float* values, int64_t count) {
  float* target = result.values + first;
  if (result.accumulate) {
    for (int64_t at = 0; at < count; ++at) target[at] += values[at];
  } else {
    for (int64_t at = 0; at < count; ++at) target[at] = values[at];
  }
}

template <class Step>
void run(const Step step, int64_t begin, int64_t end) {
  for (int64_t at = begin; at < end; ++at) step(at);
}

template <Operation operation>
void apply_all(const float* x, const float* y, float scale, float* __restrict values, int64_t count) {
  for (int64_t at = 0; at < count; ++at) values[at] = apply(operation, x[at], y[at]) * scale;
}

template <size_t... number>
auto loop_for(Operation operation, std::index_sequence<number...>) {
  static constexpr decltype(&apply_all<Operation::copy>) loops[] = {
      apply_all<static_cast<Operation>(number)>...};
  return loops[static_cast<int>(operation)];
}

// Writes out the right operand of each of `count` elements.
void repeat_right(const Elementwise& step, int64_t first, int64_t count, float* operands) {
  int64_t row = first / step.width, column = first % step.width;
  for (int64_t at = 0; at < count; ++row, column = 0) {
    const int64_t run_length = least(count - at, step.width - column);
    if (step.per == Elementwise::Per::row) {
      for (int64_t next = 0; next < run_length; ++next) operands[at + next] = step.right[row];
    } else {
      for (int64_t next = 0; next < run_length; ++next) operands[at + next] = step.right[column + next];
    }
    at += run_length;
  }
}

void run(const Elementwise step, int64_t begin, int64_t end) {
  const auto loop = loop_for(step.operation, std::make_index_sequence<std::size(kOperationNames)>());
  const bool repeats = step.right && step.per != Elementwise::Per::element;
  float operands[kBlock], values[kBlock];
  for (float& operand : operands) operand = step.constant;
  for (int64_t first = begin; first < end; first += kBlock) {
    const int64_t count = least(kBlock, end - first);
    if (repeats) repeat_right(step, first, count, operands);
    loop(step.left + first, step.right && !repeats ? step.right + first : operands, step.scale, values,
         count);
    for (int64_t at = 0; step.factor && at < count; ++at) values[at] *= step.factor[first + at];
    put_all(step.result, first, values, count);
  }
}

void run(const Fold step, int64_t begin, int64_t end) {
  for (int64_t first = begin; first < end; first += kBlock) {
    const int64_t count = least(kBlock, end - first);
    float sums[kBlock] = {};
    for (int64_t from = first; from < step.length; from += step.stride) {
      const float* values = step.source + from;
      const int64_t present = least(count, step.length - from);
      for (int64_t at = 0; at < present; ++at)
        sums[at] += step.squares ? values[at] * values[at] : values[at];
    }
    put_all(step.result, first, sums, count);
  }
}

void run(const CopyBlock step, int64_t begin, int64_t end) {
  for (int64_t row = begin / step.width, column = begin % step.width; begin < end; ++row, column = 0) {
    const int64_t count = least(end - begin, step.width - column);
    put_all(step.target, row * step.target_stride + column, step.source + row * step.source_stride + column,
            count);
    begin += count;
  }
}

void run(const Dropout step, int64_t begin, int64_t end) {
  for (int64_t first = begin; first < end; first += kBlock) {
    const auto count = static_cast<uint32_t>(least(kBlock, end - first));
    float values[kBlock];
    for (uint32_t at = 0; at < count; ++at) values[at] = step.value(step.source[first + at], first, at);
    put_all(step.result, first, values, count);
  }
}

}  // namespace

template <Isa isa>
void run_indices(const IndexStep& any_step, int64_t begin, int64_t end) {
  std::visit([&](const auto& step) { run(step, begin, end); }, any_step);
}

template void run_indices<kCompiledIsa>(const IndexStep&, int64_t, int64_t);

}  // namespace weft::cpu

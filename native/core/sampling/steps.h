// Sampling is written once, as steps: functions of an index that the CPU and CUDA both run over a range. A
// `Runner` has `context`, `each(count, step)`, and `prefix_sums(array)`, which is exclusive and in place.
#pragma once

#include <cstdint>

#include "core/atomic.h"
#include "core/context.h"
#include "core/portable.h"

namespace weft::sampling {

// The first place in [low, high) whose value is not below `key`.
template <class T>
WEFT_SHARED int64_t first_from(const T* values, int64_t low, int64_t high, int64_t key) {
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (values[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// Checking a whole array first would cost as much as the graph, so a step checks what it reads.
enum class Fault : uint32_t { none, node, type, range, left_out, repeat };

WEFT_SHARED void report(uint32_t* word, Fault fault) { swap_if(word, 0, static_cast<uint32_t>(fault)); }

template <class T>
T read_at(Context& context, const Array<T>& array, int64_t at) {
  T value{};
  context.download_bytes(&value, array.data() + at, sizeof(T));
  return value;
}

inline void throw_if_reported(Context& context, const Array<uint32_t>& word) {
  static constexpr const char* kMessages[] = {
      "",
      "A node is out of range",
      "`types` must be from 0 to below `typeCount`, and ascend within each row",
      "A range must lie within its node's list, and hold fewer than 2^31 entries",
      "`leaveOut` must list entries of the matrix in strictly ascending order",
      "A seed or a known node is listed twice"};
  const uint32_t fault = read_at(context, word, 0);
  require(fault == 0, kMessages[fault]);
}

}  // namespace weft::sampling

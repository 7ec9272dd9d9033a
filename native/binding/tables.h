// Reading the arguments that the operations on matrices and tables share.
#pragma once

#include <initializer_list>

#include "binding/call.h"
#include "core/ops/passes.h"

namespace weft::binding {

inline int64_t cells(int64_t a, int64_t b, int64_t c = 1) {
  require(static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c) <=
              static_cast<double>(kMaxCount),
          "The table is too large");
  return c == 0 ? 0 : a * b * c;
}

inline int64_t batch_of(const Call& call) { return call.has("batch") ? call.index("batch", 1) : 1; }

inline float number_or(const Call& call, const char* name, float fallback) {
  return call.has(name) ? static_cast<float>(call.number(name)) : fallback;
}

inline const float* floats(const Call& call, const char* name, int64_t size) {
  return call.array<const float>(name, size).data();
}

inline const float* optional_floats(const Call& call, const char* name, int64_t size) {
  return call.optional_array<const float>(name, size).data();
}

// Gives each of `count` rows or columns one of `places`, or -1. Null where they keep their numbers.
inline const int32_t* read_map(const Call& call, const char* name, int32_t count, int32_t places) {
  const Array<const int32_t> map = call.optional_array<const int32_t>(name, count);
  if (map && !call.on_device([&](auto& context) { return all_within(context, map, -1, places); }))
    Call::refuse(name, "has an index out of range");
  return map.data();
}

// `inputs` are read at other places than are written, so the result cannot be one of them.
inline Output output_of(const Call& call, int64_t size, std::initializer_list<const void*> inputs = {}) {
  float* values = call.array<float>("result", size).data();
  for (const void* input : inputs) {
    if (input == values) Call::refuse("result", "must not be one of the inputs");
  }
  return {values, call.flag("accumulate")};
}

inline Napi::Value run_step(const Call& call, int64_t count, const IndexStep& step) {
  call.on_device([&](auto& context) { for_each_index(context, count, step); });
  return call.undefined();
}

inline Napi::Value run_step(const Call& call, const Csr& matrix, const EntryStep& step) {
  call.on_device([&](auto& context) { for_each_entry(context, matrix, step); });
  return call.undefined();
}

}  // namespace weft::binding

// Converts between any two element types, saturating.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/buffer.h"
#include "core/portable.h"

namespace weft {

template <class To, class From>
WEFT_SHARED To saturate(From value) {
  constexpr To lowest = std::numeric_limits<To>::lowest(), highest = std::numeric_limits<To>::max();
  if constexpr (std::is_floating_point_v<From>) {
    if constexpr (std::is_integral_v<To>) {
      if (value != value) return 0;
    }
    // An infinity or a NaN stays one in a float.
    if (std::is_integral_v<To> || value - value == 0) {
      if (value <= static_cast<From>(lowest)) return lowest;
      if (value >= static_cast<From>(highest)) return highest;
    }
  } else if constexpr (std::is_integral_v<To>) {
    if constexpr (std::is_signed_v<From>) {
      if (value < 0) return value < static_cast<int64_t>(lowest) ? lowest : static_cast<To>(value);
    }
    if (static_cast<uint64_t>(value) >= static_cast<uint64_t>(highest)) return highest;
  }
  return static_cast<To>(value);
}

struct Convert {
  const void* source;
  DType source_type;
  void* target;
  DType target_type;

  WEFT_SHARED void operator()(int64_t at) const {
    switch (source_type) {
      case DType::uint8:
        return store<int64_t>(at, static_cast<const uint8_t*>(source)[at]);
      case DType::int32:
        return store<int64_t>(at, static_cast<const int32_t*>(source)[at]);
      case DType::uint32:
        return store<int64_t>(at, static_cast<const uint32_t*>(source)[at]);
      case DType::int64:
        return store<int64_t>(at, static_cast<const int64_t*>(source)[at]);
      case DType::uint64:
        return store<uint64_t>(at, static_cast<const uint64_t*>(source)[at]);
      case DType::float32:
        return store<double>(at, static_cast<const float*>(source)[at]);
      case DType::float64:
        return store<double>(at, static_cast<const double*>(source)[at]);
    }
  }

 private:
  template <class To, class From>
  WEFT_SHARED void store_as(int64_t at, From value) const {
    static_cast<To*>(target)[at] = saturate<To>(value);
  }

  template <class From>
  WEFT_SHARED void store(int64_t at, From value) const {
    switch (target_type) {
      case DType::uint8:
        return store_as<uint8_t>(at, value);
      case DType::int32:
        return store_as<int32_t>(at, value);
      case DType::uint32:
        return store_as<uint32_t>(at, value);
      case DType::int64:
        return store_as<int64_t>(at, value);
      case DType::uint64:
        return store_as<uint64_t>(at, value);
      case DType::float32:
        return store_as<float>(at, value);
      case DType::float64:
        return store_as<double>(at, value);
    }
  }
};

}  // namespace weft

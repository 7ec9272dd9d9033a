#pragma once

#include "binding/call.h"
#include "core/views/group_rows.h"

namespace weft::binding {

inline PairList read_pairs(const Call& call) {
  return {call.index("rows"),
          call.index("columns"),
          call.array<const int32_t>("from"),
          call.array<const int32_t>("to"),
          call.optional_array<const float>("values"),
          call.optional_array<const double>("times")};
}

}  // namespace weft::binding

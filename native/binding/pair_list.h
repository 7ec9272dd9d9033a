#pragma once

#include "binding/call.h"
#include "core/views/group_rows.h"

namespace weft::binding {

// A saved project's array is read from its file when it is first asked for, so ask for no more than is used.
inline PairList read_ends(const Call& call) {
  return {call.index("rows"),
          call.index("columns"),
          call.array<const int32_t>("from"),
          call.array<const int32_t>("to"),
          {}};
}

inline PairList read_untimed_pairs(const Call& call) {
  PairList pairs = read_ends(call);
  pairs.values = call.optional_array<const float>("values");
  return pairs;
}

inline PairList read_pairs(const Call& call) {
  PairList pairs = read_untimed_pairs(call);
  pairs.times = call.optional_array<const double>("times");
  return pairs;
}

}  // namespace weft::binding

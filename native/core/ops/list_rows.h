// Sorts a graph's rows into the lists of core/timelines/timelines.h.
#pragma once

#include "core/context.h"
#include "core/timelines/timelines.h"

namespace weft {
namespace timelines {

struct Rows {
  int32_t vertices;
  Array<const int32_t> from, to;
  // Optional. A row without a time is listed last, at infinity.
  Array<const double> times;
  // Optional: 0 for each row to leave out. Self-loops are always left out.
  std::span<const uint8_t> kept;
};

// The rows where a device can read them.
struct RowReader {
  int32_t vertices;
  const int32_t *from, *to;
  const double* times;
  const uint8_t* kept;

  WEFT_SHARED bool is_sound(int64_t row) const {
    const auto limit = static_cast<uint32_t>(vertices);
    return static_cast<uint32_t>(from[row]) < limit && static_cast<uint32_t>(to[row]) < limit;
  }
  WEFT_SHARED bool is_listed(int64_t row) const { return from[row] != to[row] && (!kept || kept[row]); }
  WEFT_SHARED int32_t owner(int64_t row, bool at_target) const { return (at_target ? to : from)[row]; }
  WEFT_SHARED Entry entry(int64_t row, bool at_target) const {
    const int32_t other = owner(row, !at_target);
    const double time = times ? times[row] : other;
    return {time < kNever ? time : kNever, other, static_cast<int32_t>(row)};
  }
};

inline constexpr char kUnsoundRow[] = "A row names a vertex that the graph lacks";

// All but the lists.
Timelines empty_timelines(const Rows& rows);

Timelines list_on_host(ThreadPool& pool, const Rows& rows, int ways);

}  // namespace timelines

// `ways` has a bit for each way that is wanted. Ties are in the order of the rows.
timelines::Timelines list_rows(cpu::Context& context, const timelines::Rows& rows, int ways);
timelines::Timelines list_rows(cuda::Context& context, const timelines::Rows& rows, int ways);

}  // namespace weft

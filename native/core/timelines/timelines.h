// A graph's rows, listed at each vertex in order of time, so that those of any period are one range.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/buffer.h"
#include "core/portable.h"
#include "core/thread_pool.h"

namespace weft::timelines {

// Where the rows have no times, `time` is `other`, so that the rows of one pair are a range instead.
struct alignas(16) Entry {
  double time;
  int32_t other, row;
};

// Which of a vertex's rows a list holds.
enum Way : int32_t { kOut, kIn, kEither, kWays };

struct Range {
  int64_t begin, end;

  WEFT_SHARED int64_t length() const { return end - begin; }
};

// The first entry of the range for which `is_early` fails. It must hold for a prefix.
template <class Test>
WEFT_SHARED int64_t first_not(const Entry* entries, Range range, Test is_early) {
  int64_t at = range.begin, length = range.length();
  if (length == 0) return at;
  for (; length > 1; length -= length / 2) at += is_early(entries[at + length / 2 - 1].time) ? length / 2 : 0;
  return at + is_early(entries[at].time);
}

struct Lists {
  const int64_t* offsets;
  const Entry* entries;

  WEFT_SHARED Range of(int32_t vertex) const { return {offsets[vertex], offsets[vertex + 1]}; }
};

struct Timelines : Resource {
  int32_t vertices = 0;
  bool timed = false;
  // Each row's source, in host memory.
  Array<const int32_t> sources;
  // Empty for a way that was not asked for.
  std::array<Array<const int64_t>, kWays> offsets;
  std::array<Array<const Entry>, kWays> entries;

  Lists lists(int way) const { return {offsets[way].data(), entries[way].data()}; }
};

struct Rows {
  int32_t vertices;
  Array<const int32_t> from, to;
  // Optional. A row without a time is listed last, at infinity.
  Array<const double> times;
  // Optional: 0 for each row to leave out. Self-loops are always left out.
  std::span<const uint8_t> kept;
};

// In host memory. `ways` has a bit for each way that is wanted. Ties are in the order of the rows.
Timelines list_rows(ThreadPool& pool, const Rows& rows, int ways);

}  // namespace weft::timelines

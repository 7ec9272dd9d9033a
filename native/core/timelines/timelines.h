// A graph's rows, listed at each vertex in order of time, so that those of any period are one range. Each
// list has a *head*, which says roughly when its rows are and where they lead. Most questions about a list
// end there.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include "core/bits.h"
#include "core/buffer.h"
#include "core/portable.h"
#include "core/prefetch.h"

namespace weft::timelines {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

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

// Cuts time into even *ticks*, and those into 64 *eras*. The first tick and the last take all that lies
// beyond.
struct Clock {
  static constexpr int kTicks = 2048, kTicksOfEra = kTicks / 64;
  double start, ticks_of_unit;

  WEFT_SHARED int tick(double time) const {
    const double place = (time - start) * ticks_of_unit, above = place > 0 ? place : 0;
    return static_cast<int>(above < kTicks - 1 ? above : kTicks - 1);
  }

  WEFT_SHARED static uint64_t era_bit(unsigned tick) { return uint64_t{1} << tick / kTicksOfEra; }

  // A bit for each era from the one tick's to the other's.
  WEFT_SHARED static uint64_t eras(int first, int last) {
    return ~(era_bit(first < 0 ? 0 : first) - 1) & (2 * era_bit(last < kTicks ? last : kTicks - 1) - 1);
  }
};

// One of a word's bits, chosen by a hash of the vertex.
template <class Word = uint32_t>
WEFT_SHARED Word hashed_bit(int32_t vertex) {
  return Word{1} << (vertex * 0x9e3779b1u >> (sizeof(Word) == 8 ? 26 : 27));
}

struct alignas(16) Head {
  // The eras of the list's rows, and the hashed bits of the vertices that they lead to.
  uint64_t eras;
  uint32_t others;
  // There are under 2^31 rows, and each is listed at most twice.
  uint32_t begin;

  WEFT_SHARED bool may_lead_to(int32_t vertex) const { return others & hashed_bit(vertex); }
};

struct Lists {
  // One more than there are vertices.
  const Head* heads;
  const Entry* entries;

  WEFT_SHARED Range of(int32_t vertex) const { return {heads[vertex].begin, heads[vertex + 1].begin}; }

  // A range that has all the vertex's rows in a run of eras. Each of its other eras has at least one row.
  WEFT_SHARED Range around(int32_t vertex, uint64_t eras) const {
    const uint64_t outside = heads[vertex].eras & ~eras, earlier = eras - 1;
    const Range all = of(vertex);
    return {all.begin + count_ones(outside & earlier), all.end - count_ones(outside & ~earlier)};
  }

  // All of a short range, and the first step of a search in a long one.
  void prefetch_around(int32_t vertex, uint64_t eras) const {
    const Range rows = around(vertex, eras);
    for (int part = 0; part <= 2; ++part) prefetch(entries + rows.begin + (rows.length() - 1) * part / 2);
  }

  // The vertex whose list has this entry. It is `least` or later, and the nearer the quicker.
  WEFT_SHARED int32_t owner_of(int64_t at, int64_t least, int64_t vertices) const {
    int64_t step = 1;
    for (; least + step < vertices && heads[least + step].begin <= at; step *= 2) least += step;
    while (step /= 2) least += least + step < vertices && heads[least + step].begin <= at ? step : 0;
    return static_cast<int32_t>(least);
  }
};

struct Timelines : Resource {
  int32_t vertices = 0;
  bool timed = false;
  Clock clock{};
  // Each row's source, in host memory.
  Array<const int32_t> sources;
  // Empty for a way that was not asked for.
  std::array<Array<const Head>, kWays> heads;
  std::array<Array<const Entry>, kWays> entries;

  Lists lists(int way) const { return {heads[way].data(), entries[way].data()}; }
};

}  // namespace weft::timelines

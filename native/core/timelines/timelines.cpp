#include "core/timelines/timelines.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/views/stable_scatter.h"

namespace weft::timelines {
namespace {

// The entries come in the order of their rows, which a log often has in order of time already.
void sort_by_time(Entry* entries, int64_t length) {
  constexpr int kMostRanked = 48;
  const auto is_before = [](const Entry& a, const Entry& b) {
    return a.time < b.time || (a.time == b.time && a.row < b.row);
  };
  if (std::is_sorted(entries, entries + length, is_before)) return;
  if (length > kMostRanked) return std::sort(entries, entries + length, is_before);
  // Counting each entry's place takes no branch on the times.
  Entry given[kMostRanked];
  std::copy_n(entries, length, given);
  for (int64_t at = 0; at < length; ++at) {
    int64_t place = 0;
    for (int64_t other = 0; other < at; ++other) place += given[other].time <= given[at].time;
    for (int64_t other = at + 1; other < length; ++other) place += given[other].time < given[at].time;
    entries[place] = given[at];
  }
}

// Rows are dealt to blocks of vertices first, and then within each block, so that both passes stay in the
// cache.
void list_way(ThreadPool& pool, const Rows& rows, Way way, Timelines& result) {
  constexpr int kBlockBits = 11, kBlock = 1 << kBlockBits;
  const int64_t most = rows.from.size() * (way == kEither ? 2 : 1);
  const Array<Entry> entries = host_array<Entry>(most);
  const Array<uint16_t> owners = host_array<uint16_t>(most);
  const auto scan = [&](int64_t begin, int64_t end, auto&& emit) {
    for (int64_t row = begin; row < end; ++row) {
      const int32_t from = rows.from[row], to = rows.to[row];
      if (from == to || (!rows.kept.empty() && !rows.kept[row])) continue;
      const auto list_at = [&](int32_t owner, int32_t other) {
        const double time = rows.times ? rows.times[row] : other;
        const Entry entry{std::isnan(time) ? std::numeric_limits<double>::infinity() : time, other,
                          static_cast<int32_t>(row)};
        emit(owner >> kBlockBits, std::pair(owner, entry));
      };
      if (way != kIn) list_at(from, to);
      if (way != kOut) list_at(to, from);
    }
  };
  const int64_t blocks = divide_up<int64_t>(rows.vertices, kBlock);
  const Array<int64_t> starts =
      stable_scatter(pool, rows.from.size(), blocks, scan, [&](int64_t at, const auto& item) {
        owners[at] = static_cast<uint16_t>(item.first % kBlock);
        entries[at] = item.second;
      });

  const Array<int64_t> offsets = host_array<int64_t>(int64_t{rows.vertices} + 1);
  std::vector<Array<Entry>> scratch(pool.size());
  pool.for_ranges(blocks, 1, [&](int64_t block, int64_t, int thread) {
    const int64_t start = starts[block], length = starts[block + 1] - start;
    if (scratch[thread].size() < length) scratch[thread] = host_array<Entry>(2 * length);
    std::copy_n(entries.data() + start, length, scratch[thread].data());
    std::vector<int64_t> next(kBlock);
    for (int64_t at = 0; at < length; ++at) ++next[owners[start + at]];
    const int64_t first = block * kBlock, count = std::min<int64_t>(kBlock, rows.vertices - first);
    for (int64_t own = 0, at = start; own < count; ++own) {
      offsets[first + own] = at;
      at += std::exchange(next[own], at);
    }
    for (int64_t at = 0; at < length; ++at) entries[next[owners[start + at]]++] = scratch[thread][at];
    for (int64_t own = 0; own < count; ++own)
      sort_by_time(entries.data() + offsets[first + own], next[own] - offsets[first + own]);
  });
  offsets[rows.vertices] = starts[blocks];
  result.offsets[way] = offsets;
  result.entries[way] = entries.first(starts[blocks]);
}

}  // namespace

Timelines list_rows(ThreadPool& pool, const Rows& rows, int ways) {
  const auto is_vertex = [&](int32_t code) { return code >= 0 && code < rows.vertices; };
  require(std::ranges::all_of(rows.from, is_vertex) && std::ranges::all_of(rows.to, is_vertex),
          "A row names a vertex that the graph lacks");
  Timelines result;
  result.vertices = rows.vertices;
  result.timed = static_cast<bool>(rows.times);
  result.sources = rows.from;
  for (const Way way : {kOut, kIn, kEither})
    if (ways >> way & 1) list_way(pool, rows, way, result);
  return result;
}

}  // namespace weft::timelines

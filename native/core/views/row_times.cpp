#include "core/views/row_times.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "core/views/stable_scatter.h"

namespace weft {
namespace {

constexpr int64_t kBlock = 1 << 16;

// Products of denormal numbers are slow, and a 0 would be taken for a pair that is not there.
constexpr double kLeastWeight = 0x1p-60;

double weight_of(const PairList& pairs, int64_t at, Decay decay) {
  if (!pairs.times || decay.half_life <= 0) return 1;
  return std::exp2(std::min(pairs.time_of(at) - decay.now, 0.0) / decay.half_life);
}

// The searches of a batch take their steps together, so that their cache misses overlap.
void keep_present(const PairList& pairs, const Csr& matrix, int64_t first, int count, uint8_t* flags) {
  constexpr int kMost = 64;
  const int32_t* places[kMost];
  int64_t lengths[kMost], longest = 0;
  for (int at = 0; at < count; ++at) {
    places[at] = matrix.indices.data() + matrix.offsets[pairs.from[first + at]];
    lengths[at] = flags[at] ? matrix.length(pairs.from[first + at]) : 0;
    if (lengths[at] == 0) places[at] = &pairs.to[first + at], flags[at] = 0;
    longest = std::max(longest, lengths[at]);
  }
  for (; longest > 1; longest -= longest / 2) {
    for (int at = 0; at < count; ++at) {
      const int64_t half = lengths[at] / 2;
      places[at] += places[at][half] <= pairs.to[first + at] ? half : 0;
      lengths[at] -= half;
    }
  }
  for (int at = 0; at < count; ++at) flags[at] &= *places[at] == pairs.to[first + at];
}

}  // namespace

Array<uint8_t> flag_rows(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& parts,
                         uint32_t part_mask, const Csr* matrix) {
  check_pairs(pool, pairs);
  require(!matrix || matrix->rows == pairs.rows, "The matrix needs a row for each id");
  const Array<uint8_t> flags = host_array<uint8_t>(pairs.from.size());
  pool.for_ranges(flags.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at)
      flags[at] = (!pairs.values || pairs.values[at] > 0) && (!parts || (part_mask >> parts[at] % 32 & 1));
    for (int64_t at = begin; matrix && at < end; at += 64)
      keep_present(pairs, *matrix, at, static_cast<int>(std::min<int64_t>(end - at, 64)), &flags[at]);
  });
  return flags;
}

TimeSpan time_span(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags) {
  constexpr int64_t kSamples = 1 << 13;
  require(pairs.times.size() == flags.size(), "Each row needs a time");
  const auto counts = [&](int64_t at) { return flags[at] && std::isfinite(pairs.times[at]); };
  std::vector<double> sample;
  for (int64_t at = 0; at < flags.size(); ++at) {
    if (!counts(at)) continue;
    sample.push_back(pairs.times[at]);
    at += flags.size() / kSamples;
  }
  if (sample.empty()) return {0, 0};
  std::ranges::sort(sample);
  const double low = sample[sample.size() / 100], high = sample[sample.size() - 1 - sample.size() / 100];
  const double reach = high > low ? high - low : DBL_MAX;

  std::vector<TimeSpan> spans(pool.size(), {low, high});
  pool.for_ranges(flags.size(), kBlock, [&](int64_t begin, int64_t end, int thread) {
    TimeSpan span = spans[thread];
    for (int64_t at = begin; at < end; ++at) {
      const double time = pairs.times[at];
      if ((time < span.first || time > span.last) && counts(at) && low - time <= reach &&
          time - high <= reach)
        span = {std::min(span.first, time), std::max(span.last, time)};
    }
    spans[thread] = span;
  });
  return {std::ranges::min(spans, {}, &TimeSpan::first).first,
          std::ranges::max(spans, {}, &TimeSpan::last).last};
}

void column_activity(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags, Decay decay,
                     std::span<double> sums) {
  check_pairs(pool, pairs);
  const int64_t columns = pairs.columns;
  require(std::ssize(sums) == columns, "Each column needs a sum");
  // Each stripe of the rows has sums of its own, which together take at most two bytes a row.
  const int64_t stripes = std::clamp<int64_t>(flags.size() / (4 * columns + kBlock), 1, 32);
  const Array<double> partial = host_array<double>(stripes * columns);
  pool.for_ranges(stripes, 1, [&](int64_t stripe, int64_t, int) {
    double* const own = partial.data() + stripe * columns;
    const int64_t end = (stripe + 1) * flags.size() / stripes;
    for (int64_t at = stripe * flags.size() / stripes; at < end; ++at) {
      if (at % kBlock == 0) pool.throw_if_cancelled();
      if (flags[at]) own[pairs.to[at]] += weight_of(pairs, at, decay);
    }
  });
  std::ranges::fill(sums, 0);
  for (int64_t stripe = 0; stripe < stripes; ++stripe) {
    for (int64_t column = 0; column < columns; ++column) sums[column] += partial[stripe * columns + column];
  }
}

Csr timeline_of(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags) {
  struct Event {
    double time;
    int32_t column;
  };
  check_pairs(pool, pairs);
  const int64_t count = flags.size() - std::count(flags.begin(), flags.end(), 0);
  const Array<Event> events = host_array<Event>(count);
  const Array<int64_t> offsets = stable_scatter(
      pool, flags.size(), pairs.rows,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t at = begin; at < end; ++at) {
          if (flags[at]) emit(pairs.from[at], at);
        }
      },
      [&](int64_t position, int64_t at) {
        events[position] = {pairs.times ? pairs.time_of(at) : 0, pairs.to[at]};
      });
  const Array<int32_t> columns = host_array<int32_t>(count);
  pool.for_ranges(pairs.rows, 256, [&](int64_t first_user, int64_t end_user, int) {
    for (int64_t user = first_user; user < end_user; ++user) {
      const std::span<Event> own(events.data() + offsets[user], events.data() + offsets[user + 1]);
      if (!std::ranges::is_sorted(own, {}, &Event::time)) std::ranges::stable_sort(own, {}, &Event::time);
    }
    for (int64_t at = offsets[first_user]; at < offsets[end_user]; ++at) columns[at] = events[at].column;
  });
  return host_csr(pairs.columns, offsets, columns, {});
}

Csr timeline_places(ThreadPool& pool, const Csr& timeline) {
  struct Occurrence {
    int32_t user;
    float place;
  };
  const Array<int32_t> users = host_array<int32_t>(timeline.entries());
  const Array<float> places = host_array<float>(timeline.entries());
  const Array<int64_t> offsets = stable_scatter(
      pool, timeline.entries(), timeline.columns,
      [&](int64_t begin, int64_t end, auto&& emit) {
        int32_t user = timeline.view().row_of(begin);
        for (int64_t at = begin; at < end; ++at) {
          while (timeline.offsets[user + 1] <= at) ++user;
          emit(timeline.indices[at], Occurrence{user, static_cast<float>(at - timeline.offsets[user])});
        }
      },
      [&](int64_t position, Occurrence one) { users[position] = one.user, places[position] = one.place; });
  return host_csr(timeline.rows, offsets, users, places);
}

Csr decayed_pairs(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags, Decay decay) {
  check_pairs(pool, pairs);
  const Array<float> weights = host_array<float>(flags.size());
  pool.for_ranges(flags.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at)
      weights[at] = static_cast<float>(std::max(weight_of(pairs, at, decay), kLeastWeight));
  });
  return group_rows(pool, {pairs.rows, pairs.columns, pairs.from, pairs.to, weights}, MergeRule::sum,
                    {flags, 1});
}

Csr stepped_entries(ThreadPool& pool, const Csr& matrix, const Csr& timeline, double ratio) {
  require(matrix.rows == timeline.rows, "The timeline needs a row for each user");
  const Array<float> values = host_array<float>(matrix.entries());
  pool.for_ranges(matrix.rows, 256, [&](int64_t first_user, int64_t end_user, int) {
    for (int64_t user = first_user; user < end_user; ++user) {
      const int32_t *begin = matrix.indices.data() + matrix.offsets[user], *end = begin + matrix.length(user);
      double weight = 1;
      for (int64_t at = timeline.offsets[user + 1] - 1; at >= timeline.offsets[user]; --at) {
        const int32_t* found = std::lower_bound(begin, end, timeline.indices[at]);
        if (found == end || *found != timeline.indices[at]) continue;
        float& value = values[found - matrix.indices.data()];
        if (value == 0)
          value = static_cast<float>(std::exchange(weight, std::max(weight * ratio, kLeastWeight)));
      }
    }
  });
  return host_csr(matrix.columns, matrix.offsets, matrix.indices, values);
}

}  // namespace weft

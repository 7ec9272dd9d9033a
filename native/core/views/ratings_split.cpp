#include "core/views/ratings_split.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "core/random.h"
#include "core/thread_pool.h"

namespace weft {
namespace {

constexpr int64_t kBlock = 1 << 16;

int64_t count_part(const uint8_t* parts, int64_t begin, int64_t end, uint8_t part) {
  // Narrow sums vectorise far better than std::count's.
  int64_t count = 0;
  for (; begin < end; begin += 240) {
    uint8_t some = 0;
    for (int64_t at = begin, last = std::min(begin + 240, end); at < last; ++at) some += parts[at] == part;
    count += some;
  }
  return count;
}

// Selection sampling: exactly `wanted` of the `open` entries, every choice of them equally likely.
void take_at_random(uint8_t* parts, int64_t open, int64_t wanted, uint8_t part, RandomStream random) {
  for (; wanted > 0; ++parts) {
    if (*parts != 0) continue;
    const bool taken = random.below(open--) < wanted;
    *parts = static_cast<uint8_t>(part & -int{taken});
    wanted -= taken;
  }
}

// Each block gives its own share, rounded so that the total is exact.
void hold_out_at_random(ThreadPool& pool, const Deal& request, const Array<uint8_t>& parts, uint64_t seed) {
  const Array<int64_t> open = host_array<int64_t>(divide_up(parts.size(), kBlock) + 1);
  pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    open[begin / kBlock] = count_part(parts.data(), begin, end, 0);
  });
  counts_to_offsets(open);
  const auto share_of = [&](int64_t count) {
    return std::llround(static_cast<double>(count) * request.share);
  };
  pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t, int) {
    const int64_t before = open[begin / kBlock], after = open[begin / kBlock + 1];
    take_at_random(&parts[begin], after - before,
                   std::min<int64_t>(share_of(after) - share_of(before), after - before), request.part,
                   {seed, static_cast<uint64_t>(begin)});
  });
}

// A user always keeps one entry to train on.
void hold_out_of_each_user(ThreadPool& pool, const Csr& matrix, const Deal& request,
                           const Array<uint8_t>& parts, uint64_t seed) {
  pool.for_ranges(matrix.rows, 1024, [&](int64_t first_row, int64_t end_row, int) {
    for (int64_t row = first_row; row < end_row; ++row) {
      const int64_t begin = matrix.offsets[row], end = matrix.offsets[row + 1],
                    open = count_part(parts.data(), begin, end, 0);
      if (open < 2) continue;
      const int64_t wanted =
          std::min<int64_t>(std::llround(static_cast<double>(open) * request.share), open - 1);
      take_at_random(&parts[begin], open, wanted, request.part, {seed, static_cast<uint64_t>(row)});
    }
  });
}

constexpr double kNever = std::numeric_limits<double>::infinity();

void raise_to(std::atomic<double>& most, double value) {
  for (double held = most.load(std::memory_order_relaxed);
       held < value && !most.compare_exchange_weak(held, value);) {
  }
}

// The time that would have this place if the open rows were sorted. Its bits, which are made to sort as the
// times do, are settled some at a time by counting the rows that agree so far.
double time_of_rank(ThreadPool& pool, const PairList& pairs, const uint8_t* parts, int64_t rank) {
  constexpr int kBits = 13, kDigits = 1 << kBits;
  constexpr uint64_t kSign = uint64_t{1} << 63;
  uint64_t found = 0, settled = 0;
  for (int left = 64; left > 0; left -= kBits) {
    const int shift = std::max(left - kBits, 0);
    std::vector<int64_t> counts(size_t{kDigits} * pool.size());
    pool.for_ranges(pairs.times.size(), kBlock, [&](int64_t begin, int64_t end, int thread) {
      int64_t* const own = &counts[size_t{kDigits} * thread];
      for (int64_t at = begin; at < end; ++at) {
        const auto bits = std::bit_cast<uint64_t>(pairs.time_of(at));
        const uint64_t key = bits & kSign ? ~bits : bits | kSign;
        if ((parts[at] == 0) & ((key & settled) == found)) ++own[(key & ~settled) >> shift];
      }
    });
    uint64_t digit = 0;
    for (;; ++digit) {
      int64_t count = 0;
      for (size_t at = digit; at < counts.size(); at += kDigits) count += counts[at];
      if (rank < count) break;
      rank -= count;
    }
    found |= digit << shift;
    settled = ~uint64_t{0} << shift;
  }
  return std::bit_cast<double>(found & kSign ? found ^ kSign : ~found);
}

// Rows of one moment stay together, so that nothing is trained on a time as late as a held-out one.
void hold_out_latest(ThreadPool& pool, const PairList& pairs, double share, uint8_t part,
                     const Array<uint8_t>& parts) {
  const int64_t open = count_part(parts.data(), 0, parts.size(), 0);
  const int64_t kept = open - std::llround(static_cast<double>(open) * share);
  if (kept == open || kept == 0) return;
  double last_kept = time_of_rank(pool, pairs, parts.data(), kept - 1);
  std::atomic<int64_t> earlier = 0, later = 0;
  pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    int64_t before = 0, after = 0;
    for (int64_t at = begin; at < end; ++at) {
      before += (parts[at] == 0) & (pairs.time_of(at) < last_kept);
      after += (parts[at] == 0) & (pairs.time_of(at) > last_kept);
    }
    earlier += before, later += after;
  });
  // Coarse times, such as months, can put the cut within the last moment. That moment is then held out whole.
  if (later == 0 && earlier > 0) last_kept = std::nextafter(last_kept, -kNever);
  pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      parts[at] |= part & -int{(parts[at] == 0) & (pairs.time_of(at) > last_kept)};
    }
  });
}

// A user with only one moment keeps it.
void hold_out_last_moments(ThreadPool& pool, const PairList& pairs, uint8_t part,
                           const Array<uint8_t>& parts) {
  // The first time is negated, so that both only rise.
  struct Span {
    std::atomic<double> first, last;
  };
  const Array<Span> spans = host_array<Span>(pairs.rows);
  for (Span& span : spans) {
    for (auto* end : {&span.first, &span.last}) end->store(-kNever, std::memory_order_relaxed);
  }
  pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      if (parts[at] != 0) continue;
      raise_to(spans[pairs.from[at]].first, -pairs.time_of(at));
      raise_to(spans[pairs.from[at]].last, pairs.time_of(at));
    }
  });
  pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      const Span& span = spans[pairs.from[at]];
      if (parts[at] == 0 && -span.first < span.last && pairs.time_of(at) == span.last) parts[at] = part;
    }
  });
}

}  // namespace

void deal_entries(ThreadPool& pool, const Csr& matrix, const Deal& request, const Array<uint8_t>& parts) {
  const uint64_t seed = random_bits(request.seed, request.part);
  switch (request.rule) {
    case DealRule::random:
      return hold_out_at_random(pool, request, parts, seed);
    case DealRule::user:
      return hold_out_of_each_user(pool, matrix, request, parts, seed);
    case DealRule::fold:
      return pool.for_ranges(parts.size(), kBlock, [&](int64_t begin, int64_t end, int) {
        for (int64_t at = begin; at < end; ++at) {
          if (parts[at] == 0 && random_bits(seed, at) % request.folds == static_cast<uint64_t>(request.fold))
            parts[at] = request.part;
        }
      });
  }
}

void cut_rows(ThreadPool& pool, const PairList& pairs, CutRule rule, double share, uint8_t part,
              const Array<uint8_t>& parts) {
  check_pairs(pool, pairs);
  require(pairs.times.size() == parts.size(), "This split needs a time for each rating");
  rule == CutRule::time ? hold_out_latest(pool, pairs, share, part, parts)
                        : hold_out_last_moments(pool, pairs, part, parts);
}

Csr select_part(ThreadPool& pool, const Csr& matrix, const Array<const uint8_t>& parts, uint8_t part) {
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{matrix.rows} + 1);
  pool.for_ranges(matrix.rows, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row)
      offsets[row] = count_part(parts.data(), matrix.offsets[row], matrix.offsets[row + 1], part);
  });
  const int64_t entries = counts_to_offsets(offsets);
  const Array<int32_t> indices = host_array<int32_t>(entries);
  const Array<float> values = matrix.values ? host_array<float>(entries) : Array<float>();
  pool.for_ranges(matrix.rows, 1024, [&](int64_t begin, int64_t end, int) {
    // Every entry is written, and the cursor moves only for those that belong: no branch to mispredict.
    for (int64_t at = matrix.offsets[begin], to = offsets[begin]; to < offsets[end];
         to += parts[at++] == part) {
      indices[to] = matrix.indices[at];
      if (values) values[to] = matrix.values[at];
    }
  });
  return host_csr(matrix.columns, offsets, indices, values);
}

Csr select_positive(ThreadPool& pool, const Csr& matrix) {
  const Array<uint8_t> flags = host_array<uint8_t>(matrix.entries());
  std::transform(matrix.values.begin(), matrix.values.end(), flags.begin(),
                 [](float value) { return value > 0; });
  return select_part(pool, matrix, flags, 1);
}

int64_t flag_shared(ThreadPool& pool, const Csr& matrix, const Csr& other, const Translation& translation,
                    const Array<uint8_t>& flags) {
  std::atomic<int64_t> total = 0;
  pool.for_ranges(matrix.rows, 1024, [&](int64_t first_row, int64_t end_row, int) {
    int64_t flagged = 0;
    for (auto row = static_cast<int32_t>(first_row); row < end_row; ++row) {
      const int32_t theirs = translation.rows ? translation.rows[row] : row;
      if (theirs < 0 || theirs >= other.rows) continue;
      const int32_t *begin = other.indices.data() + other.offsets[theirs],
                    *end = begin + other.length(theirs);
      for (int64_t at = matrix.offsets[row]; at < matrix.offsets[row + 1]; ++at) {
        const int32_t column = matrix.indices[at];
        if (flags[at] ||
            !std::binary_search(begin, end, translation.columns ? translation.columns[column] : column))
          continue;
        flags[at] = 1;
        ++flagged;
      }
    }
    total += flagged;
  });
  return total;
}

}  // namespace weft

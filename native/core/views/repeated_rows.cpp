// Each chunk of rows is sorted into buckets by a hash of the pair, in cache. A bucket is then gathered from
// all the chunks, in the order of the rows, into a hash table that fits the cache too. The hash can be
// undone, so it stands for the pair, and a row takes eight bytes.
#include "core/views/repeated_rows.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "core/portable.h"
#include "core/prefetch.h"
#include "core/thread_pool.h"

namespace weft {
namespace {

// An entry holds, from the top: the hash without its bucket, the way, and the row's place in its chunk.
constexpr int kChunkBits = 18, kHashShift = kChunkBits + 2;
constexpr int64_t kChunkRows = 1 << kChunkBits;
constexpr uint64_t kUpwards = kChunkRows, kDownwards = 2 * kChunkRows, kLoop = kUpwards | kDownwards;

struct Buckets {
  int bits;
  int64_t chunks;
  Array<uint64_t> entries;
  // For each chunk, where each bucket begins in it, and one more for the end.
  Array<int32_t> starts;

  int32_t* starts_of(int64_t chunk) const { return starts.data() + chunk * ((int64_t{1} << bits) + 1); }
  std::span<const uint64_t> part(int64_t chunk, int64_t bucket) const {
    const int32_t* start = starts_of(chunk) + bucket;
    return {entries.data() + chunk * kChunkRows + start[0], static_cast<size_t>(start[1] - start[0])};
  }
};

int bits_for(int64_t count) { return std::max<int>(std::bit_width(static_cast<uint64_t>(count)), 1); }

template <bool kIsGraph>
Buckets sort_into_buckets(ThreadPool& pool, const PairList& pairs) {
  const int64_t count = pairs.from.size(), chunks = divide_up(count, kChunkRows);
  const int row_bits = bits_for(pairs.rows), key_bits = row_bits + bits_for(pairs.columns);
  const int bits = std::max(std::clamp(bits_for(count) - 14, 1, 12), key_bits + kHashShift - 64);
  const Buckets buckets{bits, chunks, host_array<uint64_t>(count),
                        host_array<int32_t>(chunks * ((int64_t{1} << bits) + 1))};
  pool.for_ranges(count, kChunkRows, [&](int64_t begin, int64_t end, int) {
    const int32_t *const from = pairs.from.data() + begin, *const to = pairs.to.data() + begin;
    const auto hash_of = [=](int64_t at) {
      constexpr uint64_t kSpread = 0x9e3779b97f4a7c15;
      const uint64_t low = kIsGraph ? std::min(from[at], to[at]) : from[at],
                     high = kIsGraph ? std::max(from[at], to[at]) : to[at];
      const uint64_t hash = (high << row_bits | low) * (kSpread << (64 - key_bits));
      return (hash ^ (hash >> key_bits / 2 & ~uint64_t{0} << (64 - key_bits))) * kSpread;
    };
    int32_t* const starts = buckets.starts_of(begin / kChunkRows);
    std::vector<int32_t> cursors((size_t{1} << bits) + 1);
    for (int64_t at = 0; at < end - begin; ++at) ++cursors[hash_of(at) >> (64 - bits)];
    std::exclusive_scan(cursors.begin(), cursors.end(), starts, 0);
    std::copy_n(starts, cursors.size(), cursors.begin());
    uint64_t* const entries = buckets.entries.data() + begin;
    for (int64_t at = 0; at < end - begin; ++at) {
      const uint64_t hash = hash_of(at);
      const uint64_t way =
          kIsGraph ? kUpwards * (from[at] <= to[at]) | kDownwards * (from[at] >= to[at]) : kUpwards;
      entries[cursors[hash >> (64 - bits)]++] = hash << bits | way | at;
    }
  });
  return buckets;
}

class alignas(64) Tally {
 public:
  Repeats found;

  // `replace(kept, row)` is told of each repeated pair, and gives the row that stands for the pair from then
  // on.
  template <class Replace>
  void add(const Buckets& buckets, int64_t bucket, size_t listed, Replace&& replace) {
    int64_t count = 0;
    for (int64_t chunk = 0; chunk < buckets.chunks; ++chunk) count += buckets.part(chunk, bucket).size();
    require(count < UINT32_MAX, "One pair has more than 2^32 rows");
    const int bits = bits_for(count) + (count < kChunkRows ? 2 : 1);
    if (seen_.size() < count + 1) seen_ = host_array<Seen>(count + count / 4 + 1);
    if (slots_.size() < int64_t{1} << bits) slots_ = host_array<uint32_t>(int64_t{1} << bits);
    uint32_t* const slots = slots_.data();
    Seen* const seen = seen_.data();
    std::fill_n(slots, int64_t{1} << bits, 0);

    Repeats own;
    const auto note = [&](CountedRows& rows, int64_t row) {
      if (static_cast<size_t>(rows.count++) < listed) rows.first.push_back(row);
    };
    uint32_t distinct = 0;
    for (int64_t chunk = 0; chunk < buckets.chunks; ++chunk) {
      const auto ahead = buckets.part(std::min(chunk + 2, buckets.chunks - 1), bucket);
      for (size_t at = 0; at < std::min<size_t>(ahead.size(), 128); at += 8) prefetch(&ahead[at]);
      for (const uint64_t entry : buckets.part(chunk, bucket)) {
        const int64_t row = chunk * kChunkRows + static_cast<int64_t>(entry % kChunkRows);
        const uint64_t way = entry & kLoop;
        uint64_t slot = entry >> kHashShift << kHashShift >> (64 - bits);
        while (slots[slot] != 0 && (seen[slots[slot]].entry ^ entry) >> kHashShift != 0)
          slot = (slot + 1) & ((uint64_t{1} << bits) - 1);
        if (way == kLoop) note(own.self_loops, row);
        if (slots[slot] == 0) {
          seen[slots[slot] = ++distinct] = {entry, row};
          own.looped_vertices += way == kLoop;
        } else if (way != kLoop) {
          Seen& earlier = seen[slots[slot]];
          note(own.pairs, row);
          if (earlier.entry & way) note(own.arcs, row);
          earlier = {earlier.entry | way, replace(earlier.row, row)};
        }
      }
    }
    add(own, listed);
  }

  void add(const Repeats& more, size_t listed) {
    for (const auto kind : {&Repeats::pairs, &Repeats::arcs, &Repeats::self_loops}) {
      auto& [count, first] = found.*kind;
      count += (more.*kind).count;
      const auto middle = first.insert(first.end(), (more.*kind).first.begin(), (more.*kind).first.end());
      std::inplace_merge(first.begin(), middle, first.end());
      first.resize(std::min(first.size(), listed));
    }
    found.looped_vertices += more.looped_vertices;
  }

 private:
  struct Seen {
    // With all the ways that the pair has had.
    uint64_t entry;
    int64_t row;
  };

  // Places in `seen_`, from 1.
  Array<uint32_t> slots_;
  Array<Seen> seen_;
};

// The chunks are added in order, so the sum is the same on any number of threads.
double sum_of(ThreadPool& pool, const Array<const float>& values, const std::atomic<uint8_t>* replaced) {
  std::vector<double> sums(divide_up(values.size(), kChunkRows));
  pool.for_ranges(values.size(), kChunkRows, [&](int64_t begin, int64_t end, int) {
    double lanes[8] = {};
    for (int64_t at = begin; at < end; at += 8) {
      const int left_out = replaced[at / 8].load(std::memory_order_relaxed);
      for (int lane = 0; lane < std::min<int64_t>(8, end - at); ++lane)
        lanes[lane] += left_out >> lane & 1 ? 0 : values[at + lane];
    }
    sums[begin / kChunkRows] = std::accumulate(lanes, lanes + 8, 0.0);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

Repeats repeated_rows(ThreadPool& pool, const PairList& pairs, bool is_graph, size_t listed) {
  check_pairs(pool, pairs);
  require(!is_graph || pairs.rows == pairs.columns, "A graph's edges must join vertices of one set");
  Buckets buckets = is_graph ? sort_into_buckets<true>(pool, pairs) : sort_into_buckets<false>(pool, pairs);
  const bool has_ratings = !is_graph && pairs.values;
  const Memory marks = allocate_host(has_ratings ? pairs.from.size() / 8 + 1 : 1);
  auto* const replaced = static_cast<std::atomic<uint8_t>*>(marks.get());
  std::vector<Tally> tallies(pool.size());
  pool.for_ranges(int64_t{1} << buckets.bits, 4, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t bucket = begin; bucket < end; ++bucket) {
      tallies[thread].add(buckets, bucket, listed, [&](int64_t earlier, int64_t later) {
        if (!has_ratings) return later;
        if (pairs.times && pairs.time_of(later) < pairs.time_of(earlier)) std::swap(earlier, later);
        replaced[earlier / 8].fetch_or(static_cast<uint8_t>(1 << earlier % 8), std::memory_order_relaxed);
        return later;
      });
    }
  });
  buckets = {};
  Tally all;
  for (const Tally& tally : tallies) all.add(tally.found, listed);
  if (has_ratings) all.found.sum = sum_of(pool, pairs.values, replaced);
  return all.found;
}

}  // namespace weft

// Rows are dealt to blocks of vertices, each of which fits the cache. Two counting sorts then put a block in
// order of ticks and of vertices, which leaves only a vertex's rows of one tick to be compared.
#include "core/ops/list_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/prefetch.h"
#include "core/views/stable_scatter.h"
#include "cpu/context.h"

namespace weft {
namespace timelines {
namespace {

// Until its block is sorted, an entry also carries its owner's place in the block, in the bits that its other
// vertex and its row leave spare.
struct Packing {
  struct Packed {
    double time;
    uint64_t word;
  };
  int block_bits, vertex_bits;

  Packing(int32_t vertices, int64_t rows) : vertex_bits(std::bit_width<uint32_t>(vertices)) {
    constexpr int64_t kRowsOfBlock = 1 << 14, kMostBlocks = 1 << 11;
    const int64_t blocks = std::min(rows / kRowsOfBlock + 1, kMostBlocks);
    const int wanted = std::bit_width<uint64_t>(vertices / blocks / 2);
    block_bits = std::min<int>(wanted, 63 - vertex_bits - std::bit_width<uint64_t>(rows));
  }

  uint32_t place_in(uint64_t word) const { return word & ((1u << block_bits) - 1); }
  uint32_t place_of(Entry packed) const { return place_in(std::bit_cast<Packed>(packed).word); }

  Entry pack(int32_t owner, Entry entry) const {
    const uint64_t ends = static_cast<uint64_t>(entry.row) << vertex_bits | entry.other;
    return std::bit_cast<Entry>(Packed{entry.time, ends << block_bits | place_in(owner)});
  }

  Entry unpack(Entry packed) const {
    const uint64_t ends = std::bit_cast<Packed>(packed).word >> block_bits;
    return {packed.time, static_cast<int32_t>(ends & ((1u << vertex_bits) - 1)),
            static_cast<int32_t>(ends >> vertex_bits)};
  }
};

// One thread's.
class BlockSorter {
 public:
  // The heads are those of the block's vertices. Its entries begin at `start` among all.
  void sort(const Packing packing, const Clock clock, std::span<Entry> block, std::span<Head> heads,
            uint32_t start) {
    if (by_tick_.size() < std::ssize(block)) {
      by_tick_ = host_array<Entry>(std::ssize(block) * 5 / 4);
      ticks_ = host_array<uint16_t>(by_tick_.size());
    }
    Entry* const by_tick = by_tick_.data();
    uint16_t* const ticks = ticks_.data();
    uint32_t next_of_tick[Clock::kTicks] = {};
    // Clearing them in order is the quickest way to bring them into the cache.
    std::ranges::fill(heads, Head{});
    for (size_t at = 0; at < block.size(); ++at) {
      prefetch(block.data() + at + 128);
      const int tick = ticks[at] = static_cast<uint16_t>(clock.tick(block[at].time));
      ++next_of_tick[tick];
      Head& head = heads[packing.place_of(block[at])];
      head.eras |= Clock::era_bit(tick);
      head.others |= hashed_bit(packing.unpack(block[at]).other);
      ++head.begin;
    }
    std::exclusive_scan(next_of_tick, std::end(next_of_tick), next_of_tick, 0u);
    for (size_t at = 0; at < block.size(); ++at) by_tick[next_of_tick[ticks[at]]++] = block[at];

    lists_.resize(heads.size());
    for (uint32_t place = 0, at = 0; place < heads.size(); ++place) {
      lists_[place] = {-kNever, at, true};
      at += std::exchange(heads[place].begin, start + at);
    }
    for (const Entry packed : std::span(by_tick, block.size())) {
      List& list = lists_[packing.place_of(packed)];
      block[list.next++] = packing.unpack(packed);
      list.is_sorted &= list.latest <= packed.time;
      list.latest = packed.time;
    }
    for (size_t place = 0; place < heads.size(); ++place)
      if (!lists_[place].is_sorted)
        sort_ticks(clock, block.data() + (heads[place].begin - start), block.data() + lists_[place].next);
  }

 private:
  struct List {
    double latest;
    uint32_t next;
    bool is_sorted;
  };

  static void sort_ticks(const Clock clock, Entry* begin, Entry* const end) {
    const auto is_before = [](const Entry& a, const Entry& b) {
      return a.time < b.time || (a.time == b.time && a.row < b.row);
    };
    for (Entry* late; (late = std::is_sorted_until(begin, end, is_before)) != end;) {
      const auto is_apart = [&, tick = clock.tick(late->time)](const Entry& entry) {
        return clock.tick(entry.time) != tick;
      };
      Entry* first = late;
      while (first != begin && !is_apart(first[-1])) --first;
      begin = std::find_if(late, end, is_apart);
      std::sort(first, begin, is_before);
    }
  }

  Array<Entry> by_tick_;
  Array<uint16_t> ticks_;
  std::vector<List> lists_;
};

template <Way kWay>
void list_way(ThreadPool& pool, const Rows& rows, Timelines& result) {
  const int64_t most = rows.from.size() * (kWay == kEither ? 2 : 1);
  const Packing packing(rows.vertices, most);
  const Array<Entry> entries = host_array<Entry>(most);
  const auto scan = [&](int64_t begin, int64_t end, auto&& emit) {
    const RowReader reader{rows.vertices, rows.from.data(), rows.to.data(), rows.times.data(),
                           rows.kept.data()};
    const auto list_at = [&, packing](int64_t row, bool at_target) {
      const int32_t owner = reader.owner(row, at_target);
      emit(owner >> packing.block_bits, packing.pack(owner, reader.entry(row, at_target)));
    };
    for (int64_t row = begin; row < end; ++row) {
      if (!reader.is_sound(row)) throw InputError(kUnsoundRow);
      if (!reader.is_listed(row)) continue;
      if (kWay != kIn) list_at(row, false);
      if (kWay != kOut) list_at(row, true);
    }
  };
  const int64_t block_size = int64_t{1} << packing.block_bits;
  const int64_t blocks = divide_up<int64_t>(rows.vertices, block_size);
  const Array<int64_t> starts =
      stable_scatter(pool, rows.from.size(), blocks, scan, [all = entries.data()](int64_t at, Entry packed) {
        prefetch(all + at + 8);
        all[at] = packed;
      });

  const Array<Head> heads = host_array<Head>(int64_t{rows.vertices} + 1);
  std::vector<BlockSorter> sorters(pool.size());
  pool.for_ranges(rows.vertices, block_size, [&](int64_t begin, int64_t end, int thread) {
    const int64_t* bounds = starts.data() + begin / block_size;
    sorters[thread].sort(packing, result.clock, {entries.data() + bounds[0], entries.data() + bounds[1]},
                         {heads.data() + begin, heads.data() + end}, static_cast<uint32_t>(bounds[0]));
  });
  heads[rows.vertices].begin = static_cast<uint32_t>(starts[blocks]);
  result.heads[kWay] = heads;
  result.entries[kWay] = entries.first(starts[blocks]);
}

// It spans nearly all of a sample, so that a few stray times do not crowd the rest into one tick.
Clock clock_of(const Rows& rows) {
  constexpr int64_t kSample = 1024;
  std::vector<double> times;
  for (int64_t row = 0; row < rows.times.size(); row += rows.times.size() / kSample + 1)
    if (std::isfinite(rows.times[row])) times.push_back(rows.times[row]);
  if (times.empty()) times = {0, static_cast<double>(rows.vertices)};
  std::ranges::sort(times);
  const size_t strays = times.size() / 200;
  const double start = times[strays], rate = Clock::kTicks / (times[times.size() - 1 - strays] - start);
  return {start, std::isnormal(rate) ? rate : 1};
}

}  // namespace

Timelines empty_timelines(const Rows& rows) {
  Timelines result;
  result.vertices = rows.vertices;
  result.timed = static_cast<bool>(rows.times);
  result.clock = clock_of(rows);
  result.sources = rows.from;
  return result;
}

Timelines list_on_host(ThreadPool& pool, const Rows& rows, int ways) {
  Timelines result = empty_timelines(rows);
  if (ways >> kOut & 1) list_way<kOut>(pool, rows, result);
  if (ways >> kIn & 1) list_way<kIn>(pool, rows, result);
  if (ways >> kEither & 1) list_way<kEither>(pool, rows, result);
  return result;
}

}  // namespace timelines

timelines::Timelines list_rows(cpu::Context& context, const timelines::Rows& rows, int ways) {
  return timelines::list_on_host(context.pool(), rows, ways);
}

}  // namespace weft

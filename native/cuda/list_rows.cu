// Two stable radix sorts, by time and then by vertex. What they sort is *items*: the rows or, where each is
// listed at both its ends, twice their numbers plus the end. The keys lie where the entries will.
#include <cub/device/device_radix_sort.cuh>

#include <bit>

#include "core/atomic.h"
#include "core/ops/list_rows.h"
#include "cuda/on_card.cuh"

namespace weft {
namespace {

using namespace timelines;

struct Items {
  RowReader reader;
  Way way;

  __device__ int64_t row(uint32_t item) const { return item >> (way == kEither); }
  __device__ bool at_target(uint32_t item) const { return way == kEither ? item & 1 : way == kIn; }
  __device__ int32_t owner(uint32_t item) const { return reader.owner(row(item), at_target(item)); }
  __device__ Entry entry(uint32_t item) const { return reader.entry(row(item), at_target(item)); }
};

struct KeyByTime {
  Items items;
  double* keys;
  uint32_t* order;
  int32_t* unsound;

  __device__ void operator()(int64_t at) const {
    order[at] = static_cast<uint32_t>(at);
    keys[at] = items.entry(order[at]).time;
    if (!items.reader.is_sound(items.row(order[at]))) *unsound = 1;
  }
};

// Those that are left out go last.
struct KeyByOwner {
  Items items;
  const uint32_t* order;
  uint32_t* keys;

  __device__ void operator()(int64_t at) const {
    keys[at] = items.reader.is_listed(items.row(order[at])) ? items.owner(order[at]) : items.reader.vertices;
  }
};

struct FindBegin {
  const uint32_t* owners;
  int64_t count;
  Head* heads;

  __device__ void operator()(int64_t vertex) const {
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
      const int64_t middle = (low + high) / 2;
      if (owners[middle] < vertex)
        low = middle + 1;
      else
        high = middle;
    }
    heads[vertex] = {0, 0, static_cast<uint32_t>(low)};
  }
};

struct Gather {
  Items items;
  Clock clock;
  const uint32_t* order;
  Entry* entries;
  Head* heads;

  __device__ void operator()(int64_t at) const {
    // A hub's words soon have every bit.
    const auto set = []<class Word>(Word& word, Word bit) {
      if (!(word & bit)) atomicOr(reinterpret_cast<AtomicWord<Word>*>(&word), bit);
    };
    const Entry entry = entries[at] = items.entry(order[at]);
    Head& head = heads[items.owner(order[at])];
    set(head.eras, Clock::era_bit(clock.tick(entry.time)));
    set(head.others, hashed_bit(entry.other));
  }
};

void list_way(cuda::Context& context, Items items, int64_t count, Timelines& result) {
  const cuda::OnCard card{context};
  const Array<Entry> entries = context.allocate<Entry>(count);
  const Array<uint32_t> orders = context.allocate<uint32_t>(2 * count);
  cub::DoubleBuffer<uint32_t> order(orders.data(), orders.data() + count);
  const auto sort = [&]<class Key>(Key* unsorted, int bits) {
    cub::DoubleBuffer<Key> keys(unsorted, unsorted + count);
    cuda::run_cub(context, [&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, order, count, 0, bits, context.stream());
    });
    return keys.Current();
  };

  auto* const times = reinterpret_cast<double*>(entries.data());
  const Array<int32_t> unsound = context.zeros<int32_t>(1);
  card.each(count, KeyByTime{items, times, order.Current(), unsound.data()});
  require(!context.download(unsound)[0], kUnsoundRow);
  sort(times, 64);
  auto* const owners = reinterpret_cast<uint32_t*>(entries.data());
  card.each(count, KeyByOwner{items, order.Current(), owners});
  const Array<Head> heads = context.allocate<Head>(int64_t{result.vertices} + 1);
  card.each(heads.size(),
            FindBegin{sort(owners, std::bit_width<uint32_t>(result.vertices)), count, heads.data()});
  const int64_t listed = context.download(heads.slice(result.vertices, 1))[0].begin;
  card.each(listed, Gather{items, result.clock, order.Current(), entries.data(), heads.data()});
  result.heads[items.way] = heads;
  result.entries[items.way] = entries.first(listed);
}

}  // namespace

Timelines list_rows(cuda::Context& context, const Rows& rows, int ways) {
  const auto items_of = [&](int way) { return rows.from.size() * (way == kEither ? 2 : 1); };
  // The columns, the lists, and the order with CUB's own scratch memory.
  int64_t bytes = 17 * rows.from.size() + 10 * items_of(std::bit_width<unsigned>(ways) - 1) + (1 << 20);
  for (int way = 0; way < kWays; ++way)
    if (ways >> way & 1) bytes += items_of(way) * sizeof(Entry) + (int64_t{rows.vertices} + 1) * sizeof(Head);
  if (bytes > context.spare_bytes()) {
    Timelines result = list_on_host(context.pool(), rows, ways);
    for (int way = 0; way < kWays; ++way) {
      result.heads[way] = context.share(result.heads[way]);
      result.entries[way] = context.share(result.entries[way]);
    }
    return result;
  }

  const Array<const int32_t> from = context.share(rows.from), to = context.share(rows.to);
  const Array<const double> times = context.share(rows.times);
  const Array<uint8_t> kept =
      rows.kept.empty() ? Array<uint8_t>() : context.upload(rows.kept.data(), std::ssize(rows.kept));
  const RowReader reader{rows.vertices, from.data(), to.data(), times.data(), kept.data()};
  Timelines result = empty_timelines(rows);
  for (const Way way : {kOut, kIn, kEither})
    if (ways >> way & 1) list_way(context, {reader, way}, items_of(way), result);
  return result;
}

}  // namespace weft

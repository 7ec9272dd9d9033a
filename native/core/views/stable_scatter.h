#pragma once

#include <algorithm>
#include <cstdint>

#include "core/csr.h"
#include "core/thread_pool.h"

namespace weft {

// A threaded, stable counting sort. `scan(begin, end, emit)` calls `emit(bucket, item)` for what lies in a
// range of [0, count), the same way each time; `place(position, item)` stores an item. Returns the offsets
// of the buckets.
template <class Scan, class Store>
Array<int64_t> stable_scatter(ThreadPool& pool, int64_t count, int64_t buckets, Scan&& scan, Store&& place) {
  constexpr int64_t kCancelInterval = 1 << 20, kBucketGrain = 1 << 13;
  // Each part needs a cursor for every bucket, so there are few parts when the buckets are nearly empty.
  const int64_t parts = std::clamp<int64_t>(count / (buckets + 4096), 1, pool.size());
  const int64_t part_size = std::max<int64_t>(divide_up(count, parts), 1);
  const Array<int64_t> cursors = host_array<int64_t>(parts * buckets);
  const auto each_item = [&](auto&& visit) {
    pool.for_ranges(count, part_size, [&](int64_t begin, int64_t end, int) {
      int64_t* mine = cursors.data() + begin / part_size * buckets;
      for (int64_t at = begin; at < end; at += kCancelInterval) {
        pool.throw_if_cancelled();
        scan(at, std::min(at + kCancelInterval, end),
             [&](int32_t bucket, auto item) { visit(mine[bucket], item); });
      }
    });
  };

  each_item([](int64_t& cursor, auto) { ++cursor; });
  const Array<int64_t> offsets = host_array<int64_t>(buckets + 1);
  pool.for_ranges(buckets, kBucketGrain, [&](int64_t begin, int64_t end, int) {
    for (int64_t part = 0; part < parts; ++part) {
      for (int64_t bucket = begin; bucket < end; ++bucket)
        offsets[bucket] += cursors[part * buckets + bucket];
    }
  });
  counts_to_offsets(offsets);
  pool.for_ranges(buckets, kBucketGrain, [&](int64_t begin, int64_t end, int) {
    for (int64_t bucket = begin; bucket < end; ++bucket) {
      for (int64_t part = 0, next = offsets[bucket]; part < parts; ++part)
        next += std::exchange(cursors[part * buckets + bucket], next);
    }
  });
  each_item([&](int64_t& cursor, auto item) { place(cursor++, item); });
  return offsets;
}

}  // namespace weft

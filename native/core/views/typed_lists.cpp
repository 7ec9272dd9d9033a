// A counting sort by vertex, then a sort of each list on a key that packs type, neighbour and way.
#include "core/views/typed_lists.h"

#include <algorithm>

#include "core/views/stable_scatter.h"

namespace weft {
namespace {

constexpr int kWayBits = 2, kTypeShift = 31 + kWayBits;

// Returns the new length.
int64_t merge_list(uint64_t* keys, int64_t length) {
  std::sort(keys, keys + length);
  int64_t kept = 0;
  for (int64_t at = 0; at < length; ++at) {
    if (kept > 0 && keys[kept - 1] >> kWayBits == keys[at] >> kWayBits)
      keys[kept - 1] |= keys[at];
    else
      keys[kept++] = keys[at];
  }
  return kept;
}

}  // namespace

TypedLists typed_lists(ThreadPool& pool, const PairList& edges, const Array<const int32_t>& labels,
                       int ways) {
  const int64_t count = edges.from.size();
  const int32_t vertices = edges.rows;
  require(edges.to.size() == count && (!labels || labels.size() == count),
          "The dataset's columns differ in length");
  const Array<uint64_t> keys = host_array<uint64_t>(ways == (kOutward | kInward) ? 2 * count : count);
  const Array<int64_t> starts = stable_scatter(
      pool, count, vertices,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t at = begin; at < end; ++at) {
          const int32_t source = edges.from[at], target = edges.to[at];
          require(std::min(source, target) >= 0 && std::max(source, target) < vertices,
                  "The dataset refers to an id that it does not list");
          if (source == target) continue;
          const uint64_t type = labels && labels[at] >= 0 ? (labels[at] + uint64_t{1}) << kTypeShift : 0;
          if (ways & kOutward) emit(source, type | static_cast<uint64_t>(target) << kWayBits | kOutward);
          if (ways & kInward) emit(target, type | static_cast<uint64_t>(source) << kWayBits | kInward);
        }
      },
      [&](int64_t position, uint64_t key) { keys[position] = key; });

  const Array<int64_t> offsets = host_array<int64_t>(int64_t{vertices} + 1);
  pool.for_ranges(vertices, 256, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row)
      offsets[row] = merge_list(keys.data() + starts[row], starts[row + 1] - starts[row]);
  });
  const int64_t entries = counts_to_offsets(offsets);
  const Array<int32_t> indices = host_array<int32_t>(entries), types = host_array<int32_t>(entries);
  const Array<float> values = host_array<float>(entries);
  pool.for_ranges(vertices, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      for (int64_t at = offsets[row]; at < offsets[row + 1]; ++at) {
        const uint64_t key = keys[starts[row] + at - offsets[row]];
        types[at] = static_cast<int32_t>(key >> kTypeShift);
        indices[at] = static_cast<int32_t>(key >> kWayBits & INT32_MAX);
        values[at] = static_cast<float>(key & (kOutward | kInward));
      }
    }
  });
  return {host_csr(vertices, offsets, indices, values), types};
}

Array<double> entry_weights(ThreadPool& pool, const PairList& edges, const Array<const int32_t>& labels,
                            int ways, const TypedLists& lists) {
  require(!edges.values || edges.values.size() == edges.from.size(),
          "The dataset's columns differ in length");
  const Csr& matrix = lists.matrix;
  const Array<double> weights = host_array<double>(matrix.entries());
  for (int64_t at = 0; at < edges.from.size(); ++at) {
    if (at % 65536 == 0) pool.throw_if_cancelled();
    const auto add = [&](int32_t vertex, int32_t other) {
      const int32_t* types = lists.types.data();
      const auto [first, last] =
          std::equal_range(types + matrix.offsets[vertex], types + matrix.offsets[vertex + 1],
                           labels && labels[at] >= 0 ? labels[at] + 1 : 0);
      const int32_t* others = matrix.indices.data();
      weights[std::lower_bound(others + (first - types), others + (last - types), other) - others] +=
          edges.values ? edges.values[at] : 1;
    };
    if (edges.from[at] == edges.to[at]) continue;
    if (ways & kOutward) add(edges.from[at], edges.to[at]);
    if (ways & kInward) add(edges.to[at], edges.from[at]);
  }
  return weights;
}

}  // namespace weft

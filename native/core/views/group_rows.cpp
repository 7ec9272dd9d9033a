// A stable counting sort by row, then a sort and merge inside each row. Stability is what gives "last" its
// meaning, and makes the result the same on any number of threads.
#include "core/views/group_rows.h"

#include <algorithm>
#include <atomic>

#include "core/views/distinct_rows.h"
#include "core/views/index_sorter.h"
#include "core/views/stable_scatter.h"

namespace weft {
namespace {

struct Entries {
  Array<int64_t> offsets;
  Array<int32_t> indices;
  Array<float> values;
};

void check_pairs(ThreadPool& pool, const PairList& pairs) {
  require(pairs.from.size() == pairs.to.size() && (!pairs.values || pairs.values.size() == pairs.from.size()),
          "The dataset's columns differ in length");
  pool.for_ranges(pairs.from.size(), 1 << 20, [&](int64_t begin, int64_t end, int) {
    uint32_t last_row = 0, last_column = 0;
    for (int64_t at = begin; at < end; ++at) {
      last_row = std::max(last_row, static_cast<uint32_t>(pairs.from[at]));
      last_column = std::max(last_column, static_cast<uint32_t>(pairs.to[at]));
    }
    require(
        last_row < static_cast<uint32_t>(pairs.rows) && last_column < static_cast<uint32_t>(pairs.columns),
        "The dataset refers to an id that it does not list");
  });
}

// Sorts and merges rows in place, with scratch memory that grows to the longest row it meets.
class RowMerger {
 public:
  // Returns the new length. `values` may be null.
  int64_t merge(int32_t* indices, float* values, int64_t length, MergeRule rule) {
    if (std::adjacent_find(indices, indices + length, std::greater_equal<>()) == indices + length)
      return length;
    if (!values) {
      sorter_.sort(indices, length);
      return std::unique(indices, indices + length) - indices;
    }
    require(length <= UINT32_MAX, "One user has more than 2^32 rows");
    if (keys_.size() < length) {
      keys_ = host_array<uint64_t>(2 * length);
      given_ = host_array<float>(2 * length);
    }
    for (int64_t at = 0; at < length; ++at)
      keys_[at] = static_cast<uint64_t>(indices[at]) << 32 | static_cast<uint64_t>(at);
    std::copy_n(values, length, given_.data());
    std::sort(keys_.data(), keys_.data() + length);

    int64_t kept = 0;
    for (int64_t begin = 0, end = 0; begin < length; begin = end, ++kept) {
      double sum = 0;
      for (; end < length && keys_[end] >> 32 == keys_[begin] >> 32; ++end) sum += value_of(end);
      indices[kept] = static_cast<int32_t>(keys_[begin] >> 32);
      values[kept] =
          rule == MergeRule::last
              ? value_of(end - 1)
              : static_cast<float>(rule == MergeRule::sum ? sum : sum / static_cast<double>(end - begin));
    }
    return kept;
  }

 private:
  float value_of(int64_t position) const { return given_[static_cast<uint32_t>(keys_[position])]; }

  IndexSorter sorter_;
  Array<uint64_t> keys_;
  Array<float> given_;
};

Csr merge_rows(ThreadPool& pool, int32_t columns, const Entries& raw, MergeRule rule) {
  const int64_t rows = raw.offsets.size() - 1;
  const Array<int64_t> offsets = host_array<int64_t>(rows + 1);
  std::vector<RowMerger> mergers(pool.size());
  pool.for_ranges(rows, 256, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t start = raw.offsets[row];
      offsets[row] =
          mergers[thread].merge(raw.indices.data() + start, raw.values ? raw.values.data() + start : nullptr,
                                raw.offsets[row + 1] - start, rule);
    }
  });
  const int64_t entries = counts_to_offsets(offsets);
  if (entries == raw.indices.size()) return host_csr(columns, offsets, raw.indices, raw.values);

  const Array<int32_t> indices = host_array<int32_t>(entries);
  const Array<float> values = raw.values ? host_array<float>(entries) : Array<float>();
  pool.for_ranges(rows, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t length = offsets[row + 1] - offsets[row];
      std::copy_n(raw.indices.data() + raw.offsets[row], length, indices.data() + offsets[row]);
      if (values) std::copy_n(raw.values.data() + raw.offsets[row], length, values.data() + offsets[row]);
    }
  });
  return host_csr(columns, offsets, indices, values);
}

}  // namespace

Csr group_rows(ThreadPool& pool, const PairList& pairs, MergeRule merge) {
  check_pairs(pool, pairs);
  const int64_t count = pairs.from.size();
  // A pair with no value is worth 1, so a sum counts its repeats.
  const bool has_values = pairs.values || merge == MergeRule::sum;
  Entries raw{{}, host_array<int32_t>(count), has_values ? host_array<float>(count) : Array<float>()};
  raw.offsets = stable_scatter(
      pool, count, pairs.rows,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t at = begin; at < end; ++at) emit(pairs.from[at], at);
      },
      [&](int64_t position, int64_t at) {
        raw.indices[position] = pairs.to[at];
        if (raw.values) raw.values[position] = pairs.values ? pairs.values[at] : 1;
      });
  Csr merged = merge_rows(pool, pairs.columns, raw, merge);
  if (pairs.values || merged.entries() < count) return merged;
  return host_csr(pairs.columns, merged.offsets, merged.indices, {});
}

SimpleGraph simple_graph(ThreadPool& pool, const PairList& pairs) {
  check_pairs(pool, pairs);
  const int64_t count = pairs.from.size();
  std::atomic<int64_t> self_loops = 0;
  pool.for_ranges(count, 1 << 20, [&](int64_t begin, int64_t end, int) {
    int64_t found = 0;
    for (int64_t at = begin; at < end; ++at) found += pairs.from[at] == pairs.to[at];
    self_loops += found;
  });
  const auto each_arc = [&](int64_t begin, int64_t end, auto&& emit) {
    for (int64_t at = begin; at < end; ++at) {
      const int32_t from = pairs.from[at], to = pairs.to[at];
      if (from == to) continue;
      emit(from, to);
      emit(to, from);
    }
  };
  return {distinct_rows(pool, pairs.rows, pairs.rows, count, 2 * (count - self_loops), each_arc), self_loops};
}

}  // namespace weft

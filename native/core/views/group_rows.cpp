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

// −1 if the matrix lacks the pair.
int64_t entry_of(const Csr& matrix, int32_t row, int32_t column) {
  const int32_t *begin = matrix.indices.data() + matrix.offsets[row], *end = begin + matrix.length(row);
  const int32_t* found = std::lower_bound(begin, end, column);
  return found != end && *found == column ? found - matrix.indices.data() : -1;
}

// Only the rows that shrank in the merge are visited, so data without repeats pays nothing for its times.
Csr with_latest_values(ThreadPool& pool, const Csr& merged, const Entries& raw, const PairList& pairs,
                       const PartChoice& chosen) {
  const Array<float> values = host_array<float>(merged.entries());
  std::copy_n(merged.values.data(), merged.entries(), values.data());
  const Array<double> latest = host_array<double>(merged.entries());
  const Array<uint8_t> has_repeats = host_array<uint8_t>(merged.rows);
  // A thread takes the pairs of its own rows, so no two write to one entry.
  pool.for_ranges(
      merged.rows, divide_up<int64_t>(merged.rows, pool.size()), [&](int64_t first, int64_t end, int) {
        for (int64_t row = first; row < end; ++row) {
          has_repeats[row] =
              merged.offsets[row + 1] - merged.offsets[row] < raw.offsets[row + 1] - raw.offsets[row];
          if (has_repeats[row])
            std::fill(latest.data() + merged.offsets[row], latest.data() + merged.offsets[row + 1],
                      -std::numeric_limits<double>::infinity());
        }
        for (int64_t at = 0; at < pairs.from.size(); ++at) {
          if (at % (1 << 16) == 0) pool.throw_if_cancelled();
          const int32_t row = pairs.from[at];
          if (row < first || row >= end || !has_repeats[row] || !chosen.has(at)) continue;
          const int64_t entry = entry_of(merged, row, pairs.to[at]);
          if (pairs.time_of(at) < latest[entry]) continue;
          latest[entry] = pairs.time_of(at);
          values[entry] = pairs.values[at];
        }
      });
  return host_csr(merged.columns, merged.offsets, merged.indices, values);
}

}  // namespace

void check_pairs(ThreadPool& pool, const PairList& pairs) {
  require(pairs.from.size() == pairs.to.size() &&
              (!pairs.values || pairs.values.size() == pairs.from.size()) &&
              (!pairs.times || pairs.times.size() == pairs.from.size()),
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

Csr group_rows(ThreadPool& pool, const PairList& pairs, MergeRule merge, const PartChoice& chosen) {
  check_pairs(pool, pairs);
  int64_t count = chosen.parts ? 0 : pairs.from.size();
  for (int64_t at = 0; at < chosen.parts.size(); ++at) count += chosen.has(at);
  // A pair with no value is worth 1, so a sum counts its repeats.
  const bool has_values = pairs.values || merge == MergeRule::sum;
  Entries raw{{}, host_array<int32_t>(count), has_values ? host_array<float>(count) : Array<float>()};
  raw.offsets = stable_scatter(
      pool, pairs.from.size(), pairs.rows,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t at = begin; at < end; ++at) {
          if (chosen.has(at)) emit(pairs.from[at], at);
        }
      },
      [&](int64_t position, int64_t at) {
        raw.indices[position] = pairs.to[at];
        if (raw.values) raw.values[position] = pairs.values ? pairs.values[at] : 1;
      });
  Csr merged = merge_rows(pool, pairs.columns, raw, merge);
  const bool has_repeats = merged.entries() < count;
  if (has_repeats && merge == MergeRule::last && pairs.values && pairs.times)
    return with_latest_values(pool, merged, raw, pairs, chosen);
  if (pairs.values || has_repeats) return merged;
  return host_csr(pairs.columns, merged.offsets, merged.indices, {});
}

Array<float> values_at(ThreadPool& pool, const Csr& matrix, const PairList& pairs) {
  check_pairs(pool, pairs);
  require(matrix.rows == pairs.rows && (matrix.values || matrix.entries() == 0),
          "The matrix needs a row for each id, and values");
  const Array<float> values = host_array<float>(pairs.from.size());
  pool.for_ranges(values.size(), 1 << 16, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      const int64_t entry = entry_of(matrix, pairs.from[at], pairs.to[at]);
      values[at] = entry < 0 ? std::numeric_limits<float>::quiet_NaN() : matrix.values[entry];
    }
  });
  return values;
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

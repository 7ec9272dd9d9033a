// Scattering shuffled pairs straight to their rows would miss the cache at every pair. They go first to a few
// hundred blocks of rows, and each block is then sorted and merged in cache. Every step is stable, which
// gives "last" its meaning, and makes the result the same on any number of threads.
#include "core/views/group_rows.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "core/views/distinct_rows.h"
#include "core/views/index_sorter.h"
#include "core/views/stable_scatter.h"

namespace weft {
namespace {

struct PairBlocks {
  // A block has 2^shift rows.
  int shift, column_bits;
  // Above its column, each holds its row within the block, until the block is merged.
  Array<int32_t> indices;
  Array<float> values;
  Array<int64_t> starts;
};

class alignas(64) PairMerger {
 public:
  // Leaves the merged rows at the start of the block, and their lengths in `lengths`, which are 0.
  void merge(const PairBlocks& blocks, int64_t block, MergeRule rule, std::span<int64_t> lengths,
             uint8_t* has_repeats) {
    const int64_t start = blocks.starts[block], count = blocks.starts[block + 1] - start;
    int32_t* indices = blocks.indices.data() + start;
    float* values = blocks.values ? blocks.values.data() + start : nullptr;
    const int bits = blocks.column_bits;
    const auto column_of = [bits](int32_t index) { return static_cast<int32_t>(index & ((1u << bits) - 1)); };
    for (int64_t at = 0; at < count; ++at) ++lengths[indices[at] >> bits];
    if (std::adjacent_find(indices, indices + count, std::greater_equal<>()) == indices + count) {
      std::transform(indices, indices + count, indices, column_of);
      return;
    }

    if (grouped_.size() < count) grouped_ = host_array<Entry>(count + count / 4);
    cursors_.resize(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), cursors_.begin(), int64_t{0});
    for (int64_t at = 0; at < count; ++at)
      grouped_[cursors_[indices[at] >> bits]++] = {column_of(indices[at]), values ? values[at] : 1};
    for (size_t row = 0; row < lengths.size(); ++row) {
      Entry *const end = grouped_.data() + cursors_[row], *entry = end - lengths[row];
      sorter_.sort(entry, lengths[row]);
      int64_t kept = 0;
      for (; entry < end; ++kept) {
        const Entry* const first = entry++;
        double sum = first->value;
        for (; entry < end && entry->index == first->index; ++entry) sum += entry->value;
        *indices++ = first->index;
        if (!values) continue;
        if (rule == MergeRule::least) {
          *values++ =
              std::ranges::min_element(first, static_cast<const Entry*>(entry), {}, &Entry::value)->value;
          continue;
        }
        *values++ =
            rule == MergeRule::last || entry - first == 1
                ? entry[-1].value
                : static_cast<float>(rule == MergeRule::sum ? sum : sum / static_cast<double>(entry - first));
      }
      has_repeats[row] = kept < std::exchange(lengths[row], kept);
    }
  }

 private:
  using Entry = IndexSorter::Entry;

  IndexSorter sorter_;
  Array<Entry> grouped_;
  std::vector<int64_t> cursors_;
};

Csr merge_pairs(ThreadPool& pool, const PairList& pairs, const PairBlocks& blocks, MergeRule rule,
                const Array<uint8_t>& has_repeats) {
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{pairs.rows} + 1);
  const int64_t block_rows = int64_t{1} << blocks.shift;
  std::vector<PairMerger> mergers(pool.size());
  pool.for_ranges(pairs.rows, block_rows, [&](int64_t begin, int64_t end, int thread) {
    mergers[thread].merge(blocks, begin / block_rows, rule, {&offsets[begin], &offsets[end]},
                          &has_repeats[begin]);
  });
  mergers.clear();
  const int64_t entries = counts_to_offsets(offsets);
  if (entries == blocks.indices.size())
    return host_csr(pairs.columns, offsets, blocks.indices, blocks.values);

  const Array<int32_t> indices = host_array<int32_t>(entries);
  const Array<float> values = blocks.values ? host_array<float>(entries) : Array<float>();
  pool.for_ranges(pairs.rows, block_rows, [&](int64_t begin, int64_t end, int) {
    const int64_t start = blocks.starts[begin / block_rows], length = offsets[end] - offsets[begin];
    std::copy_n(blocks.indices.data() + start, length, indices.data() + offsets[begin]);
    if (values) std::copy_n(blocks.values.data() + start, length, values.data() + offsets[begin]);
  });
  return host_csr(pairs.columns, offsets, indices, values);
}

// −1 if the matrix lacks the pair.
int64_t entry_of(const Csr& matrix, int32_t row, int32_t column) {
  const int32_t *begin = matrix.indices.data() + matrix.offsets[row], *end = begin + matrix.length(row);
  const int32_t* found = std::lower_bound(begin, end, column);
  return found != end && *found == column ? found - matrix.indices.data() : -1;
}

// Only the rows that shrank in the merge are visited, so data without repeats pays nothing for its times.
void keep_latest_values(ThreadPool& pool, const Csr& merged, const Array<uint8_t>& has_repeats,
                        const PairList& pairs, const PartChoice& chosen) {
  // The matrix is not yet anyone else's.
  auto* const values = const_cast<float*>(merged.values.data());
  const Array<double> latest = host_array<double>(merged.entries());
  // A thread takes the pairs of its own rows, so no two write to one entry.
  pool.for_ranges(
      merged.rows, divide_up<int64_t>(merged.rows, pool.size()), [&](int64_t first, int64_t end, int) {
        for (int64_t row = first; row < end; ++row) {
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

Csr group_rows(ThreadPool& pool, const PairList& pairs, MergeRule merge, const PartChoice& chosen,
               const std::function<Array<const double>()>& times) {
  check_pairs(pool, pairs);
  const int64_t count =
      chosen.parts ? std::count(chosen.parts.begin(), chosen.parts.end(), chosen.part) : pairs.from.size();
  const auto bits_for = [](int32_t size) {
    return static_cast<int>(std::bit_width(static_cast<uint32_t>(size)));
  };
  const int column_bits = bits_for(pairs.columns),
            shift = std::clamp(bits_for(pairs.rows) - 9, 0, 31 - column_bits);
  // A pair with no value is worth 1, so a sum counts its repeats.
  const bool has_values = pairs.values || merge == MergeRule::sum;
  PairBlocks blocks{shift,
                    column_bits,
                    host_array<int32_t>(count),
                    has_values ? host_array<float>(count) : Array<float>(),
                    {}};
  const int32_t *const from = pairs.from.data(), *const to = pairs.to.data();
  blocks.starts = stable_scatter(
      pool, pairs.from.size(), (pairs.rows >> shift) + 1,
      [=](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t at = begin; at < end; ++at) {
          if (chosen.has(at)) emit(from[at] >> shift, at);
        }
      },
      [=, indices = blocks.indices.data(), values = blocks.values.data(), given = pairs.values.data()](
          int64_t position, int64_t at) {
        indices[position] = (from[at] & ((1 << shift) - 1)) << column_bits | to[at];
        if (values) values[position] = given ? given[at] : 1;
      });
  const Array<uint8_t> repeating_rows = host_array<uint8_t>(pairs.rows);
  Csr merged = merge_pairs(pool, pairs, std::exchange(blocks, {}), merge, repeating_rows);
  const bool has_repeats = merged.entries() < count;
  if (has_repeats && merge == MergeRule::last && pairs.values && times) {
    PairList timed = pairs;
    timed.times = times();
    if (timed.times) keep_latest_values(pool, merged, repeating_rows, timed, chosen);
  }
  if (pairs.values || has_repeats) return merged;
  return host_csr(pairs.columns, merged.offsets, merged.indices, {});
}

Array<int32_t> columns_of_row(ThreadPool& pool, const PairList& pairs, int32_t row) {
  require(pairs.from.size() == pairs.to.size(), "The dataset's columns differ in length");
  std::vector<std::atomic<bool>> found(static_cast<size_t>(pairs.columns));
  pool.for_ranges(pairs.from.size(), 1 << 20, [&](int64_t begin, int64_t end, int) {
    const int32_t *first = pairs.from.data(), *last = first + end;
    for (const int32_t* at = first + begin; (at = std::find(at, last, row)) != last; ++at) {
      const int32_t column = pairs.to[at - first];
      require(column >= 0 && column < pairs.columns, "The dataset refers to an id that it does not list");
      found[column] = true;
    }
  });
  const Array<int32_t> columns = host_array<int32_t>(std::count(found.begin(), found.end(), true));
  for (int32_t column = 0, next = 0; next < columns.size(); ++column) {
    if (found[column]) columns[next++] = column;
  }
  return columns;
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

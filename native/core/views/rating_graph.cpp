#include "core/views/rating_graph.h"

#include <algorithm>
#include <limits>

#include "core/errors.h"
#include "core/thread_pool.h"
#include "core/views/group_rows.h"

namespace weft {
namespace {

constexpr int64_t kRowGrain = 1024;
constexpr int64_t kLookupGrain = 4096;

}  // namespace

Csr rating_graph(ThreadPool& pool, const Csr& ratings, std::span<const float> bounds, GraphSides sides) {
  const int64_t nodes = int64_t{ratings.rows} + ratings.columns;
  const int64_t levels = std::ssize(bounds) + 1;
  require(nodes * levels < std::numeric_limits<int32_t>::max(),
          "There are too many users and items for a graph with a list for each rating level");
  const int32_t user_rows = sides.users ? ratings.rows : 0;
  const int32_t item_rows = sides.items ? ratings.columns : 0;
  const int64_t first_item_arc = sides.users ? ratings.entries() : 0;
  const int64_t arcs = first_item_arc + (sides.items ? ratings.entries() : 0);
  const Array<int32_t> from = host_array<int32_t>(arcs), to = host_array<int32_t>(arcs);

  pool.for_ranges(ratings.rows, kRowGrain, [&](int64_t begin, int64_t end, int) {
    for (int64_t user = begin; user < end; ++user) {
      for (int64_t entry = ratings.offsets[user]; entry < ratings.offsets[user + 1]; ++entry) {
        const float value = ratings.values ? ratings.values[entry] : 1;
        const int64_t level = std::lower_bound(bounds.begin(), bounds.end(), value) - bounds.begin();
        const int32_t item = ratings.indices[entry];
        if (sides.users) {
          from[entry] = static_cast<int32_t>(user * levels + level);
          to[entry] = ratings.rows + item;
        }
        if (sides.items) {
          from[first_item_arc + entry] = static_cast<int32_t>((user_rows + item) * levels + level);
          to[first_item_arc + entry] = static_cast<int32_t>(user);
        }
      }
    }
  });
  const auto rows = static_cast<int32_t>((user_rows + item_rows) * levels);
  return group_rows(pool, {rows, static_cast<int32_t>(nodes), from, to, {}}, MergeRule::last);
}

TypedRows join_levels(ThreadPool& pool, const Csr& lists, int32_t levels) {
  require(lists.rows % levels == 0, "The rows must be a whole number of runs of levels");
  const int64_t rows = lists.rows / levels;
  const Array<int64_t> offsets = host_array<int64_t>(rows + 1);
  const Array<int32_t> types = host_array<int32_t>(lists.entries());
  pool.for_ranges(rows, kRowGrain, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t* cuts = lists.offsets.data() + row * levels;
      offsets[row + 1] = cuts[levels];
      for (int32_t level = 0; level < levels; ++level)
        std::fill(types.data() + cuts[level], types.data() + cuts[level + 1], level);
    }
  });
  return {host_csr(lists.columns, offsets, lists.indices, {}), types};
}

void read_entries(ThreadPool& pool, const Csr& matrix, std::span<const double> entries,
                  std::span<int32_t> rows, std::span<int32_t> columns, std::span<float> values) {
  require(
      rows.size() == entries.size() && columns.size() == entries.size() && values.size() == entries.size(),
      "Each entry needs a row, a column and a value");
  const CsrView view = matrix.view();
  pool.for_ranges(std::ssize(entries), kLookupGrain, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      require(entries[at] >= 0 && entries[at] < static_cast<double>(view.entries),
              "An entry is out of range");
      const auto entry = static_cast<int64_t>(entries[at]);
      rows[at] = view.row_of(entry);
      columns[at] = view.indices[entry];
      values[at] = view.values ? view.values[entry] : 1;
    }
  });
}

void find_entries(ThreadPool& pool, const Csr& matrix, std::span<const int32_t> rows,
                  std::span<const int32_t> columns, std::span<double> entries) {
  require(rows.size() == entries.size() && columns.size() == entries.size(),
          "Each entry needs a row and a column");
  const CsrView view = matrix.view();
  pool.for_ranges(std::ssize(entries), kLookupGrain, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      require(rows[at] >= 0 && rows[at] < view.rows, "A row is out of range");
      const int32_t* last = view.indices + view.offsets[rows[at] + 1];
      const int32_t* found = std::lower_bound(view.indices + view.offsets[rows[at]], last, columns[at]);
      entries[at] = found != last && *found == columns[at] ? static_cast<double>(found - view.indices) : -1;
    }
  });
}

}  // namespace weft

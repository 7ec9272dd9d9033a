#include "core/views/rating_graph.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "core/errors.h"
#include "core/random_word.h"
#include "core/thread_pool.h"
#include "core/views/group_rows.h"

namespace weft {
namespace {

constexpr int64_t kRowGrain = 1024;
constexpr int64_t kLookupGrain = 4096;

// These have no branch that depends on the data, so the processor works on many ratings at once.
int64_t level_of(std::span<const float> bounds, float rating) {
  int64_t level = 0;
  for (const float bound : bounds) level += rating > bound;
  return level;
}

// For each of some rows, the entry that holds a column, or one beside it.
template <int Count>
void find_entries(const Csr& matrix, const int64_t (&rows)[Count], const int32_t (&columns)[Count],
                  int64_t (&entries)[Count]) {
  const int32_t* indices = matrix.indices.data();
  int64_t lengths[Count], longest = 0;
  for (int at = 0; at < Count; ++at) {
    entries[at] = matrix.offsets[rows[at]];
    lengths[at] = matrix.offsets[rows[at] + 1] - entries[at];
    require(lengths[at] > 0, "A rating is not in the graph");
    longest = std::max(longest, lengths[at]);
  }
  for (; longest > 1; longest -= longest / 2) {
    for (int at = 0; at < Count; ++at) {
      const int64_t half = lengths[at] / 2;
      entries[at] += half & -int64_t{indices[entries[at] + half] <= columns[at]};
      lengths[at] -= half;
    }
  }
}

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
        const int64_t level = level_of(bounds, value);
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

int64_t read_batch(ThreadPool& pool, const Csr& matrix, int64_t steps, int64_t step, uint32_t seed,
                   const Cells& batch) {
  const int64_t runs = divide_up(matrix.entries(), steps);
  require(
      std::ssize(batch.rows) == runs && std::ssize(batch.columns) == runs && std::ssize(batch.values) == runs,
      "A batch needs a place for each run of entries");
  const CsrView view = matrix.view();
  const auto entry_of = [&](int64_t run) {
    return run * steps + (random_word(seed, static_cast<uint32_t>(run)) + step) % steps;
  };
  const int64_t count = runs > 0 && entry_of(runs - 1) >= view.entries ? runs - 1 : runs;
  pool.for_ranges(count, kLookupGrain, [&](int64_t begin, int64_t end, int) {
    int32_t row = view.row_of(entry_of(begin));
    for (int64_t run = begin; run < end; ++run) {
      const int64_t entry = entry_of(run);
      while (entry >= view.offsets[row + 1]) ++row;
      batch.rows[run] = row;
      batch.columns[run] = view.indices[entry];
      batch.values[run] = view.values ? view.values[entry] : 1;
    }
  });
  return count;
}

void leave_out(ThreadPool& pool, const Csr& lists, int32_t users, std::span<const float> bounds,
               GraphSides sides, const Cells& ratings, std::span<int32_t> degrees, std::span<int32_t> counts,
               std::span<double> entries) {
  const int64_t count = std::ssize(ratings.rows), levels = std::ssize(bounds) + 1, nodes = lists.columns;
  const int64_t first_node = sides.users ? 0 : users, listed = (sides.items ? nodes : users) - first_node;
  require(std::ssize(ratings.columns) == count && std::ssize(ratings.values) == count &&
              std::ssize(entries) == count * (sides.users + sides.items) && std::ssize(degrees) == nodes &&
              std::ssize(counts) == nodes * levels && users <= nodes && lists.rows == listed * levels,
          "The ratings and the counts do not fit the graph");
  // The user's node and the item's.
  const auto ends_of = [&](int64_t at) {
    const int64_t user = ratings.rows[at], item = int64_t{users} + ratings.columns[at];
    require(user >= 0 && user < users && item >= users && item < nodes, "A rating is out of range");
    return std::array{user, item};
  };
  const auto take_off = [&](int side) {
    for (int64_t at = 0; at < count; ++at) {
      const int64_t node = ends_of(at)[side];
      --degrees[node], --counts[node * levels + level_of(bounds, ratings.values[at])];
    }
  };
  const auto look_up = [&](int side, int64_t begin, int64_t end, double* found) {
    constexpr int kAtOnce = 16;
    for (int64_t first = begin; first < end; first += kAtOnce) {
      int64_t rows[kAtOnce], places[kAtOnce];
      int32_t columns[kAtOnce];
      for (int turn = 0; turn < kAtOnce; ++turn) {
        const int64_t at = std::min(first + turn, end - 1);
        const auto ends = ends_of(at);
        rows[turn] = (ends[side] - first_node) * levels + level_of(bounds, ratings.values[at]);
        columns[turn] = static_cast<int32_t>(ends[1 - side]);
      }
      find_entries(lists, rows, columns, places);
      for (int turn = 0; turn < std::min<int64_t>(kAtOnce, end - first); ++turn) {
        require(lists.indices[places[turn]] == columns[turn], "A rating is not in the graph");
        found[first + turn] = static_cast<double>(places[turn]);
      }
    }
  };
  // The first two tasks count, one for each side, while the others search.
  pool.for_ranges(2 + divide_up(count, kRowGrain), 1, [&](int64_t task, int64_t, int) {
    if (task < 2) return take_off(static_cast<int>(task));
    const int64_t begin = (task - 2) * kRowGrain, end = std::min(begin + kRowGrain, count);
    if (sides.users) look_up(0, begin, end, entries.data());
    if (sides.items) look_up(1, begin, end, entries.data() + sides.users * count);
  });
}

void draw_against(ThreadPool& pool, const Csr& matrix, std::span<const int32_t> rows,
                  std::span<const int32_t> columns, std::span<const int32_t> candidates, uint32_t seed,
                  std::span<int32_t> result) {
  // A row that has nearly every column may be left with one of its own.
  constexpr uint32_t kMostDraws = 16;
  if (rows.empty()) return;
  require(columns.size() == rows.size() && !result.empty() && result.size() % rows.size() == 0 &&
              !candidates.empty(),
          "Each cell needs a row, a column and an equal share of the draws");
  const int64_t each = std::ssize(result) / std::ssize(rows);
  const auto count = static_cast<uint32_t>(candidates.size());
  // Marks a row's columns, once for all of its cells that stand together.
  std::vector<Array<int32_t>> owners(pool.size());
  pool.for_ranges(std::ssize(rows), kRowGrain, [&](int64_t begin, int64_t end, int thread) {
    if (!owners[thread]) owners[thread] = host_array<int32_t>(matrix.columns);
    const Array<int32_t>& owner = owners[thread];
    std::vector<int64_t> open((end - begin) * each);
    for (int64_t cell = begin; cell < end;) {
      const int32_t row = rows[cell];
      require(row >= 0 && row < matrix.rows, "A row is out of range");
      for (int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
        owner[matrix.indices[entry]] = row + 1;
      int64_t left = 0;
      for (; cell < end && rows[cell] == row; ++cell) {
        result[cell * each] = columns[cell];
        for (int64_t at = cell * each + 1; at < (cell + 1) * each; ++at) open[left++] = at;
      }
      // Round by round, with no branch on a draw, so that many are under way at once.
      for (uint32_t draw = 0; draw < kMostDraws && left > 0; ++draw) {
        const uint32_t draw_seed = random_word(seed, draw);
        for (const int64_t at : std::span(open).first(std::exchange(left, 0))) {
          const int32_t drawn = result[at] =
              candidates[random_word(draw_seed, static_cast<uint32_t>(at)) % count];
          require(drawn >= 0 && drawn < matrix.columns, "A candidate is out of range");
          open[left] = at;
          left += owner[drawn] == row + 1;
        }
      }
    }
  });
}

}  // namespace weft

#include "core/views/error_groups.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <vector>

#include "core/thread_pool.h"

namespace weft {
namespace {

constexpr int64_t kBlock = 1 << 15;
using Group = std::array<double, kGroupFields>;

void join(double* group, const Group& more) {
  if (more[0] == 0) return;
  group[1] = group[0] == 0 ? more[1] : std::min(group[1], more[1]);
  group[2] = group[0] == 0 ? more[2] : std::max(group[2], more[2]);
  for (const int sum : {0, 3, 4, 5}) group[sum] += more[sum];
}

}  // namespace

int64_t add_error_groups(ThreadPool& pool, const ErrorPage& page, std::span<double> table) {
  const CsrView ratings = page.ratings.view();
  const int64_t count = std::ssize(page.predicted);
  require(ratings.values && page.first + count <= ratings.entries && std::ssize(page.edges) < kGroups &&
              std::ssize(table) == kGroupings * kGroups * kGroupFields,
          "The predictions and the groups do not fit the ratings");
  const auto count_of = [](const Array<const int32_t>& counts, int32_t id) {
    return static_cast<uint32_t>(id < counts.size() ? std::max(counts[id], 0) : 0);
  };
  // Kept for each block, so that the sums are the same on any number of threads.
  std::vector<std::array<Group, kGroupings * kGroups>> blocks(divide_up(count, kBlock));
  std::atomic<int64_t> cold_rows = 0;
  pool.for_ranges(count, kBlock, [&](int64_t begin, int64_t end, int) {
    auto& groups = blocks[begin / kBlock];
    int64_t cold = 0;
    int32_t user = ratings.row_of(page.first + begin);
    for (int64_t at = begin, entry = page.first + begin; at < end; ++at, ++entry) {
      while (entry >= ratings.offsets[user + 1]) ++user;
      const double rating = ratings.values[entry], error = page.predicted[at] - rating;
      const uint32_t of_user = count_of(page.user_counts, user),
                     of_item = count_of(page.item_counts, ratings.indices[entry]);
      const auto add = [&](int grouping, int64_t group, double value) {
        join(groups[grouping * kGroups + group].data(),
             {1, value, value, error * error, std::abs(error), error});
      };
      add(0, std::count_if(page.edges.begin(), page.edges.end(), [&](double edge) { return rating >= edge; }),
          rating);
      add(1, std::bit_width(of_user), of_user);
      add(2, std::bit_width(of_item), of_item);
      cold += of_user == 0 || of_item == 0;
    }
    cold_rows += cold;
  });
  for (const auto& groups : blocks) {
    for (size_t at = 0; at < groups.size(); ++at) join(&table[at * kGroupFields], groups[at]);
  }
  return cold_rows;
}

void add_user_errors(ThreadPool& pool, const Csr& matrix, int64_t first, std::span<const float> predicted,
                     std::span<double> squared, std::span<double> absolute) {
  const CsrView ratings = matrix.view();
  const int64_t last = first + std::ssize(predicted);
  require(ratings.values && last <= ratings.entries && std::ssize(squared) == matrix.rows &&
              std::ssize(absolute) == matrix.rows,
          "The predictions and the sums do not fit the ratings");
  if (predicted.empty()) return;
  const int32_t first_user = ratings.row_of(first);
  pool.for_ranges(ratings.row_of(last - 1) + 1 - first_user, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t user = first_user + begin; user < first_user + end; ++user) {
      double squares = 0, sizes = 0;
      for (int64_t entry = std::max(ratings.offsets[user], first);
           entry < std::min(ratings.offsets[user + 1], last); ++entry) {
        const double error = double{predicted[entry - first]} - ratings.values[entry];
        squares += error * error;
        sizes += std::abs(error);
      }
      squared[user] += squares;
      absolute[user] += sizes;
    }
  });
}

}  // namespace weft

// Where a model's errors lie: by rating, and by how many training ratings the user or the item had.
#pragma once

#include <cstdint>
#include <span>

#include "core/csr.h"

namespace weft {

inline constexpr int kGroupings = 3, kGroups = 32, kGroupFields = 6;

struct ErrorPage {
  const Csr& ratings;
  // The entry that the first prediction is for.
  int64_t first;
  std::span<const float> predicted;
  // An id past the end has no training ratings.
  Array<const int32_t> user_counts, item_counts;
  // A rating's group is the number of these that it reaches. A count's group is its number of bits.
  std::span<const double> edges;
};

// Adds to `table`, which has for each grouping and group: its rows, the least and the greatest value that put
// a row there, and the sums of the squared, absolute and signed errors. Returns the rows with a count of 0.
int64_t add_error_groups(ThreadPool& pool, const ErrorPage& page, std::span<double> table);

// Adds each user's squared and absolute errors among the predictions for the entries from `first`.
void add_user_errors(ThreadPool& pool, const Csr& ratings, int64_t first, std::span<const float> predicted,
                     std::span<double> squared, std::span<double> absolute);

}  // namespace weft

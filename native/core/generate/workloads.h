// Seeded benchmark data. The result depends on the seed and the sizes alone.
#pragma once

#include <cstdint>

#include "core/views/group_rows.h"

namespace weft {

struct RatingsShape {
  int32_t users;
  int32_t items;
  int64_t ratings;
};

// Distinct pairs with log-normal activity, rated 1 to 5 by a noisy rank-16 model.
PairList netflix_shaped(ThreadPool& pool, RatingsShape shape, uint64_t seed);

// Distinct pairs whose users and items follow power laws, with small counts as values.
PairList power_law(ThreadPool& pool, RatingsShape shape, uint64_t seed);

// 16 × 2^scale R-MAT draws over shuffled ids, repeats and self-loops included.
PairList rmat(ThreadPool& pool, int scale, uint64_t seed);

// As many vertices and draws, with every pair as likely as any other.
PairList uniform_graph(ThreadPool& pool, int scale, uint64_t seed);

// The same again, in groups of 256 vertices over shuffled ids. Seven draws in ten stay within a group.
PairList planted_graph(ThreadPool& pool, int scale, uint64_t seed);

}  // namespace weft

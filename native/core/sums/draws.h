// Sequential importance sampling of a pattern's embeddings. A draw takes the pattern's vertices in order, and
// picks each among all the vertices that fit those before it, with odds that depend on its class of degree.
// Its weight is the inverse of its probability, or 0 at a dead end, so the mean weight is the number of
// embeddings whatever the odds are. Odds that follow the weight still to come make it vary least.
#pragma once

#include <span>
#include <vector>

#include "core/csr.h"

namespace weft::sums {

inline constexpr int kDegreeClasses = 96, kMostDrawnLevels = 32;

struct DrawnLink {
  // The vertex of `level` is, or if `absent` is not, in this row of the vertex of `earlier`.
  int32_t level, earlier, relation, absent;
};

struct Draws {
  const Csr& graph;
  std::span<const int32_t> degrees;
  // The low and high of each level's vertices.
  std::span<const int32_t> ranges;
  // Each level but the first has a link that is not absent.
  std::span<const DrawnLink> links;
  // By level and class, all above 0.
  std::span<const double> odds;
  uint64_t seed;
  int64_t first, count;
};

struct DrawSums {
  double weights = 0, squares = 0;
  // Entries read, which stand for the time taken.
  double work = 0;
  // By level and class: how often it was picked, and the squares of the weight that came after.
  std::vector<double> picks, later_squares;
};

// The sums do not depend on the number of threads.
DrawSums draw_embeddings(ThreadPool& pool, const Draws& draws);

}  // namespace weft::sums

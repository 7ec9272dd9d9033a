#include "core/views/ratings_profile.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "core/random.h"
#include "core/thread_pool.h"

namespace weft {
namespace {

constexpr int64_t kBlock = 1 << 18;

Array<int32_t> count_columns(ThreadPool& pool, const Csr& matrix) {
  std::vector<Array<int32_t>> tallies(pool.size());
  pool.for_ranges(matrix.entries(), std::max<int64_t>(kBlock, matrix.columns),
                  [&](int64_t begin, int64_t end, int thread) {
                    if (!tallies[thread]) tallies[thread] = host_array<int32_t>(matrix.columns);
                    int32_t* tally = tallies[thread].data();
                    for (int64_t at = begin; at < end; ++at) ++tally[matrix.indices[at]];
                  });
  const Array<int32_t> counts = host_array<int32_t>(matrix.columns);
  for (const Array<int32_t>& tally : tallies) {
    for (int64_t column = 0; column < tally.size(); ++column) counts[column] += tally[column];
  }
  return counts;
}

}  // namespace

RatingsProfile profile_ratings(ThreadPool& pool, const Csr& matrix) {
  RatingsProfile profile{host_array<int32_t>(matrix.rows), count_columns(pool, matrix)};
  for (int32_t row = 0; row < matrix.rows; ++row)
    profile.row_counts[row] = static_cast<int32_t>(matrix.length(row));
  if (matrix.values.size() == 0) return profile;

  struct Part {
    double sum, squares;
    float least, most;
  };
  const Array<Part> parts = host_array<Part>(divide_up(matrix.entries(), kBlock));
  pool.for_ranges(matrix.entries(), kBlock, [&](int64_t begin, int64_t end, int) {
    Part part{0, 0, matrix.values[begin], matrix.values[begin]};
    for (int64_t at = begin; at < end; ++at) {
      const float value = matrix.values[at];
      part = {part.sum + value, part.squares + double{value} * value, std::min(part.least, value),
              std::max(part.most, value)};
    }
    parts[begin / kBlock] = part;
  });
  profile.least = profile.most = matrix.values[0];
  for (const Part& part : parts) {
    profile.sum += part.sum;
    profile.squares += part.squares;
    profile.least = std::min(profile.least, part.least);
    profile.most = std::max(profile.most, part.most);
  }
  return profile;
}

Csr confidence_weights(ThreadPool& pool, const Csr& matrix, double alpha, bool logarithmic) {
  const Array<float> weights = host_array<float>(matrix.entries());
  pool.for_ranges(matrix.entries(), kBlock, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      const float value = matrix.values ? matrix.values[at] : 1;
      weights[at] = static_cast<float>(alpha * (logarithmic ? std::log1p(value) : value));
    }
  });
  return host_csr(matrix.columns, matrix.offsets, matrix.indices, weights);
}

double leading_strength(ThreadPool& pool, const Csr& weights, const Array<const int32_t>& column_counts) {
  require(weights.values.size() > 0, "The matrix needs values");
  constexpr int64_t kRows = 1024;
  const Array<double> squares = host_array<double>(divide_up<int64_t>(weights.rows, kRows));
  pool.for_ranges(weights.rows, kRows, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      double sum = 0;
      for (int64_t at = weights.offsets[row]; at < weights.offsets[row + 1]; ++at)
        sum += (1.0 + weights.values[at]) * column_counts[weights.indices[at]];
      squares[row / kRows] += sum * sum;
    }
  });
  return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) /
                   std::inner_product(column_counts.begin(), column_counts.end(), column_counts.begin(), 0.0,
                                      std::plus<>(), std::multiplies<double>()));
}

Array<float> random_factors(ThreadPool& pool, const Array<const int32_t>& counts, int factors, float scale,
                            uint64_t seed) {
  const Array<float> table = host_array<float>(counts.size() * factors);
  pool.for_ranges(counts.size(), 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      RandomStream random(seed, row);
      for (int at = 0; counts[row] > 0 && at < factors; ++at)
        table[row * factors + at] = scale * unit_float(random.bits());
    }
  });
  return table;
}

}  // namespace weft

#pragma once

#include <cstdint>

#include "core/csr.h"

namespace weft {

struct RatingsProfile {
  // Entries in each row and in each column.
  Array<int32_t> row_counts, column_counts;
  double sum = 0, squares = 0;
  float least = 0, most = 0;
};

RatingsProfile profile_ratings(ThreadPool& pool, const Csr& matrix);

// The same structure with each value v (1 if there are none) replaced by alpha·v, or by alpha·ln(1 + v).
Csr confidence_weights(ThreadPool& pool, const Csr& matrix, double alpha, bool logarithmic);

// A lower bound on the largest singular value of the matrix of 1 + weight: how far that stretches the vector
// of the columns' counts, which lies close to the leading singular vector.
double leading_strength(ThreadPool& pool, const Csr& weights, const Array<const int32_t>& column_counts);

// Uniform in [0, scale), and 0 in the rows whose count is 0.
Array<float> random_factors(ThreadPool& pool, const Array<const int32_t>& counts, int factors, float scale,
                            uint64_t seed);

}  // namespace weft

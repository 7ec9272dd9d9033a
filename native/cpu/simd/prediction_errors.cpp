#include "cpu/simd/als_kernels.h"
#include "cpu/simd/dense.h"

namespace weft::cpu {

template <Isa isa>
ErrorSums sum_errors(const PredictionErrors& request, int64_t begin, int64_t end) {
  constexpr int kPrefetchDistance = 8;
  const CsrView& matrix = request.matrix;
  const int factors = request.model.factors, whole = factors / kLanes * kLanes;
  ErrorSums sums;
  int32_t row = matrix.row_of(begin);
  for (int64_t entry = begin; entry < end; ++entry) {
    while (matrix.offsets[row + 1] <= entry) ++row;
    const int64_t ahead = entry + kPrefetchDistance < end ? request.item(entry + kPrefetchDistance) : -1;
    for (int at = 0; ahead >= 0 && at < factors; at += 16)
      prefetch(request.model.items.factors + ahead * factors + at);

    const int32_t user = request.user(row), item = request.item(entry);
    float product = 0;
    if (user >= 0 && item >= 0) {
      const float* x = request.model.users.factors + int64_t{user} * factors;
      const float* y = request.model.items.factors + int64_t{item} * factors;
      product = dot(x, y, whole);
      for (int at = whole; at < factors; ++at) product += x[at] * y[at];
    }
    request.score(entry, user, item, product, sums);
  }
  return sums;
}

template ErrorSums sum_errors<kCompiledIsa>(const PredictionErrors&, int64_t, int64_t);

}  // namespace weft::cpu

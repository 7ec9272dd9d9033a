#include "cpu/simd/tensor_kernels.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

constexpr int kPrefetchDistance = 6;

template <bool distance>
float score(const float* x, const float* y, int64_t width) {
  Floats sums = splat(0);
  int64_t at = 0;
  for (; at + kLanes <= width; at += kLanes) {
    const Floats a = load(x + at), b = load(y + at), gap = multiply_add(splat(-1), b, a);
    sums = distance ? multiply_add(gap, gap, sums) : multiply_add(a, b, sums);
  }
  float sum = at > 0 ? sum_lanes(sums) : 0;
  for (; at < width; ++at) sum += distance ? (x[at] - y[at]) * (x[at] - y[at]) : x[at] * y[at];
  return sum;
}

template <bool distance>
void score_piece(const EdgeScore& request, int64_t problem, const Piece& piece) {
  const CsrView& matrix = request.pieces.matrix;
  const int64_t width = request.width;
  const float* x = request.row_table + (problem * matrix.rows + piece.row) * width;
  const float* table = request.column_table + problem * matrix.columns * width;
  for (int64_t entry = piece.begin; entry < piece.begin + piece.length; ++entry) {
    for (int64_t at = 0; entry + kPrefetchDistance < matrix.entries && at < width; at += 16)
      prefetch(table + matrix.indices[entry + kPrefetchDistance] * width + at);
    request.result.put(problem * matrix.entries + entry,
                       request.scale * score<distance>(x, table + matrix.indices[entry] * width, width));
  }
}

}  // namespace

template <Isa isa>
void score_range(const EdgeScore& request, int64_t begin, int64_t end) {
  for (int64_t problem = 0; problem < request.batch; ++problem) {
    for (int64_t at = begin; at < end; ++at) {
      const Piece piece = request.pieces[at];
      if (piece.row >= 0)
        (request.distance ? score_piece<true> : score_piece<false>)(request, problem, piece);
    }
  }
}

template void score_range<kCompiledIsa>(const EdgeScore&, int64_t, int64_t);

}  // namespace weft::cpu

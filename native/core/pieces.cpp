// The cuts are ordered by how far along their row they lie. Columns usually ascend, so the cuts that run at
// one time read the same band of a dense table, and that band stays in the cache.
#include "core/pieces.h"

#include <cmath>

namespace weft {
namespace {

constexpr int kBands = 1024;

// A huge row has as many cuts as each has entries, which keeps both of its sums short.
int64_t cut_count(int64_t length) {
  const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(length)));
  return length > kShortRow ? divide_up(length, std::max<int64_t>(kShortRow, root)) : 0;
}

int64_t band_of(int64_t cut, int64_t cuts) { return (2 * cut + 1) * kBands / (2 * cuts); }

Pieces cut_long_rows(Context& context, const Csr& matrix) {
  int64_t long_count = 0;
  const Array<int64_t> bands = host_array<int64_t>(kBands + 1);
  for (int32_t row = 0; row < matrix.rows; ++row) {
    if (matrix.length(row) <= kShortRow) continue;
    ++long_count;
    for (int64_t cut = 0, cuts = cut_count(matrix.length(row)); cut < cuts; ++cut)
      ++bands[band_of(cut, cuts)];
  }
  if (long_count == 0) return {};

  const Array<Piece> pieces = host_array<Piece>(counts_to_offsets(bands));
  const Array<LongRow> long_rows = host_array<LongRow>(long_count);
  for (int32_t row = 0, slot = 0, listed = 0; row < matrix.rows; ++row) {
    const int64_t length = matrix.length(row);
    if (length <= kShortRow) continue;
    const int64_t cuts = cut_count(length);
    long_rows[listed++] = {row, slot, static_cast<int32_t>(cuts)};
    for (int64_t cut = 0; cut < cuts; ++cut) {
      const int64_t begin = cut * length / cuts, end = (cut + 1) * length / cuts;
      pieces[bands[band_of(cut, cuts)]++] = {matrix.host_offsets[row] + begin,
                                             static_cast<int32_t>(end - begin), row, slot++};
    }
  }
  return {context.share<Piece>(pieces), context.share<LongRow>(long_rows)};
}

}  // namespace

const Pieces& Pieces::of(Context& context, const Csr& matrix) {
  return matrix.derived<Pieces>([&] { return cut_long_rows(context, matrix); });
}

}  // namespace weft

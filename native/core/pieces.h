// Work balanced by entries: a short row is one piece, and a long row is cut into many.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/context.h"
#include "core/csr.h"

namespace weft {

inline constexpr int kShortRow = 256;

struct Piece {
  int64_t begin;
  int32_t length;
  // -1 for no work.
  int32_t row;
  // Where a piece of a long row leaves its partial result. -1 for a whole row.
  int32_t slot;
};

struct LongRow {
  int32_t row;
  int32_t first_slot;
  int32_t slots;
};

struct PiecesView {
  CsrView matrix;
  const Piece* cuts;
  int64_t cut_count;

  // The cuts of the long rows, and then every row, of which the long ones are no work.
  WEFT_SHARED int64_t count() const { return cut_count + matrix.rows; }

  WEFT_SHARED Piece operator[](int64_t at) const {
    if (at < cut_count) return cuts[at];
    const int64_t row = at - cut_count, length = row < matrix.rows ? matrix.length(row) : -1;
    if (length < 0 || length > kShortRow) return {0, 0, -1, -1};
    return {matrix.offsets[row], static_cast<int32_t>(length), static_cast<int32_t>(row), -1};
  }

  int64_t mean_length() const { return matrix.entries / std::max<int64_t>(count(), 1) + 1; }
};

struct Pieces {
  Array<const Piece> cuts;
  Array<const LongRow> long_rows;

  // Made once for a matrix, and kept with it.
  static const Pieces& of(Context& context, const Csr& matrix);
};

inline PiecesView pieces_view(Context& context, const Csr& matrix) {
  const Array<const Piece>& cuts = Pieces::of(context, matrix).cuts;
  return {matrix.view(), cuts.data(), cuts.size()};
}

}  // namespace weft

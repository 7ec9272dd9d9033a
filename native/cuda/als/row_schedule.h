#pragma once

#include <algorithm>
#include <cstdint>

#include "core/csr.h"
#include "cuda/context.h"

namespace weft::cuda {

// Longer rows are cut, so that a hub occupies many blocks and float32 sums stay short.
inline constexpr int kLongestPiece = 8192;

// A row, or one piece of a long one. A row's pieces follow each other.
struct RowPiece {
  int64_t first_entry;
  int32_t row;
  int32_t length;
  int32_t index, count;
};

struct PieceRange {
  const RowPiece* pieces;
  int64_t count;
  // How many of them, at the front, belong to rows that were cut.
  int64_t cut;
};

// The rows of a range, longest first, so that a launch ends on short ones and no block finishes late.
class RowSchedule {
 public:
  RowSchedule(Context& context, const Csr& matrix, int32_t begin, int32_t end);

  // Calls `launch` on whole rows that cost about `budget` in all, where a row costs its entries plus
  // `row_cost`. Waits between launches, to notice a cancel.
  template <class Launch>
  void for_each_launch(Context& context, int64_t budget, int64_t row_cost, Launch&& launch) const {
    for (int64_t first = 0, end; first < pieces_.size(); first = end) {
      if (first > 0) context.synchronize();
      context.throw_if_cancelled();
      end = end_of_launch(first, budget, row_cost);
      launch(PieceRange{on_device_.data() + first, end - first,
                        std::clamp<int64_t>(cut_ - first, 0, end - first)});
    }
  }

 private:
  int64_t end_of_launch(int64_t first, int64_t budget, int64_t row_cost) const;

  Array<RowPiece> pieces_, on_device_;
  Array<int64_t> entries_before_;
  int64_t cut_ = 0;
};

}  // namespace weft::cuda

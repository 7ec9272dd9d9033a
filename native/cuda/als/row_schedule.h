#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>

#include "core/csr.h"
#include "cuda/context.h"

namespace weft::cuda {

// Longer rows are cut, so that a hub occupies many blocks and float32 sums stay short.
inline constexpr int kLongestPiece = 8192;

// Up to this length, a row's solve costs as much as its sums.
inline constexpr int kLongestShortRow = 1024;

// A row, or one piece of a long one. A row's pieces follow each other.
struct RowPiece {
  int64_t first_entry;
  int32_t row;
  int32_t length;
  int32_t index, count;
};

struct PieceRange {
  const RowPiece *pieces, *on_host;
  int64_t count;
  // How many of them, at the front, belong to rows that were cut.
  int64_t cut;
  // An order for those in which pieces that read the same band of the fixed side run together, and share the
  // cache.
  const int32_t* order;
  // How many, with those, are not short rows.
  int64_t long_count;

  // How many, at the front, are longer than a multiple of 16.
  int64_t longer_than(int length) const {
    return std::partition_point(on_host, on_host + count,
                                [&](const RowPiece& piece) { return piece.length > length; }) -
           on_host;
  }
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
      const int64_t cut = std::clamp<int64_t>(cut_ - first, 0, end - first);
      launch(PieceRange{on_device_.data() + first, pieces_.data() + first, end - first, cut,
                        order_by_band(context, first, cut),
                        std::clamp<int64_t>(long_ - first, 0, end - first)});
    }
  }

 private:
  int64_t end_of_launch(int64_t first, int64_t budget, int64_t row_cost) const;
  const int32_t* order_by_band(Context& context, int64_t first, int64_t count) const;

  Array<RowPiece> pieces_, on_device_;
  Array<int64_t> entries_before_;
  int64_t cut_ = 0, long_ = 0;
  // By first piece and count. Copies of a schedule share them.
  using Orders = std::map<std::pair<int64_t, int64_t>, Array<int32_t>>;
  std::shared_ptr<Orders> orders_ = std::make_shared<Orders>();
};

}  // namespace weft::cuda

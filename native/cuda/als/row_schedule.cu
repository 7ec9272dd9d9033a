#include <numeric>

#include "core/views/stable_scatter.h"
#include "cuda/als/row_schedule.h"

namespace weft::cuda {

RowSchedule::RowSchedule(Context& context, const Csr& matrix, int32_t begin, int32_t end) {
  constexpr int kLengthStep = 16, kBuckets = kLongestPiece / kLengthStep + 2;
  const int64_t entries = matrix.host_offsets[end] - matrix.host_offsets[begin];
  pieces_ = host_array<RowPiece>(end - begin + entries / kLongestPiece);
  const Array<int64_t> buckets = stable_scatter(
      context.pool(), end - begin, kBuckets,
      [&](int64_t first, int64_t last, auto&& emit) {
        for (auto row = static_cast<int32_t>(begin + first); row < begin + last; ++row) {
          const int64_t length = matrix.length(row);
          const auto count =
              static_cast<int32_t>(std::max<int64_t>(divide_up<int64_t>(length, kLongestPiece), 1));
          const int bucket = count > 1 ? 0 : kBuckets - 1 - divide_up(static_cast<int>(length), kLengthStep);
          for (int32_t index = 0; index < count; ++index) {
            const int64_t from = length * index / count, to = length * (index + 1) / count;
            emit(bucket, RowPiece{matrix.host_offsets[row] + from, row, static_cast<int32_t>(to - from),
                                  index, count});
          }
        }
      },
      [&](int64_t position, const RowPiece& piece) { pieces_[position] = piece; });
  cut_ = buckets[1];
  long_ = buckets[kBuckets - 1 - kLongestShortRow / kLengthStep];
  std::stable_sort(pieces_.data(), pieces_.data() + cut_,
                   [](const RowPiece& a, const RowPiece& b) { return a.count > b.count; });
  pieces_ = pieces_.first(buckets[kBuckets]);
  on_device_ = context.upload(pieces_.data(), pieces_.size());
  entries_before_ = host_array<int64_t>(pieces_.size() + 1);
  for (int64_t at = 0; at < pieces_.size(); ++at) entries_before_[at] = pieces_[at].length;
  counts_to_offsets(entries_before_);
}

int64_t RowSchedule::end_of_launch(int64_t first, int64_t budget, int64_t row_cost) const {
  int64_t low = first + 1, high = pieces_.size();
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (entries_before_[middle] - entries_before_[first] + (middle - first) * row_cost < budget)
      low = middle + 1;
    else
      high = middle;
  }
  while (low < pieces_.size() && pieces_[low].index > 0) ++low;
  return low;
}

const int32_t* RowSchedule::order_by_band(Context& context, int64_t first, int64_t count) const {
  if (count == 0) return nullptr;
  Array<int32_t>& kept = (*orders_)[{first, count}];
  if (kept) return kept.data();
  const Array<int32_t> order = host_array<int32_t>(count);
  std::iota(order.begin(), order.end(), 0);
  const auto band = [&](int32_t at) {
    return (pieces_[first + at].index + 0.5f) / pieces_[first + at].count;
  };
  std::stable_sort(order.begin(), order.end(), [&](int32_t a, int32_t b) { return band(a) < band(b); });
  return (kept = context.upload(order.data(), count)).data();
}

}  // namespace weft::cuda

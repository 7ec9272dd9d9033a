#include "core/search/backlog.h"

#include <algorithm>
#include <numeric>

namespace weft::search {

double Backlog::share() const {
  double sum = 0;
  for (int64_t at = 0; at < size(); ++at) sum += task(at).share;
  return sum;
}

std::span<int32_t> Backlog::exchange(int64_t taken, int64_t spilled) {
  words_.erase(words_.begin(), words_.begin() + taken * stride_);
  words_.resize(words_.size() + spilled * stride_);
  return std::span(words_).last(spilled * stride_);
}

void Backlog::arrange(int64_t wanted, int32_t leaf_grain) {
  const int64_t count = size();
  const double total = share();
  const auto pieces_of = [&](const Task& whole) -> int64_t {
    if (count >= wanted) return 1;
    const int64_t most = divide_up<int64_t>(whole.positions.end - whole.positions.begin,
                                            whole.depth == levels_ - 1 ? leaf_grain : 1);
    // Shares are guesses, so half of the pieces are dealt out evenly.
    const double part = (total > 0 ? whole.share / total : 0) + 1.0 / static_cast<double>(count);
    return std::min(most, 1 + static_cast<int64_t>(part * static_cast<double>(wanted) / 2));
  };

  int64_t next[kMaxLevels + 1] = {};
  for (int64_t at = 0; at < count; ++at) next[levels_ - task(at).depth] += pieces_of(task(at));
  std::partial_sum(next, next + levels_ + 1, next);
  spare_.resize(next[levels_] * stride_);
  for (int64_t at = 0; at < count; ++at) {
    const Task& whole = task(at);
    const int64_t pieces = pieces_of(whole), length = whole.positions.end - whole.positions.begin;
    const auto edge = [&](int64_t piece) {
      return static_cast<int32_t>(whole.positions.begin + length * piece / pieces);
    };
    for (int64_t piece = 0; piece < pieces; ++piece) {
      Task& part = *reinterpret_cast<Task*>(&spare_[next[levels_ - 1 - whole.depth]++ * stride_]);
      part = {whole.depth, {edge(piece), edge(piece + 1)}, whole.share / static_cast<float>(pieces)};
      std::copy_n(whole.prefix(), whole.depth, part.prefix());
    }
  }
  words_.swap(spare_);
}

}  // namespace weft::search

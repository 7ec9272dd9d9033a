#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/search/slice.h"

namespace weft::search {

// The tasks that wait for the next slice. The deepest come first, which bounds their number by the workers
// and the levels, whatever the graph.
class Backlog {
 public:
  explicit Backlog(int levels) : levels_(levels), stride_(task_words(levels)) {}

  int64_t size() const { return static_cast<int64_t>(words_.size()) / stride_; }
  std::span<const int32_t> words() const { return words_; }
  double share() const;

  // Drops the first `taken` tasks, and returns room for `spilled` more.
  std::span<int32_t> exchange(int64_t taken, int64_t spilled);
  // Sorts the tasks, and cuts the larger ones until there are about `wanted`. The last level is cut into
  // pieces of at least `leaf_grain` candidates.
  void arrange(int64_t wanted, int32_t leaf_grain);

 private:
  const Task& task(int64_t at) const { return *reinterpret_cast<const Task*>(&words_[at * stride_]); }

  int levels_;
  int64_t stride_;
  std::vector<int32_t> words_, spare_;
};

}  // namespace weft::search

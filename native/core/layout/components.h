// A graph taken apart into its connected components, and their pictures put together again.
#pragma once

#include <span>

#include "core/layout/coarsen.h"
#include "core/ops/settle.h"

namespace weft::layout {

// The largest comes first.
class Components {
 public:
  Components(ThreadPool& pool, const Csr& graph);

  int64_t count() const { return starts_.size() - 1; }
  std::span<const int32_t> members(int64_t component) const {
    return {members_.data() + starts_[component], members_.data() + starts_[component + 1]};
  }
  // Its vertices are numbered as in `members`.
  Level level(ThreadPool& pool, int64_t component) const;

  // `points` has each component's own picture. In `result`, all have about one unit of area for each vertex,
  // and they stand in columns from the largest on the left, in a whole that is wider than it is tall.
  void pack(const Point* points, Point* result) const;

 private:
  const Csr& graph_;
  Array<int32_t> members_, places_;
  Array<int64_t> starts_;
};

}  // namespace weft::layout

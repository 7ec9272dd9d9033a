#pragma once

#include "core/ops/settle.h"

namespace weft {

struct LayoutTask {
  // In host memory, and symmetric. An entry that weighs 0 or less joins nothing.
  const Csr& graph;
  // On the finest level.
  int steps;
  uint32_t seed;
  // An earlier result to stay close to, with NaN for the vertices that it lacked; or null.
  const Point* start;
  Point* result;
  // Settles one large level on the device.
  std::function<void(const Settling&)> settle_large;
  // Told a few times a second how much is done, when `result` holds the picture so far.
  std::function<void(double)> on_progress;
};

void lay_out(ThreadPool& pool, const LayoutTask& task);

}  // namespace weft

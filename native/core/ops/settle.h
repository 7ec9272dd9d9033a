// Moves the vertices of one connected graph towards the balance of the forces in core/layout/forces.h.
#pragma once

#include <functional>

#include "core/context.h"
#include "core/csr.h"

namespace weft {

struct alignas(8) Point {
  float x, y;
};

// Everything is in host memory.
struct Settling {
  // Symmetric, with positive weights or none.
  const Csr& graph;
  Array<const float> masses;
  // Read at the start, and written at the end and before each `on_progress`.
  Array<Point> points;
  int steps;
  // The strength of the push between two unit masses.
  float repulsion;
  // How many of the vertices that will be drawn each of these stands for.
  float members;
  // Asked after each step whether `on_progress` is due, which is then told how many steps are done.
  std::function<bool()> is_due;
  std::function<void(int)> on_progress;
};

void settle(cpu::Context& context, const Settling& task);
void settle(cuda::Context& context, const Settling& task);

}  // namespace weft

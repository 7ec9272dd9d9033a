#pragma once

#include "core/csr.h"

namespace weft::layout {

// A connected, symmetric graph without self-loops. Its rows are in no order.
struct Level {
  Csr graph;
  Array<const float> masses;
  // Each vertex's cluster, which is a vertex of the next level. Absent on the last.
  Array<const int32_t> parents;
};

// Sets the parents of `fine`, and returns the graph of its clusters, which has at most about half as many
// vertices.
Level coarsen(ThreadPool& pool, Level& fine, uint32_t seed);

}  // namespace weft::layout

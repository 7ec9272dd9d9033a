#pragma once

#include <cstdint>

#include "core/csr.h"

namespace weft {

// The neighbours that a vertex needs: `below` for the vertices under `split`, and `above` for the others.
struct LeastDegree {
  int32_t split = 0, below = 0, above = 0;
};

// Marks with 1 the largest set of vertices in which each has the neighbours that it needs.
Array<uint8_t> peel(ThreadPool& pool, const Csr& adjacency, const LeastDegree& least);

}  // namespace weft

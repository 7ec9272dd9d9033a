#pragma once

#include <cstdint>

#include "core/csr.h"
#include "cpu/isa.h"

namespace weft::cpu {

inline constexpr int kPathLanes = 16;

// A number for each source of a batch.
struct alignas(64) PathLine {
  double lanes[kPathLanes];
};

// A vertex, and the sources of the batch that are at the level's distance from it.
struct Visit {
  int32_t vertex;
  uint32_t lanes;
};

// For each visit, the sum of its neighbours' lines.
template <Isa isa>
void sum_neighbours(CsrView graph, const Visit* visits, int64_t count, const PathLine* table, PathLine* sums);

}  // namespace weft::cpu

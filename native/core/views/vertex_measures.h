// Each takes a square matrix, and fills `result` with a value for each vertex.
#pragma once

#include <cstdint>
#include <span>

#include "core/csr.h"

namespace weft {

// Names each vertex's component by its lowest vertex. Direction is ignored, and an entry of 0 joins nothing.
void connected_components(ThreadPool& pool, const Csr& graph, std::span<int32_t> result);

// Names each vertex's strongly connected component by its lowest vertex.
void strong_components(ThreadPool& pool, const Csr& graph, std::span<int32_t> result);

// The largest k for which the vertex is in a subgraph whose degrees are all k or more. The graph is simple.
void core_numbers(ThreadPool& pool, const Csr& graph, std::span<int32_t> result);

}  // namespace weft

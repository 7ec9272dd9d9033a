#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/paths/single_search.h"

namespace weft::paths {

struct Routes {
  // Of all the shortest paths. 0 when there is none.
  PathCount count;
  // The first few of them, one after the other. Very long ones are fewer.
  std::vector<int32_t> vertices;
};

// The shortest paths from one vertex to another. For every vertex, it also gives the distance from the first,
// or NaN, and the share of those paths that pass through it.
Routes routes_between(ThreadPool& pool, const Network& network, int32_t from, int32_t to, int32_t most,
                      std::span<double> distances, std::span<double> shares);

// Every vertex, in an order in which those that stand together are close in the graph: breadth first.
// Returns the mean level at which it met an arc.
double nearby_order(ThreadPool& pool, const Csr& graph, std::span<int32_t> order);

}  // namespace weft::paths

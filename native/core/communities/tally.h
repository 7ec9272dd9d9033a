// How a partition divides a graph's edges. electron/analyses/graph/structure-views.ts names the results.
#pragma once

#include <span>

#include "core/csr.h"

namespace weft::communities {

struct GroupTally {
  std::span<const int32_t> groups;
  std::span<int32_t> inner_edges;
  std::span<double> inner_weights, weights;
  // Between the first `tied` groups.
  int32_t tied;
  std::span<double> tie_edges, tie_weights;
};

void tally_groups(ThreadPool& pool, const Csr& graph, const GroupTally& tally);

}  // namespace weft::communities

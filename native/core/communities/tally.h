// What is reported of a partition. electron/analyses/graph/structure-views.ts names the results.
#pragma once

#include <span>

#include "core/csr.h"

namespace weft::communities {

// Each vertex names a member of its group, and is given its group's number in place of that. Groups are
// numbered from 0, the largest first, and equals in order of their names. Returns their sizes.
Array<int32_t> number_groups(ThreadPool& pool, std::span<int32_t> groups);

struct GroupTally {
  std::span<const int32_t> groups;
  // For each group.
  std::span<double> inner_ends, inner_weights, volumes;
  // `leaders_each` for each of the first groups. A place that a small group cannot fill keeps its −1.
  int32_t leaders_each;
  std::span<int32_t> leaders;
  // Between the first `tied` groups.
  int32_t tied;
  std::span<double> tie_edges, tie_weights;
};

void tally_groups(ThreadPool& pool, const Csr& graph, const GroupTally& tally);

}  // namespace weft::communities

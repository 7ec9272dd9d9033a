// The counting operations on a TeamGraph. The devices take ranges of roots from one queue, heaviest first,
// and run the usual kernels on each. A task's own `graph` is the first device's.
#pragma once

#include <span>

#include "core/ops/cliques.h"
#include "core/ops/cycle_sums.h"
#include "core/ops/local_sums.h"
#include "core/ops/pair_sums.h"
#include "core/ops/triangles.h"
#include "core/scale/team_graph.h"

namespace weft::scale {

struct TeamJob {
  Team& team;
  const TeamGraph& graph;
  // Holds the triangles of each entry, if the task reads them.
  const TeamArrays& arrays;
  // Whether those, read or written, lie in host memory.
  bool pinned_triangles;
};

// The triangles of each entry are found by the first device alone.
Wide count_triangles(const TeamJob& job, const CountTriangles& task);
CliqueLeaves tally_cliques(const TeamJob& job, const TallyCliques& task);
// One pass over the rows, by the first device.
LocalSums sum_local(const TeamJob& job, const SumLocal& task);
CycleSums sum_cycles(const TeamJob& job, const SumCycles& task);
// The 4-cycles through each vertex, by the first device, into host memory at the vertex's code.
void count_cycles_at_vertices(const TeamJob& job, std::span<uint64_t> result, const OnProgress& on_progress);
PairSums sum_pairs(const TeamJob& job, const SumPairs& task);

}  // namespace weft::scale

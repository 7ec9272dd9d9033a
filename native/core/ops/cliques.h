// Cliques are counted without being listed, by pivoting (Jain and Seshadhri, 2020). A node of the search has
// `held` vertices that are in all of its cliques, `pivots` that may each be in or out, and a set of
// candidates adjacent to all of those. It picks the candidate with the most neighbours among the others as a
// pivot. Every clique that has a non-neighbour of the pivot is left to a child that holds the first such; all
// the rest can take the pivot or leave it. A leaf, with no candidates, stands for C(pivots, k − held) cliques
// of size k.
//
// When the size limit leaves room for three more vertices or fewer, the candidates' vertices, edges and
// triangles are counted directly, and tallied as leaves that hold one, two and three more.
#pragma once

#include <map>
#include <utility>

#include "core/counting/ranked_graph.h"
#include "core/counting/wide.h"

namespace weft {

// How many leaves there are of each (held, pivots).
using CliqueLeaves = std::map<std::pair<int32_t, int32_t>, Wide>;

struct TallyCliques {
  const RankedGraph& graph;
  // The leaves give the right counts for these sizes only: 3 ≤ least ≤ most, and 4 ≤ most.
  int32_t least;
  int32_t most;
  // Given the leaves found since its last call.
  std::function<void(double fraction, const CliqueLeaves& found)> on_progress;

  // The roots at the head of the schedule that have enough higher neighbours.
  int64_t useful_roots() const { return graph.cliques.heavier_than(int64_t{least - 1} * (least - 1) - 1); }
};

// Returns the leaves that `on_progress` was not given.
CliqueLeaves tally_cliques(cpu::Context& context, const TallyCliques& task);
CliqueLeaves tally_cliques(cuda::Context& context, const TallyCliques& task);

}  // namespace weft

// A ranked graph on every device of a team. A device that has no room for it reads it from pinned host
// memory, of which there is one copy for all, and spends what room it has on the parts that an operation
// reads most.
#pragma once

#include <vector>

#include "core/counting/ranked_graph.h"
#include "core/scale/team.h"
#include "core/views/group_rows.h"

namespace weft::scale {

// A member's graph for the length of one operation.
struct CachedGraph {
  RankedGraph graph;
  std::vector<Memory> held;
};

// As a RankedGraph, it is the first device's.
class TeamGraph : public RankedGraph {
 public:
  TeamGraph(Team& team, const RankedGraph& ranked);
  // Each GPU ranks a dataset's rows for itself. Null unless they all have room for that.
  static std::shared_ptr<TeamGraph> from_edges(Team& team, const PairList& edges,
                                               const OnProgress& on_progress);

  // For cliques of up to `most` vertices, which read higher neighbours alone: as many of the highest
  // vertices' lists as fit.
  CachedGraph with_hot_lists(int member, Context& context, int32_t most) const;
  // For sums that read whole rows: those of the graph's arrays that fit, the smallest and busiest first.
  CachedGraph with_hot_arrays(int member, Context& context) const;

 private:
  explicit TeamGraph(int members) : partners_(members - 1) {}
  RankedGraph& of(int member) { return member == 0 ? *this : partners_[member - 1]; }
  const RankedGraph& of(int member) const { return member == 0 ? *this : partners_[member - 1]; }

  std::vector<RankedGraph> partners_;
  // Kept only if some device reads it.
  RankedGraph host_;
};

// Whether something that is read all over may go to the device whole, and leave room to work in.
bool fits_with_room(const Context& context, int64_t bytes);

}  // namespace weft::scale

#pragma once

#include <vector>

#include "core/views/group_rows.h"

namespace weft {

struct CountedRows {
  int64_t count = 0;
  std::vector<int64_t> first;
};

struct Repeats {
  // The rows whose pair an earlier row has too. In a graph that is in either order, and in `arcs` in the
  // same.
  CountedRows pairs, arcs;
  // Of a graph. They are not among its repeats.
  CountedRows self_loops;
  int64_t looped_vertices = 0;
  // Of the ratings that `MergeRule::last` keeps.
  double sum = 0;
};

// All that a dataset's summary needs, at far less cost than its matrix. It lists the first `listed` of each
// kind.
Repeats repeated_rows(ThreadPool& pool, const PairList& pairs, bool is_graph, size_t listed);

}  // namespace weft

// Random simple graphs in which every vertex keeps its degree. core/rewiring/swaps.h has the method.
#pragma once

#include <vector>

#include "core/context.h"
#include "core/counting/schedule.h"
#include "core/views/group_rows.h"

namespace weft {

// Distinct edges without self-loops, in host memory. Each layer is a graph of its own.
struct LayeredEdges {
  Array<int32_t> from, to;
  Array<int64_t> layer_starts;
  bool directed;
};

// The rows whose label is the i-th of `layer_labels` make layer i, and all the others a last one.
LayeredEdges distinct_edges(ThreadPool& pool, const PairList& rows, bool directed,
                            const Array<const int32_t>& labels, std::span<const int32_t> layer_labels);

struct Rewire {
  const LayeredEdges& edges;
  uint64_t seed;
  // The graphs are numbered from `first`, and each depends only on the edges, the seed and its number.
  int64_t first, most;
  // Told the share done of all `most`.
  OnProgress on_progress;
};

// From one to `most` graphs: as many as are best made at once.
std::vector<LayeredEdges> rewire(cpu::Context& context, const Rewire& task);
std::vector<LayeredEdges> rewire(cuda::Context& context, const Rewire& task);

}  // namespace weft

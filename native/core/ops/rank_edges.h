// A dataset's rows made into the ranked graph on a GPU. The result is, array for array, what the host makes
// with `simple_graph` and `rank_graph`.
#pragma once

#include "core/counting/ranked_graph.h"
#include "core/views/group_rows.h"

namespace weft {

// The most that it holds at once. electron/analyses/mining/memory.ts counts the same.
inline int64_t rank_edges_bytes(const PairList& edges) {
  return 25 * edges.from.size() + 64 * int64_t{edges.rows} + 100'000;
}

// `edges` are in host memory. Reports a third when they are on the device, and two when they are merged.
RankedGraph rank_edges(cuda::Context& context, const PairList& edges, const OnProgress& on_progress);

}  // namespace weft

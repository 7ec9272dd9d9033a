#pragma once

#include <cstdint>
#include <vector>

#include "core/counting/schedule.h"
#include "core/csr.h"

namespace weft {

// Random simple graphs in which every vertex has the degree that it has in `graph`, numbered from `first`.
// Makes as many at once as the threads and memory allow: at least one, and at most `most`. Each depends only
// on the graph, the seed and its number. `on_progress` is told the share done of all `most`.
std::vector<Csr> rewire_graphs(ThreadPool& pool, const Csr& graph, uint64_t seed, int64_t first, int64_t most,
                               const OnProgress& on_progress);

}  // namespace weft

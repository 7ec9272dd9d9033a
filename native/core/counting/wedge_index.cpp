#include "core/counting/wedge_index.h"

#include <numeric>

namespace weft {

WedgeIndex index_wedges(ThreadPool& pool, const RankedGraph& ranked) {
  require(ranked.entries() <= INT32_MAX, "WebGPU counts in graphs of fewer than 2^30 edges");
  const RankedView graph = ranked.view();
  const int64_t vertices = graph.vertices, entries = ranked.entries();
  const WedgeIndex index{host_array<uint32_t>(2 * vertices + 2), host_array<uint32_t>(entries + 1),
                         host_array<uint32_t>(entries + 1), host_array<uint32_t>(3 * vertices)};
  pool.for_ranges(vertices, 256, [&](int64_t begin, int64_t end, int) {
    for (int64_t v = begin; v < end; ++v) {
      index.rows[2 * v] = static_cast<uint32_t>(graph.offsets[v]);
      index.rows[2 * v + 1] = static_cast<uint32_t>(graph.higher[v]);
      for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
        const auto below = static_cast<uint32_t>(graph.mirror[entry] + 1);
        const auto above = static_cast<uint32_t>(graph.degree(graph.indices[entry]) - graph.mirror[entry]);
        index.below[entry + 1] = below;
        index.above[entry + 1] = above;
        index.wedges[3 * v + 2] += above;
        if (entry >= graph.higher[v]) continue;
        index.wedges[3 * v] += below;
        index.wedges[3 * v + 1] += above;
      }
    }
  });
  index.rows[2 * vertices] = index.rows[2 * vertices + 1] = static_cast<uint32_t>(entries);
  pool.for_ranges(2, 1, [&](int64_t begin, int64_t end, int) {
    for (int64_t which = begin; which < end; ++which) {
      const Array<uint32_t>& sums = which ? index.above : index.below;
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
    }
  });
  return index;
}

}  // namespace weft

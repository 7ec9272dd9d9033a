#include <atomic>

#include "core/ops/rewire.h"
#include "core/views/distinct_rows.h"

namespace weft {

LayeredEdges distinct_edges(ThreadPool& pool, const PairList& rows, bool directed,
                            const Array<const int32_t>& labels, std::span<const int32_t> layer_labels) {
  check_pairs(pool, rows);
  const int32_t vertices = rows.rows;
  const int64_t layers = std::ssize(layer_labels) + 1, count = rows.from.size();
  require(layers * vertices < INT32_MAX, "The pattern has too many kinds of edge for a graph of this size");
  std::atomic<int64_t> loops = 0;
  pool.for_ranges(count, 1 << 18, [&](int64_t begin, int64_t end, int) {
    int64_t found = 0;
    for (int64_t at = begin; at < end; ++at) found += rows.from[at] == rows.to[at];
    loops += found;
  });
  const Csr merged =
      distinct_rows(pool, static_cast<int32_t>(layers * vertices), vertices, count, count - loops,
                    [&](int64_t begin, int64_t end, auto&& emit) {
                      for (int64_t at = begin; at < end; ++at) {
                        const int32_t a = rows.from[at], b = rows.to[at];
                        const int64_t layer =
                            std::ranges::find(layer_labels, labels ? labels[at] : -1) - layer_labels.begin();
                        if (a != b)
                          emit(static_cast<int32_t>(layer * vertices + (directed ? a : std::min(a, b))),
                               directed ? b : std::max(a, b));
                      }
                    });
  const LayeredEdges edges{host_array<int32_t>(merged.entries()), host_array<int32_t>(merged.entries()),
                           host_array<int64_t>(layers + 1), directed};
  for (int64_t layer = 0; layer <= layers; ++layer)
    edges.layer_starts[layer] = merged.offsets[layer * vertices];
  pool.for_ranges(merged.rows, 1 << 12, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row)
      std::fill_n(edges.from.data() + merged.offsets[row], merged.length(row),
                  static_cast<int32_t>(row % vertices));
    std::copy(merged.indices.data() + merged.offsets[begin], merged.indices.data() + merged.offsets[end],
              edges.to.data() + merged.offsets[begin]);
  });
  return edges;
}

}  // namespace weft

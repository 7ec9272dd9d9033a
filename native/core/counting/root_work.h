// What each counting operation will cost at one root, added up over the root's row.
#pragma once

#include "core/counting/ranked_graph.h"
#include "core/ops/pair_sums.h"

namespace weft {

struct RootWork {
  // Beginning a row costs about as much as reading this many of its entries.
  static constexpr int64_t kRowCost = 4;
  // The same for a middle vertex of `sum_pairs`, whose row is begun three times by a whole group of lanes.
  static constexpr int64_t kMiddleCost = 256;

  int64_t wedges_down = 0, wedges_over = 0, words_up = 0;

  WEFT_SHARED void add_entry(const RankedView& graph, int32_t root, int64_t entry) {
    words_up += words_through(graph, root, entry);
    if (entry >= graph.higher[root]) return;
    wedges_down += graph.mirror[entry];
    wedges_over += graph.beyond(entry);
  }

  // Calls `emit(at, work)` for each place in `kSchedules`.
  template <class Emit>
  WEFT_SHARED void finish(const RankedView& graph, int32_t root, Emit&& emit) const {
    const int64_t degree = graph.degree(root), above = graph.higher_count(root), lower = degree - above;
    emit(0, wedges_over + kRowCost * lower);
    emit(1, above < 2 ? 0 : above * above);
    emit(2, wedges_down < 2 ? 0 : wedges_down + lower);
    const int64_t giants = is_giant(graph, root) ? graph.vertices - root - 1 : 0;
    const int64_t rest =
        wedges_down + kMiddleCost * degree + giants * giants * divide_up<int64_t>(degree, 128);
    emit(3, degree < 3 ? 0 : words_up - words_of_hubs(graph, root) + rest);
  }

  WEFT_SHARED static int64_t words_through(const RankedView& graph, int32_t root, int64_t entry) {
    const int64_t words = divide_up<int64_t>(graph.degree(root), 64);
    const int64_t degree = graph.degree(graph.indices[entry]);
    return graph.beyond(entry) * (words < degree ? words : degree);
  }

  WEFT_SHARED static int64_t words_of_hubs(const RankedView& graph, int32_t root) {
    int64_t words = 0;
    for (int32_t at = first_hub_of(graph, root); at < graph.degree(root); ++at)
      words += words_through(graph, root, graph.offsets[root] + at);
    return words;
  }
};

}  // namespace weft

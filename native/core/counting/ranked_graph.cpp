#include "core/counting/ranked_graph.h"

#include <algorithm>
#include <cmath>

#include "core/views/stable_scatter.h"

namespace weft {
namespace {

constexpr char kNotSimple[] = "Counting needs an undirected graph without self-loops or repeated edges";
// Beginning a row costs about as much as reading this many of its entries.
constexpr int64_t kRowCost = 4;
// The same for a middle vertex of `sum_pairs`, whose row is begun three times by a whole group of lanes.
constexpr int64_t kMiddleCost = 256;

// Calls `visit(row, position in the row)` for a range of entries.
template <class Visit>
void for_entries(const Array<const int64_t>& offsets, int64_t begin, int64_t end, Visit&& visit) {
  auto row =
      static_cast<int32_t>(std::upper_bound(offsets.begin(), offsets.end(), begin) - offsets.begin() - 1);
  for (int64_t entry = begin; entry < end; ++row) {
    const int64_t start = offsets[row], stop = std::min(offsets[row + 1], end);
    for (; entry < stop; ++entry) visit(row, static_cast<int32_t>(entry - start));
  }
}

// The vertices that have an edge, by ascending degree.
Array<int32_t> degree_order(ThreadPool& pool, const Csr& graph) {
  int64_t largest = 0;
  for (int32_t v = 0; v < graph.rows; ++v) largest = std::max(largest, graph.length(v));
  require(largest < std::max(graph.rows, 1), kNotSimple);
  const Array<int32_t> order = host_array<int32_t>(graph.rows);
  const Array<int64_t> starts = stable_scatter(
      pool, graph.rows, largest + 1,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t v = begin; v < end; ++v) {
          if (graph.length(v) > 0) emit(static_cast<int32_t>(graph.length(v)), static_cast<int32_t>(v));
        }
      },
      [&](int64_t position, int32_t v) { order[position] = v; });
  return order.first(starts[largest + 1]);
}

// Transposing the rows in their new order leaves every row sorted, with no comparisons.
void renumber(ThreadPool& pool, const Csr& graph, RankedGraph& ranked) {
  const Array<int32_t> order = degree_order(pool, graph);
  const Array<int32_t> rank = host_array<int32_t>(graph.rows);
  const Array<int64_t> offsets = host_array<int64_t>(order.size() + 1);
  for (int32_t v = 0; v < order.size(); ++v) {
    rank[order[v]] = v;
    offsets[v] = graph.length(order[v]);
  }
  const Array<int32_t> indices = host_array<int32_t>(counts_to_offsets(offsets));
  const Array<int64_t> filled = stable_scatter(
      pool, indices.size(), order.size(),
      [&](int64_t begin, int64_t end, auto&& emit) {
        for_entries(offsets, begin, end, [&](int32_t v, int32_t at) {
          emit(rank[graph.indices[graph.offsets[order[v]] + at]], v);
        });
      },
      [&](int64_t entry, int32_t v) { indices[entry] = v; });
  require(std::equal(offsets.begin(), offsets.end(), filled.begin()), kNotSimple);
  ranked.vertices = static_cast<int32_t>(order.size());
  ranked.offsets = ranked.host_offsets = offsets;
  ranked.indices = indices;
}

Array<int32_t> mirror_entries(ThreadPool& pool, const RankedGraph& graph) {
  const Array<int32_t> mirror = host_array<int32_t>(graph.entries());
  stable_scatter(
      pool, graph.entries(), graph.vertices,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for_entries(graph.offsets, begin, end, [&](int32_t v, int32_t at) {
          emit(graph.indices[graph.offsets[v] + at], std::pair(v, at));
        });
      },
      [&](int64_t entry, std::pair<int32_t, int32_t> source) {
        require(graph.indices[entry] == source.first, kNotSimple);
        mirror[entry] = source.second;
      });
  return mirror;
}

// Finds where each row's higher neighbours begin, and what each operation will cost at each root.
void plan_work(ThreadPool& pool, RankedGraph& ranked) {
  const auto for_each_vertex = [&] { return host_array<int64_t>(ranked.vertices); };
  const Array<int64_t> higher = for_each_vertex(), triangles = for_each_vertex(), cliques = for_each_vertex(),
                       cycles = for_each_vertex(), pairs = for_each_vertex();
  ranked.higher = higher;
  const RankedView graph = ranked.view();
  pool.for_ranges(graph.vertices, 256, [&](int64_t begin, int64_t end, int) {
    for (auto v = static_cast<int32_t>(begin); v < end; ++v) {
      const int64_t degree = graph.degree(v), words = divide_up<int64_t>(degree, 64);
      int64_t lower = 0, wedges_down = 0, wedges_over = 0, words_up = 0;
      for (int64_t entry = graph.offsets[v], previous = -1; entry < graph.offsets[v + 1]; ++entry) {
        const int32_t neighbour = graph.indices[entry];
        require(neighbour != v && neighbour != std::exchange(previous, neighbour), kNotSimple);
        const int64_t beyond = graph.degree(neighbour) - graph.mirror[entry] - 1;
        words_up += beyond * std::min<int64_t>(words, graph.degree(neighbour));
        if (neighbour > v) continue;
        ++lower;
        wedges_down += graph.mirror[entry];
        wedges_over += beyond;
      }
      const int64_t above = degree - lower;
      higher[v] = graph.offsets[v] + lower;
      triangles[v] = wedges_over + kRowCost * lower;
      cliques[v] = above < 2 ? 0 : above * above;
      cycles[v] = wedges_down < 2 ? 0 : wedges_down + lower;
      pairs[v] = degree < 3 ? 0 : words_up + wedges_down + kMiddleCost * degree;
    }
  });
  ranked.triangles = make_schedule(pool, triangles);
  ranked.cliques = make_schedule(pool, cliques);
  ranked.cycles = make_schedule(pool, cycles);
  ranked.pairs = make_schedule(pool, pairs);
}

}  // namespace

int32_t RankedGraph::largest_degree() const {
  return vertices == 0 ? 0 : static_cast<int32_t>(host_offsets[vertices] - host_offsets[vertices - 1]);
}

int32_t RankedGraph::first_of_degree(int64_t degree) const {
  const int64_t* first = host_offsets.begin();
  const auto is_smaller = [&](const int64_t& start) { return (&start)[1] - start < degree; };
  return static_cast<int32_t>(std::partition_point(first, first + vertices, is_smaller) - first);
}

int32_t RankedGraph::clique_width(int64_t position) const {
  if (position >= cliques.size()) return 0;
  return static_cast<int32_t>(std::sqrt(static_cast<double>(cliques.work(position))));
}

RankedGraph rank_graph(ThreadPool& pool, const Csr& graph) {
  RankedGraph ranked;
  renumber(pool, graph, ranked);
  ranked.mirror = mirror_entries(pool, ranked);
  plan_work(pool, ranked);
  return ranked;
}

}  // namespace weft

#include "core/counting/ranked_graph.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/counting/root_work.h"
#include "core/random.h"
#include "core/views/index_sorter.h"
#include "core/views/stable_scatter.h"

namespace weft {
namespace {

constexpr char kNotSimple[] = "Counting needs an undirected graph without self-loops or repeated edges";

// Calls `visit(vertex, thread)`, the hubs first so that the threads finish together.
template <class Visit>
void for_vertices(ThreadPool& pool, int32_t vertices, Visit&& visit) {
  pool.for_ranges(vertices, 64, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t at = end - 1; at >= begin; --at) visit(static_cast<int32_t>(vertices - 1 - at), thread);
  });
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

// The two entries of an edge have tokens that cancel, so a graph's add up to 0 only if it is undirected.
uint64_t token_of(uint32_t row, uint32_t column) {
  const uint64_t token = mix_bits(uint64_t{std::min(row, column) + 1} << 32 | std::max(row, column));
  return row < column ? token : 0 - token;
}

// Renumbers the graph, and fills the end of each row with its higher neighbours. Those are few enough to
// sort.
Array<int32_t> fill_higher(ThreadPool& pool, const Csr& graph, RankedGraph& ranked) {
  const Array<int32_t> order = degree_order(pool, graph);
  const Array<int32_t> rank = host_array<int32_t>(graph.rows);
  const Array<int64_t> offsets = host_array<int64_t>(order.size() + 1),
                       higher = host_array<int64_t>(order.size());
  ranked.vertices = static_cast<int32_t>(order.size());
  for_vertices(pool, ranked.vertices, [&](int32_t v, int) {
    rank[order[v]] = v;
    offsets[v] = graph.length(order[v]);
  });
  const Array<int32_t> indices = host_array<int32_t>(counts_to_offsets(offsets));

  struct alignas(64) Worker {
    IndexSorter sorter;
    uint64_t tokens = 0;
  };
  std::vector<Worker> workers(pool.size());
  for_vertices(pool, ranked.vertices, [&](int32_t v, int thread) {
    const int32_t given = order[v];
    int32_t *const last = indices.data() + offsets[v + 1], *first = last;
    uint64_t tokens = 0;
    for (const int32_t neighbour :
         std::span(graph.indices.data() + graph.offsets[given], graph.length(given))) {
      require(neighbour != given, kNotSimple);
      tokens += token_of(given, neighbour);
      const int32_t other = first[-1] = rank[neighbour];
      first -= other > v;
    }
    workers[thread].tokens += tokens;
    workers[thread].sorter.sort(first, last - first);
    require(std::adjacent_find(first, last) == last, kNotSimple);
    higher[v] = first - indices.data();
  });
  uint64_t tokens = 0;
  for (const Worker& worker : workers) tokens += worker.tokens;
  require(tokens == 0, kNotSimple);
  ranked.offsets = ranked.host_offsets = offsets;
  ranked.host_codes = order;
  ranked.higher = higher;
  ranked.indices = indices;
  return indices;
}

// Transposing the higher neighbours gives the lower ones already sorted, and pairs the entries of each edge.
void fill_lower(ThreadPool& pool, const Array<int32_t>& indices, RankedGraph& ranked) {
  const RankedView graph = ranked.view();
  // The higher neighbours of all the rows before each.
  const Array<int64_t> before = host_array<int64_t>(int64_t{graph.vertices} + 1);
  for (int32_t v = 0; v < graph.vertices; ++v) before[v + 1] = before[v] + graph.higher_count(v);
  const Array<int32_t> mirror = host_array<int32_t>(ranked.entries());
  stable_scatter(
      pool, before[graph.vertices], graph.vertices,
      [&](int64_t begin, int64_t end, auto&& emit) {
        auto low =
            static_cast<int32_t>(std::upper_bound(before.begin(), before.end(), begin) - before.begin() - 1);
        for (int64_t edge = begin; edge < end; ++low) {
          const int64_t shift = graph.higher[low] - before[low], stop = std::min(before[low + 1], end);
          for (; edge < stop; ++edge) emit(indices[edge + shift], std::pair(low, edge + shift));
        }
      },
      [&](int64_t position, std::pair<int32_t, int64_t> source) {
        const auto [low, up] = source;
        const int32_t high = indices[up];
        const int64_t down = position + before[high];
        indices[down] = low;
        mirror[down] = static_cast<int32_t>(up - graph.offsets[low]);
        mirror[up] = static_cast<int32_t>(down - graph.offsets[high]);
      });
  ranked.mirror = mirror;
}

void plan_work(ThreadPool& pool, RankedGraph& ranked) {
  Array<int16_t> grades[std::size(kSchedules)];
  for (Array<int16_t>& each : grades) each = host_array<int16_t>(ranked.vertices);
  const RankedView graph = ranked.view();
  for_vertices(pool, graph.vertices, [&](int32_t v, int) {
    RootWork work;
    for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry)
      work.add_entry(graph, v, entry);
    work.finish(graph, v, [&](int at, int64_t amount) { grades[at][v] = grade_of(amount); });
  });
  for (size_t at = 0; at < std::size(kSchedules); ++at)
    ranked.*kSchedules[at] = make_schedule(pool, grades[at]);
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
  const Array<int32_t> indices = fill_higher(pool, graph, ranked);
  fill_lower(pool, indices, ranked);
  plan_work(pool, ranked);
  return ranked;
}

}  // namespace weft

// Components and cores, each in one pass over the edges, and with no recursion however long a path is.
#include "core/views/vertex_measures.h"

#include <algorithm>
#include <numeric>

#include "core/thread_pool.h"

namespace weft {
namespace {

void check(const Csr& graph, std::span<int32_t> result) {
  require(graph.rows == graph.columns && std::ssize(result) == graph.rows,
          "A graph's matrix must be square, with a result for each vertex");
}

}  // namespace

// Union-find in which the lower root wins, so a parent is never above its child.
void connected_components(ThreadPool& pool, const Csr& graph, std::span<int32_t> parents) {
  check(graph, parents);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](int32_t v) {
    while (parents[v] != v) v = parents[v] = parents[parents[v]];
    return v;
  };
  for (int32_t v = 0; v < graph.rows; ++v) {
    pool.throw_if_cancelled();
    int32_t own = root_of(v);
    for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
      if (graph.values && graph.values[entry] == 0) continue;
      const int32_t other = root_of(graph.indices[entry]);
      if (other == own) continue;
      parents[std::max(own, other)] = std::min(own, other);
      own = std::min(own, other);
    }
  }
  for (int32_t& parent : parents) parent = parents[parent];
}

// Tarjan's search. A vertex's place on the stack of open vertices serves as its time of discovery.
void strong_components(ThreadPool& pool, const Csr& graph, std::span<int32_t> result) {
  check(graph, result);
  struct Visit {
    int64_t entry;
    int32_t place, lowest;
  };
  constexpr int32_t kUnseen = -1, kClosed = INT32_MAX;
  const Array<Visit> path = host_array<Visit>(graph.rows);
  const Array<int32_t> open = host_array<int32_t>(graph.rows), places = host_array<int32_t>(graph.rows);
  std::fill(places.begin(), places.end(), kUnseen);
  int32_t depth = 0, opened = 0;
  const auto enter = [&](int32_t v) {
    pool.throw_if_cancelled();
    path[depth++] = {graph.offsets[v], opened, opened};
    places[v] = opened;
    open[opened++] = v;
  };
  for (int32_t start = 0; start < graph.rows; ++start) {
    if (places[start] == kUnseen) enter(start);
    while (depth > 0) {
      Visit& visit = path[depth - 1];
      if (visit.entry < graph.offsets[open[visit.place] + 1]) {
        const int32_t next = graph.indices[visit.entry++];
        if (places[next] == kUnseen)
          enter(next);
        else
          visit.lowest = std::min(visit.lowest, places[next]);
        continue;
      }
      --depth;
      if (visit.lowest < visit.place) {
        path[depth - 1].lowest = std::min(path[depth - 1].lowest, visit.lowest);
        continue;
      }
      const int32_t name = *std::min_element(open.begin() + visit.place, open.begin() + opened);
      for (; opened > visit.place; --opened) {
        result[open[opened - 1]] = name;
        places[open[opened - 1]] = kClosed;
      }
    }
  }
}

// Removes vertices in order of the degree that they have left. That order is kept in buckets (Batagelj and
// Zaversnik), so a vertex that loses a neighbour moves down with a single swap.
void core_numbers(ThreadPool& pool, const Csr& graph, std::span<int32_t> degrees) {
  check(graph, degrees);
  const Array<int64_t> starts = host_array<int64_t>(int64_t{graph.rows} + 2);
  for (int32_t v = 0; v < graph.rows; ++v) {
    require(graph.length(v) < graph.rows, "Core numbers need a graph without self-loops or repeated edges");
    degrees[v] = static_cast<int32_t>(graph.length(v));
    ++starts[degrees[v]];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const Array<int32_t> order = host_array<int32_t>(graph.rows), places = host_array<int32_t>(graph.rows);
  for (int32_t v = 0; v < graph.rows; ++v) {
    places[v] = static_cast<int32_t>(--starts[degrees[v]]);
    order[places[v]] = v;
  }
  for (int32_t next = 0; next < graph.rows; ++next) {
    pool.throw_if_cancelled();
    const int32_t v = order[next];
    for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
      const int32_t neighbour = graph.indices[entry];
      if (degrees[neighbour] <= degrees[v]) continue;
      const int32_t front = order[starts[degrees[neighbour]--]++];
      std::swap(order[places[front]], order[places[neighbour]]);
      std::swap(places[front], places[neighbour]);
    }
  }
}

}  // namespace weft

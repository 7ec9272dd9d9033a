// Components and cores, each in one pass over the edges, and with no recursion however long a path is.
#include "core/views/vertex_measures.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "core/thread_pool.h"

namespace weft {
namespace {

void check(const Csr& graph, std::span<int32_t> result) {
  require(graph.rows == graph.columns && std::ssize(result) == graph.rows,
          "A graph's matrix must be square, with a result for each vertex");
}

using Shared = std::atomic<int32_t>;
constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr int64_t kRowGrain = 2048, kShortList = 256;

}  // namespace

// Union-find in which the lower root wins, so a parent is never above its child, whatever the threads' order.
void connected_components(ThreadPool& pool, const Csr& graph, std::span<int32_t> result) {
  check(graph, result);
  const Array<Shared> parents = host_array<Shared>(graph.rows);
  const auto each_vertex = [&](auto&& visit) {
    pool.for_ranges(graph.rows, kRowGrain, [&](int64_t begin, int64_t end, int) {
      for (auto v = static_cast<int32_t>(begin); v < end; ++v) visit(v);
    });
  };
  const auto root_of = [&](int32_t v) {
    for (int32_t parent = parents[v].load(kRelaxed); parent != v; parent = parents[v].load(kRelaxed)) {
      const int32_t above = parents[parent].load(kRelaxed);
      if (above != parent) parents[v].store(above, kRelaxed);
      v = above;
    }
    return v;
  };
  each_vertex([&](int32_t v) { parents[v].store(v, kRelaxed); });
  each_vertex([&](int32_t v) {
    int32_t own = root_of(v);
    for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
      if (graph.values && graph.values[entry] == 0) continue;
      for (int32_t other = parents[graph.indices[entry]].load(kRelaxed); other != own;) {
        own = root_of(own);
        other = root_of(other);
        int32_t higher = std::max(own, other);
        const int32_t lower = std::min(own, other);
        if (higher == lower || parents[higher].compare_exchange_strong(higher, lower, kRelaxed))
          own = other = lower;
      }
    }
  });
  each_vertex([&](int32_t v) { result[v] = root_of(v); });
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
        if (graph.values && graph.values[visit.entry - 1] == 0) continue;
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

// Removes all the vertices of the least degree at once (Kabir and Madduri). The thread that brings a
// neighbour down to that degree removes it too, if its list is short, so a long chain needs no round for each
// link.
void core_numbers(ThreadPool& pool, const Csr& graph, std::span<int32_t> result) {
  check(graph, result);
  const Array<Shared> degrees = host_array<Shared>(graph.rows);
  const Array<int32_t> left = host_array<int32_t>(graph.rows), leaving = host_array<int32_t>(graph.rows);
  for (int32_t v = 0; v < graph.rows; ++v) {
    require(graph.length(v) < graph.rows, "Core numbers need a graph without self-loops or repeated edges");
    degrees[left[v] = v].store(static_cast<int32_t>(graph.length(v)), kRelaxed);
  }
  for (int32_t count = graph.rows, core = 0; count > 0; ++core) {
    int32_t kept = 0, found = 0;
    for (int32_t at = 0; at < count; ++at) {
      const int32_t v = left[at], degree = degrees[v].load(kRelaxed);
      left[kept] = leaving[found] = v;
      kept += degree > core;
      found += degree == core;
    }
    count = kept;
    std::atomic<int32_t> listed = found;
    for (int32_t first = 0, last = found; first < last; first = std::exchange(last, listed.load())) {
      const int64_t grain =
          std::max<int64_t>(kShortList / (core + 1), (last - first) / (16 * pool.size()) + 1);
      pool.for_ranges(last - first, grain, [&](int64_t begin, int64_t end, int) {
        std::vector<int32_t> stack(leaving.data() + first + begin, leaving.data() + first + end);
        while (!stack.empty()) {
          pool.throw_if_cancelled();
          const int32_t v = stack.back();
          stack.pop_back();
          result[v] = core;
          for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
            const int32_t other = graph.indices[entry];
            int32_t before = degrees[other].load(kRelaxed);
            while (before > core && !degrees[other].compare_exchange_weak(before, before - 1, kRelaxed)) {
            }
            if (before != core + 1) continue;
            if (graph.length(other) < kShortList)
              stack.push_back(other);
            else
              leaving[listed++] = other;
          }
        }
      });
    }
  }
}

}  // namespace weft

#include "core/communities/tally.h"

#include <algorithm>
#include <utility>

#include "core/thread_pool.h"

namespace weft::communities {
namespace {

struct OfVertex {
  double inner_ends, inner_weight, volume;
};

// Each of a fixed number of ranges has its own ties, so the sums do not depend on the threads.
Array<OfVertex> tally_vertices(ThreadPool& pool, const Csr& graph, const GroupTally& tally) {
  constexpr int64_t kRanges = 128, kLeastRange = 1 << 12;
  struct Tie {
    double edges, weight;
  };
  const auto tied = static_cast<uint32_t>(tally.tied);
  const int64_t cells = int64_t{tied} * tied,
                grain = std::max(divide_up<int64_t>(graph.rows, kRanges), kLeastRange);
  const Array<Tie> ties = host_array<Tie>(divide_up<int64_t>(graph.rows, grain) * cells);
  const Array<OfVertex> vertices = host_array<OfVertex>(graph.rows);
  pool.for_ranges(graph.rows, grain, [&](int64_t begin, int64_t end, int) {
    Tie* const own_ties = ties.data() + begin / grain * cells;
    for (int64_t v = begin; v < end; ++v) {
      pool.throw_if_cancelled();
      const uint32_t own = tally.groups[v];
      OfVertex sums{};
      for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
        const uint32_t other = tally.groups[graph.indices[entry]];
        const double weight = graph.values ? graph.values[entry] : 1, is_inner = other == own;
        sums = {sums.inner_ends + is_inner, sums.inner_weight + weight * is_inner, sums.volume + weight};
        if (own >= tied || other >= tied) continue;
        Tie& tie = own_ties[own * tied + other];
        tie = {tie.edges + 1, tie.weight + weight};
      }
      vertices[v] = sums;
    }
  });
  for (int64_t first = 0; first < ties.size(); first += cells) {
    for (int64_t cell = 0; cell < cells; ++cell) {
      tally.tie_edges[cell] += ties[first + cell].edges;
      tally.tie_weights[cell] += ties[first + cell].weight;
    }
  }
  return vertices;
}

}  // namespace

Array<int32_t> number_groups(ThreadPool& pool, std::span<int32_t> groups) {
  const int64_t vertices = std::ssize(groups);
  const Array<int32_t> of_name = host_array<int32_t>(vertices);
  int32_t largest = 0;
  for (const uint32_t name : groups) {
    require(name < vertices, "A group must be named by a vertex");
    largest = std::max(largest, ++of_name[name]);
  }
  const Array<int32_t> next = host_array<int32_t>(int64_t{largest} + 1);
  for (const int32_t size : of_name) ++next[size];
  int32_t count = 0;
  for (int32_t size = largest; size > 0; --size) count += std::exchange(next[size], count);
  const Array<int32_t> sizes = host_array<int32_t>(int64_t{count} + 1);
  for (int32_t& size : of_name) {
    // Without a branch: a name that nothing has writes past the last group.
    const int32_t number = size > 0 ? next[size] : count;
    next[size] += size > 0;
    sizes[number] = std::exchange(size, number);
  }
  pool.for_ranges(vertices, 1 << 16, [&](int64_t begin, int64_t end, int) {
    for (int64_t v = begin; v < end; ++v) groups[v] = of_name[groups[v]];
  });
  return sizes.first(count);
}

void tally_groups(ThreadPool& pool, const Csr& graph, const GroupTally& tally) {
  const Array<OfVertex> vertices = tally_vertices(pool, graph, tally);
  for (int32_t v = 0; v < graph.rows; ++v) {
    const size_t group = static_cast<uint32_t>(tally.groups[v]);
    require(group < tally.volumes.size(), "A vertex is in a group that is not counted");
    tally.inner_ends[group] += vertices[v].inner_ends;
    tally.inner_weights[group] += vertices[v].inner_weight;
    tally.volumes[group] += vertices[v].volume;
    if ((group + 1) * tally.leaders_each > tally.leaders.size()) continue;
    const std::span<int32_t> leaders = tally.leaders.subspan(group * tally.leaders_each, tally.leaders_each);
    for (size_t at = leaders.size();
         at-- > 0 && (leaders[at] < 0 || vertices[leaders[at]].inner_weight < vertices[v].inner_weight);) {
      if (at + 1 < leaders.size()) leaders[at + 1] = leaders[at];
      leaders[at] = v;
    }
  }
}

}  // namespace weft::communities

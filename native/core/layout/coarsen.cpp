// Gathers vertices into small clusters by the gain in modularity, which is what the layout's forces also
// seek, so a cluster is rarely torn apart on the finer level. Vertices choose in batches, from the state
// before the batch, and are then moved in order: the clusters are the same on any number of threads.
#include "core/layout/coarsen.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/random_word.h"
#include "core/thread_pool.h"

namespace weft::layout {
namespace {

constexpr int kMostMembers = 8, kRounds = 2, kBatches = 16;

// The weight from some vertices to each cluster. It is one thread's, and is empty between uses.
struct Ties {
  Array<float> weights;
  std::vector<int32_t> clusters;

  void add_row(const Csr& graph, int32_t vertex, const Array<int32_t>& cluster_of) {
    if (!weights) weights = host_array<float>(graph.rows);
    for (int64_t entry = graph.offsets[vertex]; entry < graph.offsets[vertex + 1]; ++entry) {
      const int32_t cluster = cluster_of[graph.indices[entry]];
      if (weights[cluster] == 0) clusters.push_back(cluster);
      weights[cluster] += graph.values ? graph.values[entry] : 1;
    }
  }

  template <class Visit>
  void drain(Visit&& visit) {
    for (const int32_t cluster : clusters) visit(cluster, std::exchange(weights[cluster], 0.f));
    clusters.clear();
  }
};

// Each cluster is named by some vertex.
Array<int32_t> gather(ThreadPool& pool, const Level& level, uint32_t seed, std::vector<Ties>& ties) {
  const int32_t vertices = level.graph.rows;
  const auto cluster_of = host_array<int32_t>(vertices), sizes = host_array<int32_t>(vertices),
             order = host_array<int32_t>(vertices), wishes = host_array<int32_t>(vertices);
  const auto masses = host_array<double>(vertices);
  std::iota(cluster_of.begin(), cluster_of.end(), 0);
  std::fill(sizes.begin(), sizes.end(), 1);
  std::copy(level.masses.begin(), level.masses.end(), masses.begin());
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  for (int32_t at = 0; at < vertices; ++at)
    order[at] = std::exchange(order[random_word(seed, at) % (at + 1)], at);
  const auto move = [&](int32_t vertex, int32_t to) {
    const int32_t from = std::exchange(cluster_of[vertex], to);
    --sizes[from], ++sizes[to];
    masses[from] -= level.masses[vertex], masses[to] += level.masses[vertex];
  };
  const auto choose = [&](int32_t vertex, Ties& own, bool needs_room) {
    const double mass = level.masses[vertex];
    int32_t best = cluster_of[vertex];
    double most = needs_room ? 0 : -total;
    own.add_row(level.graph, vertex, cluster_of);
    own.drain([&](int32_t cluster, float weight) {
      const bool is_own = cluster == cluster_of[vertex];
      const double gain = weight - mass * (masses[cluster] - (is_own ? mass : 0)) / total;
      if (gain > most && (is_own || !needs_room || sizes[cluster] < kMostMembers))
        best = cluster, most = gain;
    });
    return best;
  };

  const int32_t batch = divide_up(vertices, kBatches);
  for (int round = 0; round < kRounds; ++round) {
    for (int64_t first = 0; first < vertices; first += batch) {
      const int64_t count = std::min<int64_t>(batch, vertices - first);
      pool.for_ranges(count, 256, [&](int64_t begin, int64_t end, int thread) {
        for (int64_t at = begin; at < end; ++at) wishes[at] = choose(order[first + at], ties[thread], true);
      });
      for (int64_t at = 0; at < count; ++at)
        if (sizes[wishes[at]] > 0 && sizes[wishes[at]] < kMostMembers) move(order[first + at], wishes[at]);
    }
  }

  // The leaves of a hub find it full. Those left alone that want the same cluster join each other.
  pool.for_ranges(vertices, 1024, [&](int64_t begin, int64_t end, int thread) {
    for (auto vertex = static_cast<int32_t>(begin); vertex < end; ++vertex)
      wishes[vertex] = sizes[cluster_of[vertex]] == 1 ? choose(vertex, ties[thread], false) : -1;
  });
  const auto overflow = host_array<int32_t>(vertices);
  std::iota(overflow.begin(), overflow.end(), 0);
  for (int32_t vertex = 0; vertex < vertices; ++vertex) {
    if (wishes[vertex] < 0 || sizes[cluster_of[vertex]] > 1) continue;
    int32_t& open = overflow[wishes[vertex]];
    if (sizes[open] > 0 && sizes[open] < kMostMembers)
      move(vertex, open);
    else
      open = cluster_of[vertex];
  }
  return cluster_of;
}

}  // namespace

Level coarsen(ThreadPool& pool, Level& fine, uint32_t seed) {
  const int32_t vertices = fine.graph.rows;
  std::vector<Ties> ties(pool.size());
  const Array<int32_t> parents = gather(pool, fine, seed, ties), numbers = host_array<int32_t>(vertices);
  int32_t count = 0;
  for (int32_t& parent : parents) {
    if (numbers[parent] == 0) numbers[parent] = ++count;
    parent = numbers[parent] - 1;
  }
  fine.parents = parents;

  const auto members = host_array<int32_t>(int64_t{count} * kMostMembers), sizes = host_array<int32_t>(count);
  const auto masses = host_array<float>(count);
  for (int32_t vertex = 0; vertex < vertices; ++vertex) {
    members[int64_t{parents[vertex]} * kMostMembers + sizes[parents[vertex]]++] = vertex;
    masses[parents[vertex]] += fine.masses[vertex];
  }
  const auto for_each_tie = [&](auto&& visit) {
    pool.for_ranges(count, 64, [&](int64_t begin, int64_t end, int thread) {
      for (int64_t cluster = begin; cluster < end; ++cluster) {
        for (int at = 0; at < sizes[cluster]; ++at)
          ties[thread].add_row(fine.graph, members[cluster * kMostMembers + at], parents);
        int64_t place = 0;
        ties[thread].drain([&](int32_t other, float weight) {
          if (other != cluster) visit(cluster, place++, other, weight);
        });
      }
    });
  };
  const auto offsets = host_array<int64_t>(count + 1);
  for_each_tie([&](int64_t cluster, int64_t place, int32_t, float) { offsets[cluster] = place + 1; });
  const auto indices = host_array<int32_t>(counts_to_offsets(offsets));
  const auto weights = host_array<float>(indices.size());
  for_each_tie([&](int64_t cluster, int64_t place, int32_t other, float weight) {
    indices[offsets[cluster] + place] = other;
    weights[offsets[cluster] + place] = weight;
  });
  return {host_csr(count, offsets, indices, weights), masses, {}};
}

}  // namespace weft::layout

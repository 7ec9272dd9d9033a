#include "core/communities/tally.h"

#include "core/thread_pool.h"

namespace weft::communities {

// Each of a fixed number of ranges has its own ties, so the sums do not depend on the threads.
void tally_groups(ThreadPool& pool, const Csr& graph, const GroupTally& tally) {
  constexpr int64_t kRanges = 128, kLeastRange = 1 << 12;
  struct Tie {
    double edges, weight;
  };
  const auto tied = static_cast<uint32_t>(tally.tied);
  const int64_t cells = int64_t{tied} * tied,
                grain = std::max(divide_up<int64_t>(graph.rows, kRanges), kLeastRange);
  const Array<Tie> ties = host_array<Tie>(divide_up<int64_t>(graph.rows, grain) * cells);
  pool.for_ranges(graph.rows, grain, [&](int64_t begin, int64_t end, int) {
    for (int64_t v = begin; v < end; ++v) {
      pool.throw_if_cancelled();
      const uint32_t own = tally.groups[v];
      int32_t inner_edges = 0;
      double inner_weight = 0, total = 0;
      for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
        const uint32_t other = tally.groups[graph.indices[entry]];
        const double weight = graph.values ? graph.values[entry] : 1;
        total += weight;
        inner_edges += other == own;
        inner_weight += weight * (other == own);
        if (own >= tied || other >= tied) continue;
        Tie& tie = ties[begin / grain * cells + own * tied + other];
        tie = {tie.edges + 1, tie.weight + weight};
      }
      tally.inner_edges[v] = inner_edges;
      tally.inner_weights[v] = inner_weight;
      tally.weights[v] = total;
    }
  });
  for (int64_t at = 0; at < ties.size(); ++at) {
    tally.tie_edges[at % cells] += ties[at].edges;
    tally.tie_weights[at % cells] += ties[at].weight;
  }
}

}  // namespace weft::communities

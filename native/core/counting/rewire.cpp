// The double edge swap: two edges a-b and c-d become a-d and c-b, unless that makes a self-loop or repeats an
// edge. A refused swap still counts as a step, which makes the chain's limit uniform over the simple graphs
// with the given degrees.
#include "core/counting/rewire.h"

#include <algorithm>
#include <bit>

#include "core/random.h"
#include "core/thread_pool.h"
#include "core/views/group_rows.h"

namespace weft {
namespace {

constexpr int64_t kStepsPerEdge = 10;
// What one graph needs for each edge while it is made, and what all that are made together may take.
constexpr int64_t kBytesPerEdge = 64, kBatchBytes = int64_t{1} << 30;

// Linear probing. No edge has the key 0, which would be a self-loop.
class EdgeSet {
 public:
  explicit EdgeSet(int64_t edges)
      : mask_(std::bit_ceil(static_cast<uint64_t>(3 * edges + 1)) - 1),
        slots_(host_array<uint64_t>(static_cast<int64_t>(mask_ + 1))) {}

  static uint64_t key(int32_t a, int32_t b) {
    return static_cast<uint64_t>(std::min(a, b)) << 32 | static_cast<uint64_t>(std::max(a, b));
  }
  bool has(uint64_t edge) const { return slots_[find(edge)] != 0; }
  void add(uint64_t edge) { slots_[find(edge)] = edge; }

  // Moves later keys back into the gap, so that every key can still be reached from its home.
  void remove(uint64_t edge) {
    uint64_t gap = find(edge);
    for (uint64_t at = (gap + 1) & mask_; slots_[at] != 0; at = (at + 1) & mask_) {
      if (((at - home(slots_[at])) & mask_) >= ((at - gap) & mask_))
        slots_[std::exchange(gap, at)] = slots_[at];
    }
    slots_[gap] = 0;
  }

 private:
  uint64_t home(uint64_t edge) const { return mix_bits(edge) & mask_; }
  uint64_t find(uint64_t edge) const {
    uint64_t at = home(edge);
    while (slots_[at] != 0 && slots_[at] != edge) at = (at + 1) & mask_;
    return at;
  }

  uint64_t mask_;
  Array<uint64_t> slots_;
};

PairList shuffle_edges(const ThreadPool& pool, const Csr& graph, RandomStream random) {
  const int64_t edges = graph.entries() / 2;
  const Array<int32_t> from = host_array<int32_t>(edges), to = host_array<int32_t>(edges);
  EdgeSet present(edges);
  int64_t listed = 0;
  for (int32_t v = 0; v < graph.rows; ++v) {
    pool.throw_if_cancelled();
    for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
      if (graph.indices[entry] <= v) continue;
      require(listed < edges, "Only an undirected graph can be rewired");
      present.add(EdgeSet::key(from[listed] = v, to[listed] = graph.indices[entry]));
      ++listed;
    }
  }
  require(listed == edges, "Only an undirected graph can be rewired");

  for (int64_t step = 0; step < kStepsPerEdge * edges; ++step) {
    if (step % 65536 == 0) pool.throw_if_cancelled();
    const int64_t one = random.below(edges), other = random.below(edges);
    if (random.bits() & 1) std::swap(from[other], to[other]);
    const int32_t a = from[one], b = to[one], c = from[other], d = to[other];
    if (one == other || a == d || c == b) continue;
    if (present.has(EdgeSet::key(a, d)) || present.has(EdgeSet::key(c, b))) continue;
    present.remove(EdgeSet::key(a, b));
    present.remove(EdgeSet::key(c, d));
    present.add(EdgeSet::key(a, d));
    present.add(EdgeSet::key(c, b));
    std::swap(to[one], to[other]);
  }
  return {graph.rows, graph.rows, from, to, {}};
}

}  // namespace

std::vector<Csr> rewire_graphs(ThreadPool& pool, const Csr& graph, uint64_t seed, int64_t first,
                               int64_t most) {
  const int64_t fitting = kBatchBytes / (kBytesPerEdge * (graph.entries() / 2 + 1));
  const int64_t count = std::clamp<int64_t>(fitting, 1, std::min<int64_t>(most, pool.size()));
  std::vector<PairList> shuffled(count);
  pool.for_ranges(count, 1, [&](int64_t at, int64_t, int) {
    shuffled[at] = shuffle_edges(pool, graph, RandomStream(seed, first + at));
  });
  std::vector<Csr> graphs;
  for (const PairList& pairs : shuffled) graphs.push_back(simple_graph(pool, pairs).adjacency);
  return graphs;
}

}  // namespace weft

// The double edge swap: two edges a-b and c-d become a-d and c-b, unless that makes a self-loop or repeats an
// edge. A refused swap still counts as a step, which makes the chain's limit uniform over the simple graphs
// with the given degrees.
#include "core/counting/rewire.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/prefetch.h"
#include "core/random.h"
#include "core/thread_pool.h"
#include "core/views/group_rows.h"

namespace weft {
namespace {

constexpr char kNotUndirected[] = "Only an undirected graph can be rewired";
constexpr int64_t kStepsPerEdge = 10;
constexpr int64_t kStepsBetweenReports = 1 << 18;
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
  void expect(uint64_t edge) const { prefetch(&slots_[home(edge)]); }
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

class Shuffler {
 public:
  Shuffler(const ThreadPool& pool, const Csr& graph)
      : pool_(pool),
        vertices_(graph.rows),
        edges_(graph.entries() / 2),
        from_(host_array<int32_t>(edges_)),
        to_(host_array<int32_t>(edges_)),
        present_(edges_) {
    int64_t listed = 0;
    for (int32_t v = 0; v < graph.rows; ++v) {
      pool.throw_if_cancelled();
      for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
        if (graph.indices[entry] <= v) continue;
        require(listed < edges_, kNotUndirected);
        present_.add(EdgeSet::key(from_[listed] = v, to_[listed] = graph.indices[entry]));
        ++listed;
      }
    }
    require(listed == edges_, kNotUndirected);
  }

  // Every step reads memory at random, so a batch of them first asks for all that it is likely to read.
  PairList shuffle(RandomStream random, const OnProgress& on_progress) {
    std::array<Swap, 16> batch;
    const int64_t total = kStepsPerEdge * edges_;
    for (int64_t steps = 0; steps < total; steps += std::ssize(batch)) {
      pool_.throw_if_cancelled();
      if (steps % kStepsBetweenReports == 0)
        on_progress(static_cast<double>(steps) / static_cast<double>(total));
      for (Swap& swap : batch) {
        swap = {random.below(edges_), random.below(edges_), (random.bits() & 1) != 0};
        for (const int64_t edge : {swap.one, swap.other}) {
          prefetch(&from_[edge]);
          prefetch(&to_[edge]);
        }
      }
      for (const Swap& swap : batch) {
        const auto [a, b, c, d] = ends_of(swap);
        for (const uint64_t edge :
             {EdgeSet::key(a, b), EdgeSet::key(c, d), EdgeSet::key(a, d), EdgeSet::key(c, b)})
          present_.expect(edge);
      }
      for (const Swap& swap : batch) attempt(swap);
    }
    return {vertices_, vertices_, from_, to_, {}};
  }

 private:
  struct Swap {
    int64_t one, other;
    bool turn_other;
  };

  std::array<int32_t, 4> ends_of(const Swap& swap) const {
    const int32_t c = from_[swap.other], d = to_[swap.other];
    return {from_[swap.one], to_[swap.one], swap.turn_other ? d : c, swap.turn_other ? c : d};
  }

  void attempt(const Swap& swap) {
    const auto [a, b, c, d] = ends_of(swap);
    if (a == d || c == b || present_.has(EdgeSet::key(a, d)) || present_.has(EdgeSet::key(c, b))) return;
    present_.remove(EdgeSet::key(a, b));
    present_.remove(EdgeSet::key(c, d));
    present_.add(EdgeSet::key(from_[swap.one] = a, to_[swap.one] = d));
    present_.add(EdgeSet::key(from_[swap.other] = c, to_[swap.other] = b));
  }

  const ThreadPool& pool_;
  const int32_t vertices_;
  const int64_t edges_;
  const Array<int32_t> from_, to_;
  EdgeSet present_;
};

}  // namespace

std::vector<Csr> rewire_graphs(ThreadPool& pool, const Csr& graph, uint64_t seed, int64_t first, int64_t most,
                               const OnProgress& on_progress) {
  const int64_t fitting = kBatchBytes / (kBytesPerEdge * (graph.entries() / 2 + 1));
  const int64_t count = std::clamp<int64_t>(fitting, 1, std::min<int64_t>(most, pool.size()));
  std::vector<PairList> shuffled(count);
  // Each graph has a thread and the same number of steps, so the caller's own speaks for them all.
  pool.for_ranges(count, 1, [&](int64_t at, int64_t, int thread) {
    shuffled[at] = Shuffler(pool, graph).shuffle(RandomStream(seed, first + at), [&](double fraction) {
      if (thread == 0) on_progress(fraction * static_cast<double>(count) / static_cast<double>(most));
    });
  });
  std::vector<Csr> graphs;
  for (const PairList& pairs : shuffled) graphs.push_back(simple_graph(pool, pairs).adjacency);
  return graphs;
}

}  // namespace weft

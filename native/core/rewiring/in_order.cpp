// The steps of core/rewiring/swaps.h, one after another.
#include <array>

#include "core/prefetch.h"
#include "core/rewiring/swaps.h"

namespace weft::rewiring {
namespace {

// A graph's two columns and its set, at the set's emptiest.
constexpr int64_t kBytesPerEdge = 56;

// Linear probing. It holds keys after a mixing that loses nothing and keeps 0 for an empty slot, so a slot
// tells its own home.
class EdgeSet {
 public:
  using Hashed = uint64_t;

  explicit EdgeSet(int64_t edges)
      : mask_(std::bit_ceil(static_cast<uint64_t>(3 * edges + 1)) - 1),
        slots_(host_array<Hashed>(static_cast<int64_t>(mask_ + 1))) {}

  Hashed expect(uint64_t key) const {
    const Hashed edge = mix_bits(key);
    prefetch(&slots_[edge & mask_]);
    return edge;
  }
  bool has(Hashed edge) const { return slots_[find(edge)] != 0; }
  void add(Hashed edge) { slots_[find(edge)] = edge; }

  // Moves later keys back into the gap, so that every key can still be reached from its home.
  void remove(Hashed edge) {
    uint64_t gap = find(edge);
    for (uint64_t at = (gap + 1) & mask_; slots_[at] != 0; at = (at + 1) & mask_) {
      slots_[gap] = slots_[at];
      gap = ((at - slots_[at]) & mask_) >= ((at - gap) & mask_) ? at : gap;
    }
    slots_[gap] = 0;
  }

 private:
  uint64_t find(Hashed edge) const {
    uint64_t at = edge & mask_;
    while (std::min(slots_[at], slots_[at] ^ edge) != 0) at = (at + 1) & mask_;
    return at;
  }

  uint64_t mask_;
  Array<Hashed> slots_;
};

class InOrder {
 public:
  InOrder(const ThreadPool& pool, const Edges& edges) : pool_(pool), edges_(edges), present_(edges.count) {
    for (int64_t edge = 0; edge < edges.count; ++edge) {
      pool.throw_if_cancelled();
      present_.add(present_.expect(edges.key_at(edge)));
    }
  }

  // Every step reads memory at random, so a batch of them first asks for all that it is likely to read.
  void operator()(const Round& round) {
    std::array<Step, 32> steps;
    for (int64_t first = 0; first < edges_.steps(); first += std::ssize(steps)) {
      pool_.throw_if_cancelled();
      const std::span batch(steps.data(), std::min<int64_t>(std::ssize(steps), edges_.steps() - first));
      for (int64_t at = first; Step & step : batch) {
        step.swap = round[at++];
        for (const int64_t edge : {step.swap.one, step.swap.other}) {
          prefetch(edges_.from + edge);
          prefetch(edges_.to + edge);
        }
      }
      for (auto& [swap, before, after] : batch) {
        before = {present_.expect(edges_.key_at(swap.one)), present_.expect(edges_.key_at(swap.other))};
        after = {present_.expect(swap.new_key(edges_, 0)), present_.expect(swap.new_key(edges_, 1))};
      }
      for (const auto& [swap, before, after] : batch) {
        if (!swap.is_tried(edges_) || present_.has(after[0]) || present_.has(after[1])) continue;
        for (const EdgeSet::Hashed edge : before) present_.remove(edge);
        for (const EdgeSet::Hashed edge : after) present_.add(edge);
        swap.make(edges_);
      }
    }
  }

 private:
  struct Step {
    Swap swap;
    std::array<EdgeSet::Hashed, 2> before, after;
  };

  const ThreadPool& pool_;
  const Edges edges_;
  EdgeSet present_;
};

Array<int32_t> copy_of(const Array<int32_t>& ends) {
  const Array<int32_t> copy = host_array<int32_t>(ends.size());
  std::copy(ends.begin(), ends.end(), copy.begin());
  return copy;
}

}  // namespace

std::vector<LayeredEdges> rewire_on_threads(ThreadPool& pool, const Rewire& task) {
  // Small graphs are made many to a thread, so that a call is worth its start.
  const int64_t each = std::clamp<int64_t>((1 << 16) / (task.edges.from.size() + 1), 1, 16);
  const int64_t count = std::min(graphs_that_fit(task, kBytesPerEdge), each * pool.size());
  std::vector<LayeredEdges> graphs(count, task.edges);
  // Every graph has the same number of steps, so the first, which is the caller's own, speaks for them all.
  pool.for_ranges(count, 1, [&](int64_t at, int64_t, int) {
    graphs[at].from = copy_of(task.edges.from);
    graphs[at].to = copy_of(task.edges.to);
    const auto start = [&](const Edges& edges) { return InOrder(pool, edges); };
    each_round(graphs[at], task, at, start, [&](double done) {
      if (at == 0) task.on_progress(done * static_cast<double>(count) / static_cast<double>(task.most));
    });
  });
  return graphs;
}

}  // namespace weft::rewiring

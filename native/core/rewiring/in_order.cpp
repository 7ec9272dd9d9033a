// The steps of core/rewiring/swaps.h, one after another.
#include <array>
#include <utility>

#include "core/prefetch.h"
#include "core/rewiring/swaps.h"

namespace weft::rewiring {
namespace {

// A graph's two columns and its set, at the set's emptiest.
constexpr int64_t kBytesPerEdge = 56;

// Linear probing.
class EdgeSet {
 public:
  explicit EdgeSet(int64_t edges)
      : mask_(std::bit_ceil(static_cast<uint64_t>(3 * edges + 1)) - 1),
        slots_(host_array<uint64_t>(static_cast<int64_t>(mask_ + 1))) {}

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

class InOrder {
 public:
  InOrder(const ThreadPool& pool, const Edges& edges) : pool_(pool), edges_(edges), present_(edges.count) {
    for (int64_t edge = 0; edge < edges.count; ++edge) {
      pool.throw_if_cancelled();
      present_.add(edges.key_at(edge));
    }
  }

  // Every step reads memory at random, so a batch of them first asks for all that it is likely to read.
  void operator()(const Round& round) {
    std::array<Swap, 16> swaps;
    for (int64_t first = 0; first < edges_.steps(); first += std::ssize(swaps)) {
      pool_.throw_if_cancelled();
      const std::span batch(swaps.data(), std::min<int64_t>(std::ssize(swaps), edges_.steps() - first));
      for (int64_t step = first; Swap & swap : batch) {
        swap = round[step++];
        for (const int64_t edge : {swap.one, swap.other}) {
          prefetch(edges_.from + edge);
          prefetch(edges_.to + edge);
        }
      }
      for (const Swap& swap : batch) {
        for (const uint64_t key : {edges_.key_at(swap.one), edges_.key_at(swap.other),
                                   swap.new_key(edges_, 0), swap.new_key(edges_, 1)})
          present_.expect(key);
      }
      for (const Swap& swap : batch) attempt(swap);
    }
  }

 private:
  void attempt(const Swap& swap) {
    const uint64_t one = swap.new_key(edges_, 0), other = swap.new_key(edges_, 1);
    if (!swap.is_tried(edges_) || present_.has(one) || present_.has(other)) return;
    present_.remove(edges_.key_at(swap.one));
    present_.remove(edges_.key_at(swap.other));
    present_.add(one);
    present_.add(other);
    swap.make(edges_);
  }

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

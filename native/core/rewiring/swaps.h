// The double edge swap: two edges a→b and c→d become a→d and c→b, unless that makes a self-loop or repeats an
// edge. Without direction, the second edge is first turned round half of the time. A refused swap still
// counts as a step, which makes the chain's limit uniform over the simple graphs that it can reach.
//
// A round pairs off all the edges at random, and tries each pair in turn (the global switch of Allendorf,
// Meyer, Penschuck and Tran, 2023). No edge is in two steps of a round, which lets a GPU take them all at
// once.
#pragma once

#include <algorithm>
#include <bit>

#include "core/ops/rewire.h"
#include "core/random.h"
#include "core/random_word.h"

namespace weft::rewiring {

// One layer of a graph, on the device that rewires it.
struct Edges {
  int32_t *from, *to;
  int64_t count;
  bool directed;

  // Never 0, which would be a self-loop.
  WEFT_SHARED uint64_t key(uint64_t a, uint64_t b) const {
    const uint64_t given = a << 32 | b, reversed = directed ? given : b << 32 | a;
    return given < reversed ? given : reversed;
  }
  WEFT_SHARED uint64_t key_at(int64_t edge) const { return key(from[edge], to[edge]); }
  WEFT_SHARED int64_t steps() const { return count / 2; }
  // Ten steps for each edge, and more for the smallest graphs, which skip many.
  int64_t rounds() const { return count < 2 ? 0 : std::max<int64_t>(20, 256 / count); }
};

struct Swap {
  int64_t one, other;
  bool turned, skipped;

  WEFT_SHARED int32_t& given_end(const Edges& edges) const { return (turned ? edges.from : edges.to)[other]; }
  WEFT_SHARED int32_t kept_end(const Edges& edges) const { return (turned ? edges.to : edges.from)[other]; }
  WEFT_SHARED uint64_t new_key(const Edges& edges, int which) const {
    return which == 0 ? edges.key(edges.from[one], given_end(edges))
                      : edges.key(kept_end(edges), edges.to[one]);
  }
  WEFT_SHARED bool is_tried(const Edges& edges) const {
    return !skipped && edges.from[one] != given_end(edges) && kept_end(edges) != edges.to[one];
  }
  WEFT_SHARED void make(const Edges& edges) const {
    const int32_t end = edges.to[one];
    edges.to[one] = given_end(edges);
    given_end(edges) = end;
  }
};

class Round {
 public:
  Round(const Edges& edges, RandomStream& random)
      : count_(edges.count),
        directed_(edges.directed),
        low_bits_(std::bit_width(count_) / 2),
        highs_(((count_ - 1) >> low_bits_) + 1),
        // A round that skipped nothing could only ever make half of the permutations of a sparse graph's
        // ends.
        skip_below_(UINT64_MAX / (edges.steps() + 1)),
        keys_{random.bits(), random.bits(), random.bits(), random.bits()} {}

  WEFT_SHARED Swap operator[](int64_t step) const {
    const uint64_t coins = mix_bits(keys_[3] + step * 0x9e3779b97f4a7c15ULL);
    return {shuffled(2 * step), shuffled(2 * step + 1), !directed_ && (coins & 1) != 0, coins < skip_below_};
  }

  // A Feistel network on the two halves of a place. It seldom lands past the last edge, and then goes again.
  WEFT_SHARED int64_t shuffled(uint64_t place) const {
    const uint64_t lows = uint64_t{1} << low_bits_;
    const auto turn = [](uint64_t half, uint64_t bound, uint64_t other, uint64_t key) {
      half += mix_word(static_cast<uint32_t>(other ^ key)) * bound >> 32;
      return half < bound ? half : half - bound;
    };
    do {
      const uint64_t high = turn(place >> low_bits_, highs_, place & (lows - 1), keys_[0]);
      const uint64_t low = turn(place & (lows - 1), lows, high, keys_[1]);
      place = turn(high, highs_, low, keys_[2]) << low_bits_ | low;
    } while (place >= count_);
    return static_cast<int64_t>(place);
  }

 private:
  uint64_t count_;
  bool directed_;
  int low_bits_;
  uint64_t highs_, skip_below_, keys_[4];
};

// Rewires `graph`, which is number `at` of the task's, in place. `start(edges)` is called for each layer, and
// returns what makes a round of it. `on_progress` is told the share done of this graph.
template <class Start>
void each_round(const LayeredEdges& graph, const Rewire& task, int64_t at, Start&& start,
                const OnProgress& on_progress) {
  RandomStream random(task.seed, task.first + at);
  for (int64_t layer = 0; layer + 1 < graph.layer_starts.size(); ++layer) {
    const int64_t first = graph.layer_starts[layer];
    const Edges edges{graph.from.data() + first, graph.to.data() + first,
                      graph.layer_starts[layer + 1] - first, graph.directed};
    auto make_round = start(edges);
    for (int64_t round = 0; round < edges.rounds(); ++round) {
      on_progress(static_cast<double>(first + edges.count * round / edges.rounds()) /
                  static_cast<double>(graph.from.size()));
      make_round(Round(edges, random));
    }
  }
}

// What all the graphs of one call may take in host memory.
inline int64_t graphs_that_fit(const Rewire& task, int64_t bytes_per_edge) {
  return std::clamp<int64_t>((int64_t{1} << 30) / (bytes_per_edge * (task.edges.from.size() + 1)), 1,
                             task.most);
}

// A graph to a thread, with its steps in order.
std::vector<LayeredEdges> rewire_on_threads(ThreadPool& pool, const Rewire& task);

}  // namespace weft::rewiring

// All the steps of a round of core/rewiring/swaps.h at once, with the outcome that they have in order. A step
// may make an edge only if the step that held it came earlier and gave it up, and no earlier step has made
// it. So the steps are settled in waves: each bids for its two new edges, and is made when it is the earliest
// bidder for both and their holders are known to have gone. Most are settled in the first wave.
#include "core/atomic.h"
#include "core/rewiring/swaps.h"
#include "cuda/launch.cuh"

namespace weft::cuda {
namespace {

using namespace rewiring;

constexpr int kWavesAtOnce = 5;
// With fewer edges than this for each thread of the host, those are done before the launches would be.
constexpr int64_t kLeastEdgesOfThread = 1 << 12;
constexpr uint32_t kTaken = UINT32_MAX;

enum State : uint8_t { kRefused, kOpen, kMade };

// An edge that is in the graph, or that a step would make.
struct Slot {
  uint64_t key;
  // Its step at the start of the round and 1, or 0 if it was not in the graph.
  uint32_t holder;
  // Higher from an earlier step.
  uint32_t bid;
};

struct Table {
  Edges edges;
  Slot* slots;
  uint32_t size;
  // For each step: the slots of its new edges, and its state.
  uint2* wanted;
  uint8_t* states;

  __device__ uint32_t slot_of(uint64_t key) const {
    uint32_t at = __umulhi(static_cast<uint32_t>(mix_bits(key)), size);
    for (uint64_t held; (held = swap_if(&slots[at].key, 0, key)) != 0 && held != key;)
      at = at + 1 == size ? 0 : at + 1;
    return at;
  }

  // Whether an edge is free for a step, as far as its holder goes.
  __device__ State release(uint32_t holder, uint32_t step) const {
    return holder == 0     ? kMade
           : holder > step ? kRefused
                           : static_cast<State>(load_shared(states + holder - 1));
  }
};

__device__ uint32_t bid_of(uint32_t step) { return kTaken - 1 - step; }

// An edge that is left over is held by a step after the last.
__global__ void enter(Table table, Round round) {
  const Edges& edges = table.edges;
  const int64_t step = global_thread();
  if (2 * step >= edges.count) return;
  table.slots[table.slot_of(edges.key_at(round.shuffled(2 * step)))].holder = step + 1;
  if (step == edges.steps()) return;
  const Swap swap = round[step];
  table.slots[table.slot_of(edges.key_at(swap.other))].holder = step + 1;
  table.states[step] = swap.is_tried(edges) ? kOpen : kRefused;
  if (swap.is_tried(edges))
    table.wanted[step] = {table.slot_of(swap.new_key(edges, 0)), table.slot_of(swap.new_key(edges, 1))};
}

__global__ void bid(Table table) {
  const int64_t step = global_thread();
  if (step >= table.edges.steps() || table.states[step] != kOpen) return;
  Slot *const one = table.slots + table.wanted[step].x, *const other = table.slots + table.wanted[step].y;
  const auto is_barred = [&](Slot* slot) {
    return load_shared(&slot->bid) == kTaken || table.release(slot->holder, step) == kRefused;
  };
  if (is_barred(one) | is_barred(other)) return store_shared(table.states + step, kRefused);
  raise_shared(&one->bid, bid_of(step));
  raise_shared(&other->bid, bid_of(step));
}

__global__ void settle(Table table, Round round, int32_t* is_unsettled) {
  const int64_t step = global_thread();
  if (step >= table.edges.steps() || table.states[step] != kOpen) return;
  Slot* const slots[] = {table.slots + table.wanted[step].x, table.slots + table.wanted[step].y};
  const bool has_won[] = {load_shared(&slots[0]->bid) == bid_of(step),
                          load_shared(&slots[1]->bid) == bid_of(step)};
  const bool is_made = has_won[0] && has_won[1] && table.release(slots[0]->holder, step) == kMade &&
                       table.release(slots[1]->holder, step) == kMade;
  for (int which = 0; which < 2; ++which)
    if (has_won[which]) store_shared(&slots[which]->bid, is_made ? kTaken : 0);
  if (is_made) {
    round[step].make(table.edges);
    store_shared(table.states + step, kMade);
  } else if (is_unsettled) {
    store_shared(is_unsettled, 1);
  }
}

// There are at most two keys for each edge.
int64_t slots_for(int64_t edges) { return 3 * edges + 1; }
int64_t bytes_for(int64_t edges) { return slots_for(edges) * int64_t{sizeof(Slot)} + 13 * edges; }

class AtOnce {
 public:
  AtOnce(Context& context, const Edges& edges)
      : context_(context),
        slots_(context.allocate<Slot>(slots_for(edges.count))),
        wanted_(context.allocate<uint2>(edges.steps())),
        states_(context.allocate<uint8_t>(edges.steps())),
        table_{edges, slots_.data(), static_cast<uint32_t>(slots_.size()), wanted_.data(), states_.data()} {}

  void operator()(const Round& round) {
    const Grid grid = grid_for(table_.edges.steps() + 1);
    context_.zero_bytes(slots_.data(), slots_.bytes());
    launch(context_, enter, grid, table_, round);
    for (bool is_settled = false; !is_settled;) {
      context_.throw_if_cancelled();
      const Array<int32_t> is_unsettled = context_.zeros<int32_t>(1);
      for (int wave = 1; wave <= kWavesAtOnce; ++wave) {
        launch(context_, bid, grid, table_);
        launch(context_, settle, grid, table_, round, wave == kWavesAtOnce ? is_unsettled.data() : nullptr);
      }
      is_settled = context_.download(is_unsettled)[0] == 0;
    }
  }

 private:
  Context& context_;
  const Array<Slot> slots_;
  const Array<uint2> wanted_;
  const Array<uint8_t> states_;
  const Table table_;
};

}  // namespace
}  // namespace weft::cuda

namespace weft {

std::vector<LayeredEdges> rewire(cuda::Context& context, const Rewire& task) {
  using namespace cuda;
  const int64_t edges = task.edges.from.size();
  if (edges < kLeastEdgesOfThread * context.pool().size() || slots_for(edges) > UINT32_MAX ||
      bytes_for(edges) > context.spare_bytes())
    return rewire_on_threads(context.pool(), task);
  std::vector<LayeredEdges> graphs(graphs_that_fit(task, 8), task.edges);
  for (int64_t at = 0; LayeredEdges & graph : graphs) {
    graph.from = context.upload(task.edges.from.data(), edges);
    graph.to = context.upload(task.edges.to.data(), edges);
    const auto start = [&](const Edges& layer) { return AtOnce(context, layer); };
    each_round(graph, task, at, start, [&](double done) {
      task.on_progress((static_cast<double>(at) + done) / static_cast<double>(task.most));
    });
    graph.from = context.download(graph.from);
    graph.to = context.download(graph.to);
    ++at;
  }
  return graphs;
}

}  // namespace weft

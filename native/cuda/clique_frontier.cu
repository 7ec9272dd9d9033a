// The nodes of the pivot search wait on one stack. Each round gives the top ones a warp each, and puts back
// what they leave: their unfinished parts, and above those their children. So all the card works on even a
// single root, and every launch is short. Rounds shrink as the stack fills, down to a plain depth-first
// search, for which room is kept; the stack cannot overflow.
#include "cuda/clique_frontier.h"
#include "cuda/clique_step.cuh"

namespace weft::cuda {
namespace {

constexpr int kWarps = 4;
constexpr int64_t kStackBytes = int64_t{128} << 20;
// Roots join a few at a time while the search is busy, so that their number measures its progress.
constexpr int64_t kFewestNewRoots = 64;

__global__ void __launch_bounds__(kWarps* kWarp)
    step_nodes(const __grid_constant__ Round round, const uint4* nodes, int64_t count) {
  extern __shared__ uint4 shared[];
  const int64_t node = global_thread() / kWarp;
  if (node >= count) return;
  uint32_t* own = reinterpret_cast<uint32_t*>(shared) +
                  threadIdx.x / kWarp * NodeStep::shared_words(round.matrices.words);
  NodeStep(round, nodes + node * round.node_length(), own).run();
}

__global__ void push_roots(Round round, int64_t first, int64_t count, uint4* nodes) {
  const int64_t at = global_thread();
  if (at >= count) return;
  const int32_t size = round.matrices.sizes[first + at];
  uint4* node = nodes + at * round.node_length();
  *reinterpret_cast<NodeHeader*>(node) = {static_cast<int32_t>(first + at), 1, 0, size};
  for (int32_t word = 0; word < round.matrices.words; ++word) {
    const int32_t left = size - 32 * word;
    reinterpret_cast<uint32_t*>(node + 1)[word] = left >= 32 ? ~0u : left > 0 ? (1u << left) - 1 : 0;
  }
}

// The leaves found since they were last collected, in a table that grows as the search deepens.
class LeafTable {
 public:
  LeafTable(Context& context, int32_t width, CliqueLeaves& leaves)
      : context_(context), columns_(width + 1), leaves_(leaves) {}

  uint64_t* with_rows(int64_t rows) {
    if (rows * columns_ > cells_.size()) {
      collect();
      cells_ = context_.zeros<uint64_t>(2 * rows * columns_);
    }
    return cells_.data();
  }

  void collect() {
    if (!cells_) return;
    const Array<uint64_t> found = context_.download(cells_);
    context_.zero_bytes(cells_.data(), cells_.bytes());
    for (int64_t at = 0; at < found.size(); ++at) {
      if (found[at] != 0)
        leaves_[{static_cast<int32_t>(at / columns_), static_cast<int32_t>(at % columns_)}].add(found[at]);
    }
  }

 private:
  Context& context_;
  const int64_t columns_;
  CliqueLeaves& leaves_;
  Array<uint64_t> cells_;
};

}  // namespace

void search_cliques(Context& context, const RootMatrices& matrices, int32_t least, int32_t most,
                    CliqueLeaves& leaves, const std::function<void(int64_t roots_done)>& on_progress) {
  constexpr int64_t kFan = NodeStep::kMostChildren;
  Round round{matrices, least, most, 1, nullptr, nullptr, nullptr, nullptr};
  const int64_t length = round.node_length();
  const int64_t levels = std::min(most, matrices.width) + 2, reserve = kFan * levels;
  // A round may fill one share of the free stack. A search that can go deep leaves more for later levels.
  const int64_t shares = levels > 16 ? 4 : 2;
  const int64_t roomy = context.affordable(kStackBytes, 3) / (length * int64_t{sizeof(uint4)});
  const int64_t largest_round = std::max<int64_t>(roomy / (shares * kFan), 1);
  const Array<uint4> stack = context.allocate<uint4>((roomy + reserve) * length);
  const Array<uint4> children = context.allocate<uint4>(kFan * largest_round * length);
  const Array<uint4> unfinished = context.allocate<uint4>(largest_round * length);
  const Array<RoundCounts> counts = context.allocate<RoundCounts>(1);
  round.children = children.data();
  round.unfinished = unfinished.data();
  round.counts = counts.data();
  LeafTable table(context, matrices.width, leaves);
  ReportTimer timer;

  int64_t top = 0, started = 0, done = 0, new_roots = kFewestNewRoots;
  const auto push = [&](const uint4* nodes, int64_t count) {
    if (count == 0) return;
    check(cudaMemcpyAsync(stack.data() + top * length, nodes, count * length * sizeof(uint4),
                          cudaMemcpyDeviceToDevice, context.stream()));
    top += count;
  };
  while (top > 0 || started < matrices.roots) {
    context.throw_if_cancelled();
    const int64_t affordable = std::max<int64_t>((roomy - top) / (shares * kFan), 1);
    if (top >= affordable) {
      new_roots = kFewestNewRoots;
    } else if (started < matrices.roots) {
      const int64_t count = std::min({matrices.roots - started, affordable - top, new_roots});
      launch(context, push_roots, grid_for(count), round, started, count, stack.data() + top * length);
      done = std::exchange(started, started + count);
      top += count;
      new_roots = 4 * count;
    }

    const int64_t count = std::min(top, affordable);
    top -= count;
    round.leaves = table.with_rows(round.most_held + 4);
    context.zero_bytes(counts.data(), counts.bytes());
    const size_t shared_bytes = kWarps * NodeStep::shared_words(matrices.words) * sizeof(uint32_t);
    launch(context, step_nodes, {divide_up<int64_t>(count, kWarps), kWarps * kWarp, shared_bytes}, round,
           stack.data() + top * length, count);
    RoundCounts left;
    context.download_bytes(&left, counts.data(), sizeof left);
    push(round.unfinished, left.unfinished);
    push(round.children, left.children);
    round.most_held = std::max(round.most_held, left.most_held);
    if (!timer.due()) continue;
    table.collect();
    on_progress(done);
  }
  table.collect();
}

}  // namespace weft::cuda

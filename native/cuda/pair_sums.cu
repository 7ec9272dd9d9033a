// A warp takes one middle vertex at a time: see core/counting/pair_walk.h. Most roots get a block, with a
// barrier between the phases. A heavy one gets the whole card, with a launch or more for each phase.
#include "core/counting/pair_walk.h"
#include "cuda/root_slices.cuh"

namespace weft::cuda {
namespace {

constexpr int kThreads = 256, kWarps = kThreads / kWarp;
constexpr int64_t kMostBlockWork = 1 << 22;
// A unit of work is a word of a bitmap, which is scattered and so dearer than an entry of a row.
constexpr int64_t kCost = 16;

using PairTotals = WideSums<PairSums::kCount>;

struct Warps {
  static constexpr int kLanes = kWarp;
  int own, count;

  __device__ int group() const { return own; }
  __device__ int groups() const { return count; }
  __device__ int lane() const { return lane_id(); }
  __device__ void sync_group() const { __syncwarp(); }
  __device__ void poll() const {}
  __device__ uint32_t increment(uint32_t& counter) const { return atomicAdd(&counter, 1); }
  __device__ void set_bit(uint64_t* bitmap, int32_t bit) const {
    atomicOr(reinterpret_cast<unsigned long long*>(bitmap) + bit / 64, 1ull << bit % 64);
  }
  __device__ int count_bits(uint64_t word) const { return __popcll(word); }
};

struct Inputs {
  RankedView graph;
  const uint32_t* triangles;
  bool adjacent_only;
  PairMemory memory;

  __device__ PairWalk<Warps> walk(Warps team, int64_t number, int32_t root) const {
    return {team, graph, triangles, adjacent_only, memory.of_team(number), root};
  }
};

__global__ void __launch_bounds__(kThreads)
    sum_light_roots(Inputs inputs, RootSlices::Slice slice, PairTotals* totals) {
  PairSums sums;
  for (int64_t task = blockIdx.x; task < slice.count; task += gridDim.x) {
    const auto walk =
        inputs.walk({static_cast<int>(threadIdx.x / kWarp), kWarps}, blockIdx.x, slice.roots[task]);
    for (int phase = 0; phase < kPairPhases; ++phase) {
      walk.run(static_cast<PairPhase>(phase), sums);
      __syncthreads();
    }
  }
  add_to_totals(totals, sums.sums);
}

__global__ void __launch_bounds__(kThreads)
    step_heavy_root(Inputs inputs, const int32_t* root, PairPhase phase, int32_t part, int32_t parts,
                    PairTotals* totals) {
  PairSums sums;
  const Warps team{static_cast<int>(global_thread() / kWarp), static_cast<int>(gridDim.x) * kWarps};
  inputs.walk(team, 0, *root).run(phase, sums, part, parts);
  add_to_totals(totals, sums.sums);
}

void sum_heavy(Context& context, const SumPairs& task, RootSlices& slices, PairTotals* totals) {
  const int64_t blocks = blocks_with_scratch(context, resident_blocks(context, step_heavy_root, kThreads),
                                             PairMemory(task.graph, kWarps).spare_words * sizeof(uint64_t));
  PairMemory memory(task.graph, static_cast<int>(blocks) * kWarps);
  const Array<uint64_t> words = context.zeros<uint64_t>(memory.words_per_team());
  memory.words = words.data();
  const Inputs inputs{task.graph.view(), task.triangles.data(), task.adjacent_only, memory};
  while (!slices.done() && slices.work() > kMostBlockWork) {
    const auto add_parts = static_cast<int32_t>(divide_up(slices.work(), blocks * kMostBlockWork));
    const int32_t* root = slices.take(0, 1, 1).roots;
    for (int number = 0; number < kPairPhases; ++number) {
      const auto phase = static_cast<PairPhase>(number);
      const int32_t parts = phase == PairPhase::add ? add_parts : 1;
      for (int32_t part = 0; part < parts; ++part) {
        if (part > 0) context.synchronize();
        context.throw_if_cancelled();
        launch(context, step_heavy_root, {blocks, kThreads}, inputs, root, phase, part, parts, totals);
      }
    }
  }
}

void sum_light(Context& context, const SumPairs& task, RootSlices& slices, PairTotals* totals) {
  constexpr int64_t kMostWaves = 256;
  PairMemory memory(task.graph, kWarps);
  const int64_t wanted =
      std::min<int64_t>(resident_blocks(context, sum_light_roots, kThreads), task.graph.pairs.size());
  const int64_t wave = blocks_with_scratch(context, wanted, memory.words_per_team() * sizeof(uint64_t));
  const Array<uint64_t> words = context.zeros<uint64_t>(wave * memory.words_per_team());
  memory.words = words.data();
  const Inputs inputs{task.graph.view(), task.triangles.data(), task.adjacent_only, memory};
  while (!slices.done()) {
    // Memory may allow too few blocks to fill the card, so the work of each is limited too.
    const int64_t waves = std::min(kMostBlockWork / slices.work(), kMostWaves);
    const auto slice = slices.take(0, wave, waves * wave);
    launch(context, sum_light_roots, {std::min(slice.count, wave), kThreads}, inputs, slice, totals);
    context.synchronize();
  }
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

PairSums sum_pairs(cuda::Context& context, const SumPairs& task) {
  using namespace cuda;
  const Totals<PairSums::kCount> totals(context);
  RootSlices slices(context, task.graph.pairs, task.graph.pairs.size(), kCost, task.on_progress);
  if (!slices.done() && slices.work() > kMostBlockWork) sum_heavy(context, task, slices, totals.data());
  if (!slices.done()) sum_light(context, task, slices, totals.data());
  return {totals.take()};
}

}  // namespace weft

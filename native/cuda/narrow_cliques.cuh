// Cliques at roots with at most 32 higher neighbours, which are nearly all the roots of a sparse graph. A
// warp takes a root, and a lane takes one neighbour, whose row of the bit matrix is one word.
#pragma once

#include "cuda/clique_frontier.h"
#include "cuda/root_slices.cuh"
#include "cuda/short_lists.cuh"

namespace weft::cuda {

inline constexpr int32_t kNarrow = kWarp;
// The totals are those of cliques of 3, 4 and 5 vertices.
using SmallCliques = WideSums<3>;

struct NarrowMemory {
  uint32_t rows[kNarrow];
  uint32_t filter[NeighbourFilter::kWords];
};

// Gives each member's row its higher neighbours among the members.
__device__ inline void fill_narrow_rows(const RankedView& graph, Neighbours own, NarrowMemory& memory) {
  const int32_t pairs = own.count * (own.count - 1) / 2;
  const int32_t member = lane_id() < own.count ? own.items[lane_id()] : 0;
  const bool has_list = lane_id() + 1 < own.count;
  const int64_t start = has_list ? graph.higher[member] : 0;
  const int32_t length = has_list ? graph.higher_count(member) : 0;
  const auto join = [&](int lower, int higher) { atomicOr(memory.rows + lower, 1u << higher); };
  memory.rows[lane_id()] = 0;
  __syncwarp();

  constexpr int32_t kEntriesPerSearch = 4;
  // Lists are read whole unless they are so long that a search for each pair is quicker.
  if (const JoinedLists lists(start, length); lists.length() <= kEntriesPerSearch * pairs) {
    const NeighbourFilter filter(own, memory.filter);
    lists.scan(graph, [&](int lower, int64_t, int32_t other) {
      filter.find(other, [&](int32_t higher) { join(lower, higher); });
    });
  } else {
    for (int32_t first = 0; first < pairs; first += kWarp) {
      const int32_t pair = min(first + lane_id(), pairs - 1);
      const auto from_top = static_cast<int32_t>((1 + sqrtf(1 + 8 * pair)) / 2);
      const int32_t lower = own.count - 1 - from_top,
                    higher = own.count - 1 - (pair - from_top * (from_top - 1) / 2);
      const int32_t* list = graph.indices + __shfl_sync(kAllLanes, start, lower);
      const int32_t count = __shfl_sync(kAllLanes, length, lower);
      if (position_in(list, count, __shfl_sync(kAllLanes, member, higher)) >= 0) join(lower, higher);
    }
  }
  __syncwarp();
}

template <bool kFives>
__global__ void __launch_bounds__(kLightWarps* kWarp)
    count_narrow(RankedView graph, RootSlices::Slice slice, SmallCliques* totals) {
  __shared__ NarrowMemory of_warp[kLightWarps];
  const int64_t task = global_thread() / kWarp;
  if (task >= slice.count) return;
  NarrowMemory& memory = of_warp[threadIdx.x / kWarp];
  fill_narrow_rows(graph, graph.above<false>(slice.roots[task]), memory);
  const uint32_t row = memory.rows[lane_id()];
  uint32_t fours = 0, fives = 0;
  for (uint32_t seconds = row; seconds != 0; seconds &= seconds - 1) {
    const uint32_t shared = row & memory.rows[__ffs(seconds) - 1];
    fours += __popc(shared);
    for (uint32_t thirds = shared; kFives && thirds != 0; thirds &= thirds - 1)
      fives += __popc(shared & memory.rows[__ffs(thirds) - 1]);
  }
  add_to_totals<3>(totals, {Wide{static_cast<uint32_t>(__popc(row)), 0}, Wide{fours, 0}, Wide{fives, 0}});
}

static __global__ void __launch_bounds__(kLightWarps* kWarp)
    fill_narrow_matrices(RankedView graph, const int32_t* roots, RootMatrices matrices) {
  __shared__ NarrowMemory of_warp[kLightWarps];
  const int64_t task = global_thread() / kWarp;
  if (task >= matrices.roots) return;
  NarrowMemory& memory = of_warp[threadIdx.x / kWarp];
  const Neighbours own = graph.above<false>(roots[task]);
  fill_narrow_rows(graph, own, memory);
  const uint32_t row = memory.rows[lane_id()];
  __syncwarp();
  for (uint32_t bits = row; bits != 0; bits &= bits - 1)
    atomicOr(memory.rows + __ffs(bits) - 1, 1u << lane_id());
  __syncwarp();
  if (lane_id() < own.count) matrices.of_root(task)[lane_id() * matrices.words] = memory.rows[lane_id()];
  if (lane_id() == 0) matrices.sizes[task] = own.count;
}

}  // namespace weft::cuda

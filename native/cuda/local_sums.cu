// One pass over the rows: see core/ops/local_sums.h. A few lanes take a short row, and a block takes a long
// one.
#include "core/ops/local_sums.h"
#include "cuda/root_slices.cuh"

namespace weft::cuda {
namespace {

constexpr int kThreads = 512, kShortRowLanes = 8;
constexpr int64_t kLongRow = 256;

template <int kLanes>
__device__ uint64_t sum_over_row(uint64_t value) {
  if constexpr (kLanes < kWarp) {
    return warp_sum<kLanes>(value);
  } else {
    __shared__ uint64_t of_warp[kThreads / kWarp];
    value = warp_sum(value);
    __syncthreads();
    if (lane_id() == 0) of_warp[threadIdx.x / kWarp] = value;
    __syncthreads();
    return warp_sum(lane_id() < kThreads / kWarp ? of_warp[lane_id()] : 0);
  }
}

template <int kLanes>
__global__ void __launch_bounds__(kThreads)
    sum_rows(RankedView graph, const uint32_t* triangles, int32_t begin, int32_t end,
             WideSums<LocalSums::kCount>* totals) {
  constexpr int kRows = kThreads / kLanes;
  LocalSums sums;
  for (int64_t first = begin + int64_t{blockIdx.x} * kRows; first < end;
       first += int64_t{gridDim.x} * kRows) {
    const int64_t v = first + threadIdx.x / kLanes;
    const int32_t degree = v < end ? graph.degree(static_cast<int32_t>(v)) : 0;
    uint64_t onward = 0, triangle_sides = 0;
    for (int32_t at = threadIdx.x % kLanes; at < degree; at += kLanes) {
      const int64_t entry = graph.offsets[v] + at;
      const int32_t other_degree = graph.degree(graph.indices[entry]);
      sums.add_entry(degree, other_degree, triangles[entry]);
      onward += other_degree - 1;
      triangle_sides += triangles[entry];
    }
    onward = sum_over_row<kLanes>(onward);
    triangle_sides = sum_over_row<kLanes>(triangle_sides);
    if (degree > 0 && threadIdx.x % kLanes == 0) sums.add_vertex(degree, onward, triangle_sides / 2);
  }
  add_to_totals(totals, sums.sums);
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

LocalSums sum_local(cuda::Context& context, const SumLocal& task) {
  using namespace cuda;
  const Totals<LocalSums::kCount> totals(context);
  const auto sum = [&](auto kernel, int64_t rows_per_block, int32_t begin, int32_t end) {
    const int64_t blocks = std::min<int64_t>(divide_up<int64_t>(end - begin, rows_per_block),
                                             4 * context.card().multiprocessors);
    launch(context, kernel, {blocks, kThreads}, task.graph.view(), task.triangles.data(), begin, end,
           totals.data());
  };
  const int32_t first_long = task.graph.first_of_degree(kLongRow);
  sum(sum_rows<kShortRowLanes>, kThreads / kShortRowLanes, 0, first_long);
  sum(sum_rows<kThreads>, 1, first_long, task.graph.vertices);
  return {totals.take()};
}

}  // namespace weft

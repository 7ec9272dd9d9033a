#include "core/best_list.h"
#include "core/ops/linear.h"
#include "cuda/teams.cuh"

namespace weft {
namespace cuda {
namespace {

constexpr int kThreads = 256, kWarps = kThreads / kWarp;

int64_t mean_length(const CsrView& matrix) { return matrix.entries / std::max(matrix.rows, 1) + 1; }

// What an entry of `left` adds: its weight times these entries of `right`.
struct Line {
  float weight;
  int64_t begin, end;
};

__device__ Line line_at(const SparseRowProduct& request, int64_t at) {
  const int64_t* const bounds = request.right.offsets + request.left.matrix.indices[at];
  return {request.left.weight(at), bounds[0], bounds[1]};
}

__device__ void add_line(const SparseRowProduct& request, int64_t row, Line line, int thread, int threads) {
  const CsrView& right = request.right;
  float* const sums = request.result + row * request.columns.count;
  for (int64_t entry = line.begin + thread; entry < line.end; entry += threads) {
    const int32_t place = request.columns.of(right.indices[entry]);
    if (place > request.last_column + row) break;
    if (place >= 0) atomicAdd(sums + place, right.values ? line.weight * right.values[entry] : line.weight);
  }
}

// `parts` blocks share a row. A warp takes an entry of it, and its lanes run along that row of `right`.
__global__ void add_products(SparseRowProduct request, int64_t first, int parts) {
  const int64_t row = first + blockIdx.x / parts, end = request.left.end(row);
  for (int64_t at = request.left.begin(row) + blockIdx.x % parts * kWarps + threadIdx.x / kWarp; at < end;
       at += parts * kWarps)
    add_line(request, row, line_at(request, at), lane_id(), kWarp);
}

// A block takes a row, and all of it adds one line before the next.
__global__ void add_products_in_order(SparseRowProduct request, int64_t first) {
  const int64_t row = first + blockIdx.x, end = request.left.end(row);
  for (int64_t start = request.left.begin(row); start < end; start += kWarp) {
    const Line own = start + lane_id() < end ? line_at(request, start + lane_id()) : Line{};
    for (int lane = 0; lane < kWarp && start + lane < end; ++lane) {
      const Line line{__shfl_sync(kAllLanes, own.weight, lane), __shfl_sync(kAllLanes, own.begin, lane),
                      __shfl_sync(kAllLanes, own.end, lane)};
      add_line(request, row, line, threadIdx.x, blockDim.x);
      __syncthreads();
    }
  }
}

constexpr int kStrip = 4 * kWarp;

// A warp sums one strip of one row. All the rows take a strip before the next, which so stays in cache.
__global__ void __launch_bounds__(kTeamBlock) sum_lines(DenseRowProduct request, int64_t first, int64_t end) {
  constexpr int kAtOnce = 8;
  const int64_t task = first + global_thread() / kWarp;
  if (task >= end) return;
  const ChosenRows& left = request.left;
  const int64_t row = task % left.count, column = task / left.count * kStrip + 4 * lane_id();
  const bool is_inside = column < request.width;
  float4 sum{};
  for (int64_t start = left.begin(row), stop = left.end(row); start < stop; start += kWarp) {
    const int64_t entry = start + lane_id();
    const int32_t own_line = entry < stop ? request.lines.of(left.matrix.indices[entry]) : -1;
    const float own_weight = own_line >= 0 ? left.weight(entry) : 0;
    for (int done = 0; done < kWarp && start + done < stop; done += kAtOnce) {
      float4 cells[kAtOnce];
#pragma unroll
      for (int at = 0; at < kAtOnce; ++at) {
        const int32_t line = __shfl_sync(kAllLanes, own_line, done + at);
        cells[at] =
            line >= 0 && is_inside
                ? __ldg(reinterpret_cast<const float4*>(request.table + line * request.width + column))
                : float4{};
      }
#pragma unroll
      for (int at = 0; at < kAtOnce; ++at) {
        const float weight = __shfl_sync(kAllLanes, own_weight, done + at);
        sum = {sum.x + weight * cells[at].x, sum.y + weight * cells[at].y, sum.z + weight * cells[at].z,
               sum.w + weight * cells[at].w};
      }
    }
  }
  if (!is_inside) return;
  const int64_t step = request.column_stride;
  float* const to = request.result + row * request.row_stride + column * step;
  to[0] = sum.x, to[step] = sum.y, to[2 * step] = sum.z, to[3 * step] = sum.w;
}

// A warp reads a row, and its first lane keeps the list. Few scores beat the worst of that.
__global__ void keep_largest(TopOfRows request, TopItems lists, int64_t first, int64_t end) {
  constexpr int kAtOnce = 4;
  const int64_t row = first + global_thread() / kWarp;
  if (row >= end) return;
  const float* const cells = request.table + row * request.width;
  const BestList list(lists, row);
  if (lane_id() == 0) list.clear();
  float worst = -FLT_MAX;
  for (int32_t start = 0; start < request.width; start += kAtOnce * kWarp) {
    float scores[kAtOnce];
#pragma unroll
    for (int at = 0; at < kAtOnce; ++at) {
      const int32_t column = start + at * kWarp + lane_id();
      scores[at] = column < request.width ? cells[column] * request.scales[column] : -FLT_MAX;
    }
#pragma unroll
    for (int at = 0; at < kAtOnce; ++at) {
      for (unsigned waiting = __ballot_sync(kAllLanes, scores[at] > worst); waiting; waiting &= waiting - 1) {
        const int lane = __ffs(waiting) - 1;
        const float score = __shfl_sync(kAllLanes, scores[at], lane);
        if (lane_id() == 0 && score > worst) {
          list.replace_worst(start + at * kWarp + lane, score);
          worst = list.worst_score();
        }
        worst = __shfl_sync(kAllLanes, worst, 0);
      }
    }
  }
  if (lane_id() == 0) list.finish(0);
}

}  // namespace
}  // namespace cuda

void add_row_products(cuda::Context& context, const SparseRowProduct& request) {
  using namespace cuda;
  const int64_t length = mean_length(request.left.matrix);
  const int parts = static_cast<int>(std::clamp<int64_t>(length / 32, 1, 16));
  const int64_t line = mean_length(request.right);
  // Counts come out the same in any order.
  const bool keeps_order = request.in_order && (request.left.matrix.values || request.right.values);
  in_launches(context, request.left.count, 8 * length * line, [&](int64_t first, int64_t end) {
    if (keeps_order)
      launch(context, add_products_in_order, {end - first, line > 2 * kWarp ? kThreads : 2 * kWarp}, request,
             first);
    else
      launch(context, add_products, {(end - first) * parts, kThreads}, request, first, parts);
  });
}

void multiply_rows(cuda::Context& context, const DenseRowProduct& request) {
  using namespace cuda;
  const int64_t tasks = request.left.count * divide_up<int64_t>(request.width, kStrip);
  in_launches(context, tasks, kStrip * mean_length(request.left.matrix), [&](int64_t first, int64_t end) {
    launch(context, sum_lines, grid_for((end - first) * kWarp, kTeamBlock), request, first, end);
  });
}

void top_of_rows(cuda::Context& context, const TopOfRows& request) {
  using namespace cuda;
  TopItems lists{};
  lists.k = request.k, lists.items = request.columns, lists.scores = request.scores;
  in_launches(context, request.count, request.width + 1024 * request.k, [&](int64_t first, int64_t end) {
    launch(context, keep_largest, grid_for((end - first) * kWarp, kTeamBlock), request, lists, first, end);
  });
}

}  // namespace weft

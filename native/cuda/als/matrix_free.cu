// Conjugate gradient in float32, one block a row. A product with the Gram matrix is Σ weight·(y·v)·y, so the
// matrix is never formed: each warp takes a share of the entries, and passes after the first hit the cache.
#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/solvers.h"

namespace weft::cuda {
namespace {

constexpr int kShortRowWarps = 4, kLongRowWarps = 16;

template <int Slots>
__device__ __forceinline__ void add_entries(const SolveRows& problem, int32_t row, const float (&v)[Slots],
                                            float (&out)[Slots], bool first) {
  constexpr int kTogether = Slots <= 5 ? 4 : Slots <= 9 ? 2 : 1;
  const int64_t end = problem.matrix.offsets[row + 1];
  for (int64_t base = problem.matrix.offsets[row] + threadIdx.x / kWarp * kTogether; base < end;
       base += blockDim.x / kWarp * kTogether) {
    float y[kTogether][Slots];
#pragma unroll
    for (int n = 0; n < kTogether; ++n) {
      const int64_t column = problem.matrix.indices[min(base + n, end - 1)];
#pragma unroll
      for (int k = 0; k < Slots; ++k) y[n][k] = coordinate(problem, column, k * kWarp + lane_id());
    }
#pragma unroll
    for (int n = 0; n < kTogether; ++n) {
      const int64_t entry = min(base + n, end - 1);
      float scale = problem.objective.weight(problem.matrix.values[entry]) * warp_dot(y[n], v);
      if (first) scale -= target_of(problem, entry);
      if (base + n >= end) scale = 0;
#pragma unroll
      for (int k = 0; k < Slots; ++k) out[k] += scale * y[n][k];
    }
  }
}

template <int Slots>
__device__ __forceinline__ void add_gram(const SolveRows& problem, const float (&v)[Slots],
                                         float (&out)[Slots]) {
  for (int line = threadIdx.x / kWarp; line < problem.factors; line += blockDim.x / kWarp) {
    float mine = 0;
#pragma unroll
    for (int k = 0; k < Slots; ++k) mine = k == line / kWarp ? v[k] : mine;
    const float scale = __shfl_sync(kAllLanes, mine, line % kWarp);
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      const int at = k * kWarp + lane_id();
      if (at < problem.factors) out[k] += scale * problem.objective.gram[line * problem.factors + at];
    }
  }
}

template <int Slots>
__global__ void __launch_bounds__(kLongRowWarps* kWarp)
    solve_rows_from_entries(SolveRows problem, const RowPiece* pieces) {
  extern __shared__ float shares[];
  const RowPiece piece = pieces[blockIdx.x];
  if (piece.index > 0) return;
  if (piece.length == 0) return clear_row(problem, piece.row);

  conjugate_gradient<Slots>(problem, piece.row, [&](const float(&v)[Slots], float(&out)[Slots], bool first) {
    float mine[Slots] = {};
    add_entries(problem, piece.row, v, mine, first);
    if (problem.objective.implicit()) add_gram(problem, v, mine);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Slots; ++k) shares[k * blockDim.x + threadIdx.x] = mine[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      out[k] = 0;
      for (int from = lane_id(); from < blockDim.x; from += kWarp) out[k] += shares[k * blockDim.x + from];
    }
  });
}

template <int Slots>
void solve_with(Context& context, const RowSchedule& schedule, const SolveRows& problem) {
  const int64_t budget = (int64_t{context.card().multiprocessors} << 21) / (Slots * (problem.cg_steps + 1));
  const auto launch_on = [&](const RowPiece* pieces, int64_t count, int warps) {
    launch(context, solve_rows_from_entries<Slots>,
           {count, warps * kWarp, warps * kWarp * Slots * sizeof(float)}, problem, pieces);
  };
  schedule.for_each_launch(context, budget, 16 + (problem.objective.implicit() ? problem.factors : 0),
                           [&](PieceRange range) {
                             launch_on(range.pieces, range.cut, kLongRowWarps);
                             launch_on(range.pieces + range.cut, range.count - range.cut, kShortRowWarps);
                           });
}

}  // namespace

void solve_matrix_free(Context& context, const RowSchedule& schedule, const SolveRows& problem) {
  const int slots = divide_up(problem.unknowns(), kWarp);
  if (slots <= 2) return solve_with<2>(context, schedule, problem);
  if (slots <= 5) return solve_with<5>(context, schedule, problem);
  if (slots <= 9) return solve_with<9>(context, schedule, problem);
  solve_with<divide_up(kMaxFactors + 1, kWarp)>(context, schedule, problem);
}

}  // namespace weft::cuda

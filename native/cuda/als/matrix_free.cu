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
  constexpr int kTogether = Slots <= 4 ? 8 : Slots <= 9 ? 4 : 1;
  const int warps = blockDim.x / kWarp;
  const int64_t end = problem.matrix.offsets[row + 1];
  for (int64_t base = problem.matrix.offsets[row] + threadIdx.x / kWarp; base < end; base += blockDim.x) {
    // Each lane reads one entry, so that the gathers below wait for nothing else.
    const int64_t entry = base + lane_id() * warps;
    const bool present = entry < end;
    const int32_t column = present ? problem.matrix.indices[entry] : 0;
    const float weight = present ? problem.objective.weight(problem.matrix.values[entry]) : 0;
    const float target = present && first ? target_of(problem, entry) : 0;
    for (int lane = 0; lane < kWarp && base + lane * warps < end; lane += kTogether) {
      float y[kTogether][Slots];
#pragma unroll
      for (int n = 0; n < kTogether; ++n) {
        const int32_t source = __shfl_sync(kAllLanes, column, lane + n);
#pragma unroll
        for (int k = 0; k < Slots; ++k) y[n][k] = coordinate(problem, source, k * kWarp + lane_id());
      }
#pragma unroll
      for (int n = 0; n < kTogether; ++n) {
        const float scale = __shfl_sync(kAllLanes, weight * warp_dot(y[n], v) - target, lane + n);
#pragma unroll
        for (int k = 0; k < Slots; ++k) out[k] += scale * y[n][k];
      }
    }
  }
}

template <int Slots>
__device__ __forceinline__ void add_gram(const SolveRows& problem, const float (&v)[Slots],
                                         float (&out)[Slots]) {
  // Slot by slot, because an index that varies would put the solver's vectors in memory.
#pragma unroll
  for (int slot = 0; slot < Slots; ++slot) {
    const int end = min(problem.factors, (slot + 1) * kWarp);
#pragma unroll 1
    for (int line = slot * kWarp + threadIdx.x / kWarp; line < end; line += blockDim.x / kWarp) {
      const float scale = __shfl_sync(kAllLanes, v[slot], line % kWarp);
#pragma unroll
      for (int k = 0; k < Slots; ++k) {
        const int at = k * kWarp + lane_id();
        if (at < problem.factors) out[k] += scale * problem.objective.gram[line * problem.factors + at];
      }
    }
  }
}

template <int Slots>
__global__ void __launch_bounds__(kLongRowWarps* kWarp)
    solve_rows_from_entries(const __grid_constant__ SolveRows problem, const RowPiece* pieces) {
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
  if (slots <= 4) return solve_with<4>(context, schedule, problem);
  if (slots <= 9) return solve_with<9>(context, schedule, problem);
  solve_with<divide_up(kMaxFactors + 1, kWarp)>(context, schedule, problem);
}

}  // namespace weft::cuda

// The exact solver, one block a row: forms the lower triangle of the system in float32 and factors it as
// LDLᵀ. The right-hand side rides along as a last row, so the factorisation does the forward substitution
// too. The matrix lives in shared memory when it fits, and else in a scratch array that stays in the cache.
#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/solvers.h"
#include "cuda/tile_product.cuh"

namespace weft::cuda {
namespace {

// `size` rows of the system, then the right-hand side, then the pivots.
struct System {
  float* cells;
  int size;

  // An odd stride keeps a column free of bank conflicts.
  __host__ __device__ static int floats(int size) { return (size + 2) * (size | 1); }
  __device__ float& operator()(int row, int column) const { return cells[row * (size | 1) + column]; }
  __device__ float& right_side(int at) const { return (*this)(size, at); }
  __device__ float& diagonal(int at) const { return (*this)(size + 1, at); }

  __device__ float inverse_pivot(int at) const {
    const float pivot = (*this)(at, at);
    return pivot <= kPivotFloor * diagonal(at) ? 0 : 1 / pivot;
  }
};

__device__ void form(const SolveRows& problem, int32_t row, const System& system) {
  const int64_t first = problem.matrix.offsets[row], length = problem.matrix.length(row);
  const int size = system.size;
  const auto y = [&](int64_t k, int at) {
    return coordinate(problem, problem.matrix.indices[first + k], at);
  };
  for (int top = 0; top <= size; top += kTile) {
    for (int left = 0; left <= top && left < size; left += kTile) {
      TileProduct tile;
      tile.add<Contiguous::lines>(
          length,
          [&](int64_t k, int line) {
            if (top + line == size) return target_of(problem, first + k);
            return problem.objective.weight(problem.matrix.values[first + k]) * y(k, top + line);
          },
          [&](int64_t k, int line) { return y(k, left + line); });
      tile.for_each([&](int down, int across, float sum) {
        const int i = top + down, j = left + across;
        if (i > size || j > i || j == size) return;
        if (i < size && problem.objective.implicit()) sum += problem.objective.gram[i * size + j];
        if (i == j) system.diagonal(i) = sum += problem.ridge_of(i, problem.objective.ridge(length));
        system(i, j) = sum;
      });
    }
  }
}

__device__ void solve(const SolveRows& problem, int32_t row, const System& system) {
  const int size = system.size;
  for (int k = 0; k < size; ++k) {
    __syncthreads();
    const float inverse = system.inverse_pivot(k);
    for (int i = k + 1 + threadIdx.x / kWarp; i <= size; i += kTileThreads / kWarp) {
      const float scale = system(i, k) * inverse;
      for (int j = k + 1 + lane_id(); j <= i && j < size; j += kWarp) system(i, j) -= scale * system(j, k);
    }
  }
  for (int k = size - 1; k >= 0; --k) {
    __syncthreads();
    const float x = system.right_side(k) * system.inverse_pivot(k);
    for (int j = threadIdx.x; j < k; j += kTileThreads) system.right_side(j) -= system(k, j) * x;
    if (threadIdx.x == 0) problem.unknown(row, k) = x;
  }
}

__global__ void __launch_bounds__(kTileThreads)
    solve_rows_exactly(SolveRows problem, PieceRange range, float* scratch) {
  extern __shared__ float shared_cells[];
  const int size = problem.unknowns();
  const System system{scratch ? scratch + int64_t{blockIdx.x} * System::floats(size) : shared_cells, size};
  for (int64_t at = blockIdx.x; at < range.count; at += gridDim.x) {
    const RowPiece piece = range.pieces[at];
    if (piece.length == 0) clear_row(problem, piece.row);
    if (piece.length == 0 || piece.index > 0) continue;
    form(problem, piece.row, system);
    solve(problem, piece.row, system);
  }
}

}  // namespace

void solve_exact(Context& context, const RowSchedule& schedule, const SolveRows& problem) {
  constexpr size_t kTileBytes = 10 << 10;
  const int size = problem.unknowns(), multiprocessors = context.card().multiprocessors;
  const size_t bytes = System::floats(size) * sizeof(float);
  const bool in_shared = bytes + kTileBytes <= context.card().shared_bytes;
  const int64_t systems =
      std::clamp<int64_t>(context.spare_bytes() / static_cast<int64_t>(bytes), 1, 2 * multiprocessors);
  const Array<float> scratch =
      in_shared ? Array<float>() : context.allocate<float>(systems * System::floats(size));
  const int64_t tiles = divide_up(size + 1, kTile);
  schedule.for_each_launch(context, ((in_shared ? 2 * multiprocessors : systems) << 17) / (tiles * tiles),
                           2 * size, [&](PieceRange range) {
                             const int64_t blocks = in_shared ? range.count : std::min(range.count, systems);
                             launch(context, solve_rows_exactly,
                                    {blocks, kTileThreads, in_shared ? bytes : 0}, problem, range,
                                    scratch.data());
                           });
}

}  // namespace weft::cuda

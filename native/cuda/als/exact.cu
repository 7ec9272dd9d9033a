// The exact solver, one block a row: forms the lower triangle of the system in float32 and factors it as
// LDLᵀ, eight columns at a time.
//
// The triangle is cut into tiles of 8 × 8, which threads keep in their registers. Both the row's vectors and
// a factored panel go through shared memory as lines whose outer products are added to the tiles, so forming
// and factoring are one loop, in which four loads feed 64 multiplications. A triangle with more tiles than a
// block has threads lives in a scratch array that stays in the cache.
#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/solvers.h"

namespace weft::cuda {
namespace {

constexpr int kEdge = 8, kMostThreads = 576;
static_assert(kMaxFactors + kEdge <= kMostThreads, "Each unknown has a thread");

struct alignas(16) Tile {
  float cells[kEdge][kEdge];
};

struct Layout {
  // Tiles along the diagonal, and vectors that are staged at once.
  int side, staged;

  __host__ __device__ int width() const { return kEdge * side; }
  __host__ __device__ int tiles() const { return side * (side + 1) / 2; }
  size_t shared_bytes() const { return sizeof(float) * (2 * staged + 2) * width() + sizeof(Tile); }
};

struct Shared : Layout {
  float *left, *right;
  // The right-hand side, which becomes the solution.
  float* vector;
  // The diagonal, which becomes the inverse pivots.
  float* pivots;
  // L's last tile on the diagonal.
  Tile* corner;

  __device__ Shared(Layout layout, float* memory)
      : Layout(layout),
        left(memory),
        right(left + staged * width()),
        vector(right + staged * width()),
        pivots(vector + width()),
        corner(reinterpret_cast<Tile*>(pivots + width())) {}

  // A line holds the first halves of all tiles and then their second halves, so that neighbours read
  // different banks.
  __device__ int place(int line, int at) const {
    return line * width() + (at / 4 % 2 * side + at / kEdge) * 4 + at % 4;
  }

  __device__ __forceinline__ void add_lines(int count, Tile& tile, int down, int across) const {
    const auto *lefts = reinterpret_cast<const float4*>(left) + down,
               *rights = reinterpret_cast<const float4*>(right) + across;
#pragma unroll 4
    for (int line = 0; line < count; ++line, lefts += 2 * side, rights += 2 * side) {
      const float4 a0 = lefts[0], a1 = lefts[side], b0 = rights[0], b1 = rights[side];
      const float a[] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w},
                  b[] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
      for (int at = 0; at < kEdge * kEdge; ++at)
        tile.cells[at / kEdge][at % kEdge] += a[at / kEdge] * b[at % kEdge];
    }
  }
};

template <bool InRegisters>
class Triangle {
 public:
  __device__ Triangle(const Layout& layout, Tile* stored)
      : layout_(layout), stored_(stored), own_place_(place_of(threadIdx.x)) {}

  // Calls `body(tile, down, across)` on each tile for which `wanted(down, across)` holds.
  template <class Wanted, class Body>
  __device__ __forceinline__ void where(Wanted&& wanted, Body&& body) {
    if constexpr (InRegisters) {
      if (threadIdx.x < layout_.tiles() && wanted(own_place_.x, own_place_.y))
        body(own_, own_place_.x, own_place_.y);
    } else {
      for (int at = threadIdx.x; at < layout_.tiles(); at += blockDim.x) {
        const int2 place = place_of(at);
        if (!wanted(place.x, place.y)) continue;
        Tile tile = stored_[at];
        body(tile, place.x, place.y);
        stored_[at] = tile;
      }
    }
  }

  template <class Body>
  __device__ __forceinline__ void each(Body&& body) {
    where([](int, int) { return true; }, body);
  }

 private:
  // By columns from the last, so that the tiles that remain to be factored lie in the fewest warps.
  __device__ int2 place_of(int at) const {
    const int column = static_cast<int>((sqrtf(8.f * at + 5) - 1) / 2);
    return {layout_.side - 1 - (at - column * (column + 1) / 2), layout_.side - 1 - column};
  }

  const Layout layout_;
  Tile* const stored_;
  const int2 own_place_;
  Tile own_;
};

template <class Tiles>
__device__ __forceinline__ void form(const SolveRows& problem, int32_t row, const Shared& shared,
                                     Tiles& tiles) {
  const int size = problem.unknowns(), own = threadIdx.x;
  tiles.each([&](Tile& tile, int down, int across) {
#pragma unroll
    for (int at = 0; at < kEdge * kEdge; ++at) {
      const int i = kEdge * down + at / kEdge, j = kEdge * across + at % kEdge;
      tile.cells[at / kEdge][at % kEdge] =
          problem.objective.implicit() && i < size && j < size ? problem.objective.gram[i * size + j] : 0;
    }
  });

  float right_side = 0;
  const int64_t end = problem.matrix.offsets[row + 1];
  for (int64_t base = problem.matrix.offsets[row]; base < end; base += shared.staged) {
    const int count = static_cast<int>(min(end - base, int64_t{shared.staged}));
    // Each lane reads one entry, so that the gathers below wait for nothing else.
    const int64_t entry = base + min(lane_id(), count - 1);
    const int32_t column = problem.matrix.indices[entry];
    const float weight = problem.objective.weight(problem.matrix.values[entry]);
    const float target = lane_id() < count ? target_of(problem, entry) : 0;
    __syncthreads();
    for (int first = 0; first < count && own - lane_id() < shared.width(); first += kEdge) {
      float y[kEdge];
#pragma unroll
      for (int n = 0; n < kEdge; ++n)
        y[n] = coordinate(problem, __shfl_sync(kAllLanes, column, first + n), own);
#pragma unroll
      for (int n = 0; n < kEdge; ++n) {
        right_side += __shfl_sync(kAllLanes, target, first + n) * y[n];
        const float weighted = __shfl_sync(kAllLanes, weight, first + n) * y[n];
        if (own >= shared.width()) continue;
        shared.left[shared.place(first + n, own)] = weighted;
        shared.right[shared.place(first + n, own)] = y[n];
      }
    }
    __syncthreads();
    tiles.each([&](Tile& tile, int down, int across) { shared.add_lines(count, tile, down, across); });
  }

  if (own < shared.width()) shared.vector[own] = right_side;
  const float ridge = problem.objective.ridge(problem.matrix.length(row));
  tiles.where([](int down, int across) { return down == across; },
              [&](Tile& tile, int down, int) {
#pragma unroll
                for (int at = 0; at < kEdge; ++at) {
                  tile.cells[at][at] = problem.with_ridge(tile.cells[at][at], kEdge * down + at, ridge);
                  shared.pivots[kEdge * down + at] = tile.cells[at][at];
                }
              });
  __syncthreads();
}

__device__ __forceinline__ void factor_corner(const Shared& shared, Tile& tile, int step) {
  float *vector = shared.vector + kEdge * step, *pivots = shared.pivots + kEdge * step;
#pragma unroll
  for (int k = 0; k < kEdge; ++k) {
    const float inverse = tile.cells[k][k] <= kPivotFloor * pivots[k] ? 0 : 1 / tile.cells[k][k];
    pivots[k] = inverse;
#pragma unroll
    for (int i = k + 1; i < kEdge; ++i) {
      const float scale = shared.corner->cells[i][k] = tile.cells[i][k] * inverse;
      vector[i] -= scale * vector[k];
#pragma unroll
      for (int j = k + 1; j <= i; ++j) tile.cells[i][j] -= scale * tile.cells[j][k];
    }
  }
}

// Finishes a tile under the corner, and stages its columns as the lines that the tiles to its right lose.
__device__ __forceinline__ void factor_panel(const Shared& shared, Tile& tile, int down, int step) {
  float taken[kEdge] = {};
#pragma unroll
  for (int k = 0; k < kEdge; ++k) {
    const float inverse = shared.pivots[kEdge * step + k], known = shared.vector[kEdge * step + k];
#pragma unroll
    for (int i = 0; i < kEdge; ++i) {
      const float value = tile.cells[i][k];
#pragma unroll
      for (int j = k + 1; j < kEdge; ++j) tile.cells[i][j] -= value * shared.corner->cells[j][k];
      taken[i] += value * inverse * known;
    }
#pragma unroll
    for (int i = 0; i < kEdge; i += 4) {
      const float4 v{tile.cells[i][k], tile.cells[i + 1][k], tile.cells[i + 2][k], tile.cells[i + 3][k]};
      const int place = shared.place(k, kEdge * down + i);
      *reinterpret_cast<float4*>(shared.right + place) = v;
      *reinterpret_cast<float4*>(shared.left + place) = {-inverse * v.x, -inverse * v.y, -inverse * v.z,
                                                         -inverse * v.w};
    }
  }
#pragma unroll
  for (int i = 0; i < kEdge; ++i) shared.vector[kEdge * down + i] -= taken[i];
}

// Leaves L·D in the tiles, and does the forward substitution on the way.
template <class Tiles>
__device__ __forceinline__ void factor(const Shared& shared, Tiles& tiles) {
  for (int step = 0; step < shared.side; ++step) {
    tiles.where([&](int down, int across) { return down == step && across == step; },
                [&](Tile& tile, int, int) { factor_corner(shared, tile, step); });
    __syncthreads();
    tiles.where([&](int down, int across) { return down > step && across == step; },
                [&](Tile& tile, int down, int) { factor_panel(shared, tile, down, step); });
    __syncthreads();
    tiles.where([&](int, int across) { return across > step; },
                [&](Tile& tile, int down, int across) { shared.add_lines(kEdge, tile, down, across); });
  }
}

template <class Tiles>
__device__ __forceinline__ void substitute_back(const Shared& shared, Tiles& tiles) {
  for (int step = shared.side - 1; step >= 0; --step) {
    float* const x = shared.vector + kEdge * step;
    tiles.where([&](int down, int across) { return down == step && across == step; },
                [&](Tile& tile, int, int) {
                  float solved[kEdge];
#pragma unroll
                  for (int k = kEdge - 1; k >= 0; --k) {
                    float rest = x[k];
#pragma unroll
                    for (int i = kEdge - 1; i > k; --i) rest -= tile.cells[i][k] * solved[i];
                    x[k] = solved[k] = rest * shared.pivots[kEdge * step + k];
                  }
                });
    __syncthreads();
    tiles.where([&](int down, int across) { return down == step && across < step; },
                [&](Tile& tile, int, int across) {
                  float taken[kEdge] = {};
#pragma unroll
                  for (int at = 0; at < kEdge * kEdge; ++at)
                    taken[at % kEdge] += tile.cells[at / kEdge][at % kEdge] * x[at / kEdge];
#pragma unroll
                  for (int k = 0; k < kEdge; ++k) shared.vector[kEdge * across + k] -= taken[k];
                });
    __syncthreads();
  }
}

template <bool InRegisters>
__global__ void __launch_bounds__(kMostThreads)
    solve_rows_exactly(const __grid_constant__ SolveRows problem, PieceRange range, Layout layout,
                       Tile* scratch) {
  extern __shared__ float4 shared_bytes[];
  const Shared shared(layout, reinterpret_cast<float*>(shared_bytes));
  Triangle<InRegisters> tiles(layout, InRegisters ? nullptr : scratch + int64_t{blockIdx.x} * layout.tiles());
  for (int64_t at = blockIdx.x; at < range.count; at += gridDim.x) {
    const RowPiece piece = range.pieces[at];
    if (piece.length == 0) clear_row(problem, piece.row);
    if (piece.length == 0 || piece.index > 0) continue;
    form(problem, piece.row, shared, tiles);
    factor(shared, tiles);
    substitute_back(shared, tiles);
    if (threadIdx.x < problem.unknowns())
      problem.unknown(piece.row, threadIdx.x) = shared.vector[threadIdx.x];
  }
}

}  // namespace

void solve_exact(Context& context, const RowSchedule& schedule, const SolveRows& problem) {
  const int side = divide_up(problem.unknowns(), kEdge), multiprocessors = context.card().multiprocessors;
  // A stage takes under 64 KB, which is all that Turing has.
  const Layout layout{side, side <= 16 ? kWarp : side <= 48 ? 2 * kEdge : kEdge};
  const bool in_registers = layout.tiles() <= kMostThreads;
  const int threads = std::min(round_up(std::max(layout.tiles(), layout.width()), kWarp), kMostThreads);
  const int64_t systems = std::clamp<int64_t>(
      context.spare_bytes() / (layout.tiles() * int64_t{sizeof(Tile)}), 1, multiprocessors);
  const Array<Tile> scratch = context.allocate<Tile>(in_registers ? 0 : systems * layout.tiles());
  const int64_t budget = (in_registers ? int64_t{multiprocessors} << 26 : systems << 22) / threads;
  schedule.for_each_launch(context, budget, layout.width(), [&](PieceRange range) {
    launch(context, in_registers ? solve_rows_exactly<true> : solve_rows_exactly<false>,
           {in_registers ? range.count : std::min(range.count, systems), threads, layout.shared_bytes()},
           problem, range, layout, scratch.data());
  });
}

}  // namespace weft::cuda

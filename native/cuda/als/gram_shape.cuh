// How a row's normal equations are cut up for the tensor cores, and shared among warps.
//
// The matrix is `Blocks` blocks of 8 columns wide, and its last two columns hold the right-hand side. A cell
// is what one instruction sums: the 16 lines of a tile, by one block. Only the cells from the diagonal
// rightwards are kept. `Blocks` is odd, which puts the vectors of a stage in different banks with no padding,
// and leaves the last tile with 8 lines.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "cuda/als/agreed.cuh"

namespace weft::cuda {

// At four registers a cell, this leaves a thread about 60 for everything else.
constexpr int kMostCellsPerWarp = 49;

template <int Blocks>
struct GramShape {
  static_assert(Blocks % 2 == 1);
  static constexpr int kWidth = 8 * Blocks, kMostUnknowns = kWidth - 2;
  static constexpr int kTiles = (Blocks + 1) / 2, kCells = kTiles * kTiles;
  static constexpr int kWarps = std::bit_ceil(unsigned{divide_up(kCells, kMostCellsPerWarp)});
  static constexpr int kThreads = kWarps * kWarp;

  // Tiles are dealt to the warps forwards and backwards in turn, which evens out their cells.
  __host__ __device__ static constexpr int tile_of(int warp, int turn) {
    return turn * kWarps + (turn % 2 ? kWarps - 1 - warp : warp);
  }
  __host__ __device__ static constexpr int turns_of(int warp) {
    return kTiles / kWarps + (tile_of(warp, kTiles / kWarps) < kTiles);
  }
  __host__ __device__ static constexpr bool has_lower_half(int tile) { return tile < kTiles - 1; }

  // The sum of the tile numbers that a warp is dealt before this turn.
  __host__ __device__ static constexpr int tiles_before(int warp, int turn) {
    return (turn * (turn - 1) * kWarps + turn / 2 * 2 * (kWarps - 1)) / 2 + turn % 2 * warp;
  }
  // A warp keeps its cells one after the other.
  __host__ __device__ static constexpr int cells_before(int warp, int turn) {
    return turn * Blocks - 2 * tiles_before(warp, turn);
  }
  __host__ __device__ static constexpr int cell_slot(int warp, int turn, int block) {
    return cells_before(warp, turn) + block - 2 * tile_of(warp, turn);
  }
  __host__ __device__ static constexpr int most_cells() {
    int most = 0;
    for (int warp = 0; warp < kWarps; ++warp) most = std::max(most, cells_before(warp, turns_of(warp)));
    return most;
  }

  __device__ __forceinline__ static int this_warp() {
    return kWarps == 1 ? 0 : agreed(static_cast<int>(threadIdx.x / kWarp));
  }

  // Calls `body` with the warp as a constant, so that its loops unroll to constant register indices. Each
  // warp gets its own copy of the code, and the instruction cache is small, so a body does no more than it
  // must.
  template <int First = 0, int Count = kWarps, class Body>
  __device__ __forceinline__ static void as_warp(int warp, Body&& body) {
    if constexpr (Count == 1)
      body(std::integral_constant<int, First>{});
    else if (warp < First + Count / 2)
      as_warp<First, Count / 2>(warp, body);
    else
      as_warp<First + Count / 2, Count / 2>(warp, body);
  }

  __device__ __forceinline__ static void synchronize() { kWarps == 1 ? __syncwarp() : __syncthreads(); }
};

// The float4s that the matrix takes in memory: slot s of thread t is at s·kThreads + t.
template <int Blocks>
constexpr int kStoredVectors = GramShape<Blocks>::most_cells() * GramShape<Blocks>::kThreads;

}  // namespace weft::cuda

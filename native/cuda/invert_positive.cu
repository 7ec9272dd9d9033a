// The products of a sweep are in plain float32, which every card has and the lists need. A block makes one
// tile, and each of its threads 8 × 8 of that in registers, while the next terms arrive in shared memory.
#include "core/linear/sweep.h"
#include "cuda/on_card.cuh"
#include "cuda/tensor_core.cuh"

namespace weft {
namespace cuda {
namespace {

using linear::kPackedTile, linear::kPitch, linear::kTile, linear::Sweep;

constexpr int kThreads = 256, kTerms = 16, kHalf = kTile / 2;

// Of two packed tiles: result = leftᵀ·right, or with `Subtracts`, result −= that.
template <bool Subtracts>
__device__ __forceinline__ void multiply_packed(const float* left, const float* right, float* result,
                                                int64_t stride) {
  __shared__ float4 lefts[2][kTerms][kTile / 4], rights[2][kTerms][kTile / 4];
  const int warp = threadIdx.x / kWarp, lane = lane_id();
  // A warp covers 4 × 8 threads, so that it reads few words of either operand.
  const int down = warp / 2 * 4 + lane / 8, across = warp % 2 * 8 + lane % 8;
  const auto fetch = [&](int batch) {
#pragma unroll
    for (int part = 0; part < kTerms; part += kThreads / kWarp) {
      const int term = part + warp, from = (batch * kTerms + term) * kPitch + 4 * lane;
      copy_async<false>(&lefts[batch % 2][term][lane], reinterpret_cast<const float4*>(left + from), 0);
      copy_async<false>(&rights[batch % 2][term][lane], reinterpret_cast<const float4*>(right + from), 0);
    }
  };
  float sums[8][8] = {};
  fetch(0);
#pragma unroll 1
  for (int batch = 0; batch < kTile / kTerms; ++batch) {
    await_copies();
    __syncthreads();
    if (batch + 1 < kTile / kTerms) fetch(batch + 1);
#pragma unroll
    for (int term = 0; term < kTerms; ++term) {
      const float4 *a = &lefts[batch % 2][term][down], *b = &rights[batch % 2][term][across];
      const float4 a0 = a[0], a1 = a[kHalf / 4], b0 = b[0], b1 = b[kHalf / 4];
      const float rows[] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
      const float columns[] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
      for (int cell = 0; cell < 64; ++cell) sums[cell / 8][cell % 8] += rows[cell / 8] * columns[cell % 8];
    }
  }
  // Several cells are read before any is written, or each would wait for the one before.
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const auto place = [&](int at) {
      return reinterpret_cast<float4*>(result + (half * kHalf + 4 * down + at / 2) * stride +
                                       at % 2 * kHalf) +
             across;
    };
    float4 held[8] = {};
#pragma unroll
    for (int at = 0; Subtracts && at < 8; ++at) held[at] = __ldcs(place(at));
#pragma unroll
    for (int at = 0; at < 8; ++at) {
      const float* sum = &sums[4 * half + at / 2][4 * (at % 2)];
      const float sign = Subtracts ? -1 : 1;
      *place(at) = {held[at].x + sign * sum[0], held[at].y + sign * sum[1], held[at].z + sign * sum[2],
                    held[at].w + sign * sum[3]};
    }
  }
}

__global__ void __launch_bounds__(kThreads, 2) halve_rows(Sweep sweep) {
  const int64_t start = int64_t{blockIdx.x} * kPackedTile;
  multiply_packed<false>(sweep.root, sweep.rows + start, sweep.halves + start, kPitch);
}

// Row r of tiles and the r-th from the end together have one more than a whole row.
__global__ void __launch_bounds__(kThreads, 2) update_triangle(Sweep sweep) {
  const int64_t tiles = sweep.tiles(), pair = blockIdx.x / (tiles + 1), place = blockIdx.x % (tiles + 1);
  const int64_t down = place <= pair ? pair : tiles - 1 - pair,
                across = place <= pair ? place : place - pair - 1;
  multiply_packed<true>(sweep.halves + down * kPackedTile, sweep.halves + across * kPackedTile,
                        sweep.matrix + (down * sweep.size + across) * kTile, sweep.size);
}

constexpr int kFactorThreads = 1024, kAlongRow = kFactorThreads / kTile, kOwn = kTile / kAlongRow;

// Elimination in registers: left of the diagonal, a row becomes that of L⁻¹ but for its scale. By symmetry, a
// step needs only the pivot's row.
__global__ void __launch_bounds__(kFactorThreads) factor_pivot(Sweep sweep) {
  __shared__ float lines[2][kTile];
  const int row = threadIdx.x / kAlongRow, first = threadIdx.x % kAlongRow;
  float cells[kOwn], own_pivot = 1;
#pragma unroll
  for (int at = 0; at < kOwn; ++at) cells[at] = sweep.pivot_cell(row, first + at * kAlongRow);
  for (int step = 0; step < kTile; ++step) {
    float* const line = lines[step % 2];
    if (row == step) {
#pragma unroll
      for (int at = 0; at < kOwn; ++at) line[first + at * kAlongRow] = cells[at];
    }
    __syncthreads();
    if (row == step) own_pivot = line[step];
    if (row <= step) continue;
    const float ratio = line[row] / line[step];
#pragma unroll
    for (int at = 0; at < kOwn; ++at) {
      const int column = first + at * kAlongRow;
      cells[at] = column == step ? -ratio : cells[at] - ratio * line[column];
    }
  }
  const float scale = 1 / sqrtf(own_pivot);
#pragma unroll
  for (int at = 0; at < kOwn; ++at) {
    const int column = first + at * kAlongRow;
    sweep.root[column * kPitch + row] = column < row ? scale * cells[at] : column == row ? scale : 0;
  }
}

struct Sweeper : OnCard {
  void factor(const Sweep& sweep) const { launch(context, factor_pivot, {1, kFactorThreads}, sweep); }
  void halve(const Sweep& sweep) const { launch(context, halve_rows, {sweep.tiles(), kThreads}, sweep); }
  void update(const Sweep& sweep) const {
    launch(context, update_triangle, {sweep.tiles() * (sweep.tiles() + 1) / 2, kThreads}, sweep);
  }
};

}  // namespace
}  // namespace cuda

void invert_positive(cuda::Context& context, const Inversion& request) {
  linear::invert_positive(cuda::Sweeper{{context}}, request);
}

}  // namespace weft

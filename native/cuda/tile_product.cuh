// A 64 × 64 tile of a float32 matrix product by one block, each thread holding 4 × 4 of it in registers.
#pragma once

#include "cuda/launch.cuh"

namespace weft::cuda {

constexpr int kTile = 64, kTileThreads = 256;

// Which index runs along memory in the operands, and so along a warp when they are read.
enum class Contiguous { lines, terms };

struct TileProduct {
  float sums[4][4] = {};

  __device__ static int row(int at) { return threadIdx.x / 16 * 4 + at; }
  __device__ static int column(int at) { return threadIdx.x % 16 * 4 + at; }

  // sums(i, j) += Σ left(k, i) · right(k, j) for k < terms. The whole block must call this.
  template <Contiguous order, Contiguous right_order = order, class Left, class Right>
  __device__ __forceinline__ void add(int64_t terms, Left&& left, Right&& right) {
    constexpr int kBatch = 16;
    __shared__ __align__(16) float lefts[kBatch][kTile + 4], rights[kBatch][kTile + 4];
    for (int64_t first = 0; first < terms; first += kBatch) {
      __syncthreads();
#pragma unroll
      for (int round = 0; round < kBatch * kTile / kTileThreads; ++round) {
        const int at = round * kTileThreads + threadIdx.x;
        const auto fetch = [&](Contiguous along, auto& batch, auto&& operand) {
          const int k = along == Contiguous::lines ? at / kTile : at % kBatch;
          const int line = along == Contiguous::lines ? at % kTile : at / kBatch;
          batch[k][line] = first + k < terms ? operand(first + k, line) : 0;
        };
        fetch(order, lefts, left);
        fetch(right_order, rights, right);
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < kBatch; ++k) {
        const float4 a = *reinterpret_cast<const float4*>(&lefts[k][row(0)]);
        const float4 b = *reinterpret_cast<const float4*>(&rights[k][column(0)]);
        const float down[] = {a.x, a.y, a.z, a.w}, across[] = {b.x, b.y, b.z, b.w};
#pragma unroll
        for (int cell = 0; cell < 16; ++cell) sums[cell / 4][cell % 4] += down[cell / 4] * across[cell % 4];
      }
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_each(Visit&& visit) {
#pragma unroll
    for (int cell = 0; cell < 16; ++cell) visit(row(cell / 4), column(cell % 4), sums[cell / 4][cell % 4]);
  }
};

}  // namespace weft::cuda

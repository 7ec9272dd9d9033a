// A row's normal equations, in a block's registers as the tensor cores leave them.
#pragma once

#include "cuda/als/gram_shape.cuh"
#include "cuda/tensor_core.cuh"

namespace weft::cuda {

// Halves `values`: each lane ends with the sums, over itself and its partner, of the even or the odd ones.
template <int Count, int Size>
__device__ __forceinline__ void fold(float (&values)[Size], int partner_bit) {
  const bool odd = lane_id() & partner_bit;
#pragma unroll
  for (int at = 0; at < Count / 2; ++at) {
    const float kept = odd ? values[2 * at + 1] : values[2 * at],
                sent = odd ? values[2 * at] : values[2 * at + 1];
    values[at] = kept + __shfl_xor_sync(kAllLanes, sent, partner_bit);
  }
}

template <int Blocks>
struct RegisterGram {
  using Shape = GramShape<Blocks>;
  static constexpr int kTiles = Shape::kTiles, kSlots = Shape::most_cells();

  float cells[kSlots][4] = {};

  __device__ __forceinline__ void store(float4* to) const {
#pragma unroll
    for (int slot = 0; slot < kSlots; ++slot) {
      const float(&v)[4] = cells[slot];
      to[slot * Shape::kThreads + threadIdx.x] = {v[0], v[1], v[2], v[3]};
    }
  }

  __device__ __forceinline__ void add_stored(const float4* from) {
#pragma unroll
    for (int slot = 0; slot < kSlots; ++slot) {
      const float4 more = __ldcg(from + slot * Shape::kThreads + threadIdx.x);
      float(&v)[4] = cells[slot];
      v[0] += more.x, v[1] += more.y, v[2] += more.z, v[3] += more.w;
    }
  }

  // Takes in 16 vectors. `targets` are this lane's words of the right-hand side's two columns.
  template <int Warp, bool Weighted>
  __device__ __forceinline__ void add_vectors(const __half (*vectors)[Shape::kWidth], uint2 targets,
                                              uint2 weights) {
    // The two operands want their blocks in different registers, and loading twice is cheaper than moving.
    const int term = lane_id() % 8, low = lane_id() / 8 % 2 * 8, high = lane_id() / 16 * 8;
    const __half *lefts = &vectors[term + high][low], *rights = &vectors[term + low][high];
    constexpr int kOwned = Shape::turns_of(Warp);
    Fragment left[kOwned];
#pragma unroll
    for (int tile = Warp; tile < kTiles; ++tile) {
      Fragment right = load_transposed(rights + 16 * tile);
#pragma unroll
      for (int at = 0; Weighted && at < 4; ++at)
        right.words[at] = multiply_pairs(right.words[at], at % 2 ? weights.y : weights.x);
      if (tile == kTiles - 1 && lane_id() / 4 >= 6) right.words[0] = targets.x, right.words[1] = targets.y;
#pragma unroll
      for (int own = 0; own < kOwned; ++own) {
        if (Shape::tile_of(Warp, own) > tile) continue;
        if (Shape::tile_of(Warp, own) == tile) left[own] = load_transposed(lefts + 16 * tile);
        multiply_add(cells[Shape::cell_slot(Warp, own, 2 * tile)], left[own], right.words[0], right.words[1]);
        if (Shape::has_lower_half(tile))
          multiply_add(cells[Shape::cell_slot(Warp, own, 2 * tile + 1)], left[own], right.words[2],
                       right.words[3]);
      }
    }
  }

  // This lane's share of the trace.
  template <int Warp>
  __device__ __forceinline__ float trace() const {
    constexpr int kOwned = Shape::turns_of(Warp);
    float sums[2] = {};
#pragma unroll
    for (int at = 0; at < 2 * kOwned; ++at) {
      const int own = at / 2, tile = Shape::tile_of(Warp, own), odd = at % 2;
      sums[odd] += cells[Shape::cell_slot(Warp, own, 2 * tile)][odd];
      if (Shape::has_lower_half(tile)) sums[odd] += cells[Shape::cell_slot(Warp, own, 2 * tile + 1)][2 + odd];
    }
    const int g = lane_id() / 4;
    return g / 2 != lane_id() % 4 ? 0.f : g % 2 ? sums[1] : sums[0];
  }

  // This warp's share of the product with `v`: its own lines go to `by_lines`, and what its cells' mirror
  // images give fills `by_columns`.
  template <int Warp>
  __device__ __forceinline__ void multiply(const float* v, float* by_lines, float* by_columns) const {
    constexpr int kOwned = Shape::turns_of(Warp), kLineValues = round_up(2 * kOwned, 4);
    const int g = lane_id() / 4, t = lane_id() % 4;
    float across[kLineValues] = {};
#pragma unroll
    for (int first = 0; first < Blocks; first += 4) {
      float down[8] = {};
#pragma unroll
      for (int at = 0; at < 4 * kOwned; ++at) {
        const int block = first + at / kOwned, own = at % kOwned, tile = Shape::tile_of(Warp, own);
        if (block >= Blocks || block < 2 * tile) continue;
        const float(&cell)[4] = cells[Shape::cell_slot(Warp, own, block)];
        const float2 pair = *reinterpret_cast<const float2*>(v + 8 * block + 2 * t);
        across[2 * own] = fmaf(cell[0], pair.x, fmaf(cell[1], pair.y, across[2 * own]));
        if (Shape::has_lower_half(tile))
          across[2 * own + 1] = fmaf(cell[2], pair.x, fmaf(cell[3], pair.y, across[2 * own + 1]));
        if (block / 2 == tile) continue;
        const float upper = v[16 * tile + g], lower = v[16 * tile + 8 + g];
        float* sum = down + 2 * (block - first);
        sum[0] = fmaf(cell[0], upper, fmaf(cell[2], lower, sum[0]));
        sum[1] = fmaf(cell[1], upper, fmaf(cell[3], lower, sum[1]));
      }
      // After the folds, a lane has the whole sum of what was value g.
      if (first / 2 + 1 > Warp) {
        fold<8>(down, 4);
        fold<4>(down, 8);
        fold<2>(down, 16);
      }
      by_columns[8 * (first + g / 2) + 2 * t + g % 2] = down[0];
    }

    // Here value i of a lane becomes the whole sum of what was value 4i + t.
    fold<kLineValues>(across, 1);
    fold<kLineValues / 2>(across, 2);
#pragma unroll
    for (int own = 0; own < kOwned; own += 2) {
      if (own + 1 < kOwned || t < 2)
        by_lines[16 * (t < 2 ? Shape::tile_of(Warp, own) : Shape::tile_of(Warp, own + 1)) + t % 2 * 8 + g] =
            across[own / 2];
    }
  }
};

}  // namespace weft::cuda

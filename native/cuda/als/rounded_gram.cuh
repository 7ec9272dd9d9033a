// A RegisterGram rounded to float16. A tile of sums lies in the registers just as the tensor cores want their
// left operand, so a product with a vector takes one instruction a tile in place of some twenty.
#pragma once

#include "cuda/als/register_gram.cuh"

namespace weft::cuda {

template <int Tiles>
class RoundedGram {
  using Gram = RegisterGram<Tiles>;

 public:
  __device__ __forceinline__ RoundedGram(const Gram& gram, float scale) {
#pragma unroll
    for (int at = 0; at < Gram::kRows * Gram::kBand; ++at) {
      const int row = at / Gram::kBand, distance = at % Gram::kBand;
      uint32_t(&words)[4] = tiles_[row][distance].words;
#pragma unroll
      for (int block = 0; block < 4; ++block) {
        const float* cells = gram.sums[row][2 * distance + block / 2] + block % 2 * 2;
        words[block] = round_pair(scale * cells[0], scale * cells[1]);
      }
      if (Gram::mirrored(distance)) {
        mirrors_[row][distance] = {{transpose_block(words[0]), transpose_block(words[2]),
                                    transpose_block(words[1]), transpose_block(words[3])}};
      }
    }
  }

  // Writes this warp's share of the product with `v` to its window's places in `out`.
  __device__ __forceinline__ void multiply(const Gram& layout, const __half* v, float* out) const {
    const int g = lane_id() / 4, t = lane_id() % 4;
    uint32_t pairs[Gram::kWindow][2];
    float sums[Gram::kWindow][4] = {};
#pragma unroll
    for (int slot = 0; slot < Gram::kWindow; ++slot) {
      const auto* words = reinterpret_cast<const uint32_t*>(layout.in_tile(v + 2 * t, slot));
      pairs[slot][0] = words[0];
      pairs[slot][1] = words[4];
    }
#pragma unroll
    for (int at = 0; at < Gram::kRows * Gram::kBand; ++at) {
      const int row = at % Gram::kRows, distance = at / Gram::kRows, slot = (row + distance) % Tiles;
      multiply_add(sums[row], tiles_[row][distance], pairs[slot][0], pairs[slot][1]);
      if (Gram::mirrored(distance))
        multiply_add(sums[slot], mirrors_[row][distance], pairs[row][0], pairs[row][1]);
    }
    // Every column of the sums is the product.
#pragma unroll
    for (int slot = 0; slot < Gram::kWindow; ++slot) {
      if (t < 2) *layout.in_tile(out + 8 * t + g, slot) = t ? sums[slot][2] : sums[slot][0];
    }
  }

 private:
  Fragment tiles_[Gram::kRows][Gram::kBand], mirrors_[Gram::kRows][Gram::kBand];
};

}  // namespace weft::cuda

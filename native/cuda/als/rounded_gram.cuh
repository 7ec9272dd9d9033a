// A RegisterGram rounded to float16. Two cells lie in the registers just as the tensor cores want their left
// operand, so a product with a vector takes one instruction for them in place of some twenty.
#pragma once

#include "cuda/als/register_gram.cuh"

namespace weft::cuda {

// Where lane n puts element n of each 32 of a vector, so that a lane's words of two tiles lie together.
__device__ __forceinline__ int operand_position() {
  return lane_id() % 8 / 2 * 8 + lane_id() / 8 * 2 + lane_id() % 2;
}

template <int Blocks>
class RoundedGram {
  using Shape = GramShape<Blocks>;
  static constexpr int kTiles = Shape::kTiles;

 public:
  template <int Warp>
  __device__ __forceinline__ void assign(const RegisterGram<Blocks>& gram) {
    constexpr int kOwned = Shape::turns_of(Warp);
    const bool holds_right_side = lane_id() % 4 == 3;
#pragma unroll
    for (int at = 0; at < kOwned * kTiles; ++at) {
      const int own = at / kTiles, tile = at % kTiles;
      if (tile < Shape::tile_of(Warp, own)) continue;
      const bool whole = Shape::has_lower_half(tile);
      const int slot = Shape::cell_slot(Warp, own, 2 * tile);
      uint32_t(&words)[4] = parts_[slot].words;
#pragma unroll
      for (int part = 0; part < (whole ? 4 : 2); ++part) {
        const float* pair = gram.cells[slot + part / 2] + part % 2 * 2;
        words[part] = !whole && holds_right_side ? 0 : round_pair(pair[0], pair[1]);
      }
      if (tile == Shape::tile_of(Warp, own)) continue;
      parts_[slot - 1] = {{transpose_block(words[0]), whole ? transpose_block(words[2]) : 0,
                           transpose_block(words[1]), whole ? transpose_block(words[3]) : 0}};
    }
  }

  // Fills `out` with this warp's share of the product with `v`, which lies in operand positions.
  template <int Warp>
  __device__ __forceinline__ void multiply(const __half* v, float* out) const {
    constexpr int kOwned = Shape::turns_of(Warp);
    const int g = lane_id() / 4, t = lane_id() % 4;
    const auto words_of = [&](int tile) {
      const uint4 two = reinterpret_cast<const uint4*>(v)[tile / 2 * 4 + t];
      return tile % 2 ? uint2{two.z, two.w} : uint2{two.x, two.y};
    };
    uint2 own_words[kOwned];
#pragma unroll
    for (int own = 0; own < kOwned; ++own) own_words[own] = words_of(Shape::tile_of(Warp, own));

    // From the last tile back, so that a tile's own line is whole by the time that its mirrors are added.
    float across[kOwned][4] = {};
#pragma unroll
    for (int tile = kTiles - 1; tile >= 0; --tile) {
      uint2 words = words_of(tile);
      float sums[4] = {};
#pragma unroll
      for (int own = 0; own < kOwned; ++own) {
        if (Shape::tile_of(Warp, own) == tile) words = own_words[own];
      }
#pragma unroll
      for (int own = 0; own < kOwned; ++own) {
        if (Shape::tile_of(Warp, own) > tile) continue;
        const int slot = Shape::cell_slot(Warp, own, 2 * tile);
        const Fragment& part = parts_[slot];
        if (Shape::has_lower_half(tile))
          multiply_add(across[own], part, words.x, words.y);
        else
          multiply_add(across[own], part.words[0], part.words[1], words.x);
        if (Shape::tile_of(Warp, own) < tile)
          multiply_add(sums, parts_[slot - 1], own_words[own].x, own_words[own].y);
        else
          sums[0] += across[own][0], sums[2] += across[own][2];
      }
      // Every column of the sums is the product.
      if (t < 2) out[16 * tile + 8 * t + g] = t ? sums[2] : sums[0];
    }
  }

 private:
  // A tile takes the slot of its first cell, and its mirror image the one before.
  Fragment parts_[RegisterGram<Blocks>::kSlots];
};

}  // namespace weft::cuda

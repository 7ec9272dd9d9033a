// A symmetric matrix that lives in the registers of a block, in 16 × 16 tiles as the tensor cores leave them.
//
// Tile row i keeps only the tiles (i, i + d mod Tiles) for d ≤ Tiles / 2. That is half the matrix, like a
// triangle, but every row has the same shape: so all warps run one piece of code with constant register
// indices, and a warp with consecutive rows needs only a short window of the operand's tiles.
#pragma once

#include "cuda/launch.cuh"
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

template <int Tiles>
struct RegisterGram {
  static constexpr int kWidth = 16 * Tiles;
  static constexpr int kBand = Tiles / 2 + 1;
  // A warp takes as many tile rows as leave it about 100 registers for everything else.
  static constexpr int kRowRegisters = 8 * kBand + 4;
  static constexpr int kFewestWarps = divide_up(Tiles, 152 / kRowRegisters);
  static constexpr int kWarps = Tiles == 8 ? 4 : kFewestWarps;
  static constexpr int kRows = divide_up(Tiles, kWarps);
  static constexpr int kThreads = kWarps * kWarp;
  static constexpr int kWindow = kRows + kBand - 1 < Tiles ? kRows + kBand - 1 : Tiles;
  // The float4s that a block takes to write itself out.
  static constexpr int kStoredVectors = kRows * (2 * kBand + 1) * kThreads;

  // Per tile row: the left and the right half of each tile in the band, and last the right-hand side.
  float sums[kRows][2 * kBand + 1][4];

  // The shuffle tells the compiler that all lanes agree on it.
  const int warp = kWarps == 1 ? 0 : __shfl_sync(kAllLanes, threadIdx.x / kWarp, 0);

  // Only the last warp can run out of rows.
  __device__ bool owns(int row) const { return (kWarps - 1) * kRows + row < Tiles || warp < kWarps - 1; }
  // Slots at which the same warps wrap round have one start, and so their addresses differ by constants.
  __device__ int start_for(int slot) const {
    const int first_to_wrap = divide_up(Tiles - slot, kRows);
    return warp * kRows - (first_to_wrap < kWarps && warp >= first_to_wrap ? Tiles : 0);
  }
  __device__ int tile_at(int slot) const { return start_for(slot) + slot; }
  // Where a slot's 16 values lie in a vector.
  template <class T>
  __device__ T* in_tile(T* vector, int slot) const {
    return vector + 16 * start_for(slot) + 16 * slot;
  }
  // The diagonal tile is whole, and with an even count the farthest one is kept by both of its rows.
  __device__ static constexpr bool mirrored(int distance) { return distance > 0 && 2 * distance != Tiles; }

  template <class Visit>
  __device__ __forceinline__ void for_each_vector(Visit&& visit) {
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
#pragma unroll
      for (int part = 0; part <= 2 * kBand; ++part)
        visit(sums[row][part], (row * (2 * kBand + 1) + part) * kThreads + threadIdx.x, row, part);
    }
  }

  __device__ __forceinline__ void clear() {
    for_each_vector([](float(&v)[4], int, int, int) { v[0] = v[1] = v[2] = v[3] = 0; });
  }

  __device__ __forceinline__ void store(float4* to) {
    for_each_vector([&](float(&v)[4], int at, int, int) { to[at] = {v[0], v[1], v[2], v[3]}; });
  }

  // `read(position)` gives what `store` wrote there.
  template <class Read>
  __device__ __forceinline__ void add_stored(Read&& read) {
    for_each_vector([&](float(&v)[4], int at, int, int) {
      const float4 more = read(at);
      v[0] += more.x, v[1] += more.y, v[2] += more.z, v[3] += more.w;
    });
  }

  // Sets the matrix from `cell(row, column)`, and the right-hand side to 0.
  template <class Cell>
  __device__ __forceinline__ void assign(Cell&& cell) {
    for_each_vector([&](float(&v)[4], int, int row, int part) {
      const int i = 16 * tile_at(row) + lane_id() / 4,
                j = 16 * tile_at((row + part / 2) % Tiles) + part % 2 * 8 + lane_id() % 4 * 2;
#pragma unroll
      for (int at = 0; at < 4; ++at)
        v[at] = owns(row) && part < 2 * kBand ? cell(i + at / 2 * 8, j + at % 2) : 0;
    });
  }

  // Takes in 16 vectors, `Stride` apart. `targets` and `weights` are this lane's words of two more lines: a
  // target's float16 part on even lines, and what that left over on odd ones.
  template <bool Weighted, int Stride>
  __device__ __forceinline__ void add_vectors(const __half (*vectors)[Stride], uint2 targets, uint2 weights) {
    // The two operands want their blocks in different registers, and loading twice is cheaper than moving.
    const int term = lane_id() % 8, low = lane_id() / 8 % 2 * 8, high = lane_id() / 16 * 8;
    const __half *lefts = &vectors[term + high][low], *rights = &vectors[term + low][high];
    Fragment window[kWindow];
#pragma unroll
    for (int slot = 0; slot < kWindow; ++slot) window[slot] = load_transposed(in_tile(rights, slot));
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (!owns(row)) break;
      Fragment left = load_transposed(in_tile(lefts, row));
      multiply_add(sums[row][2 * kBand], left, targets.x, targets.y);
#pragma unroll
      for (int at = 0; Weighted && at < 4; ++at)
        left.words[at] = multiply_pairs(left.words[at], at < 2 ? weights.x : weights.y);
#pragma unroll
      for (int part = 0; part < 2 * kBand; ++part) {
        const Fragment& right = window[(row + part / 2) % Tiles];
        multiply_add(sums[row][part], left, right.words[part % 2 * 2], right.words[part % 2 * 2 + 1]);
      }
    }
  }

  __device__ __forceinline__ void write_right_side(float* out) const {
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const float(&v)[4] = sums[row][2 * kBand];
      const int t = lane_id() % 4;
      if (owns(row) && t < 2) *in_tile(out + 8 * t + lane_id() / 4, row) = t ? v[2] + v[3] : v[0] + v[1];
    }
  }

  // This warp's share of the trace.
  __device__ __forceinline__ float trace() const {
    const int g = lane_id() / 4;
    float sum = 0;
#pragma unroll
    for (int row = 0; row < kRows; ++row)
      sum += g % 2 ? sums[row][0][1] + sums[row][1][3] : sums[row][0][0] + sums[row][1][2];
    return warp_sum(g / 2 == lane_id() % 4 ? sum : 0.f);
  }

  // This warp's share of the product with `v`: its own rows go to `by_rows`, and what its tiles' mirror
  // images give goes to the window's places in `by_columns`.
  // A row that the warp does not own is all zeros.
  __device__ __forceinline__ void multiply(const float* v, float* by_rows, float* by_columns) const {
    constexpr int kRowValues = round_up(2 * kRows, 4), kColumnValues = round_up(4 * kWindow, 8);
    const int g = lane_id() / 4, t = lane_id() % 4;
    float across[kRowValues] = {}, down[kColumnValues] = {};
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const float upper = in_tile(v + g, row)[0], lower = in_tile(v + g, row)[8];
#pragma unroll
      for (int part = 0; part < 2 * kBand; ++part) {
        const int slot = (row + part / 2) % Tiles, half = part % 2;
        const float(&cells)[4] = sums[row][part];
        const float2 pair = *reinterpret_cast<const float2*>(in_tile(v + 2 * t, slot) + 8 * half);
        across[2 * row] = fmaf(cells[0], pair.x, fmaf(cells[1], pair.y, across[2 * row]));
        across[2 * row + 1] = fmaf(cells[2], pair.x, fmaf(cells[3], pair.y, across[2 * row + 1]));
        if (!mirrored(part / 2)) continue;
        float* sum = down + 4 * slot + 2 * half;
        sum[0] = fmaf(cells[0], upper, fmaf(cells[2], lower, sum[0]));
        sum[1] = fmaf(cells[1], upper, fmaf(cells[3], lower, sum[1]));
      }
    }

    // After the folds, value i of a lane is the whole sum of what was value 4i + t, or 8i + g.
    fold<kRowValues>(across, 1);
    fold<kRowValues / 2>(across, 2);
#pragma unroll
    for (int at = 0; at < kRowValues / 4; ++at) {
      const int row = 2 * at + t / 2;
      if (row < kRows && owns(row)) by_rows[16 * (warp * kRows + row) + t % 2 * 8 + g] = across[at];
    }
    if constexpr (Tiles > 2) {
      fold<kColumnValues>(down, 4);
      fold<kColumnValues / 2>(down, 8);
      fold<kColumnValues / 4>(down, 16);
#pragma unroll
      for (int at = 0; at < kColumnValues / 8; ++at) {
        const int slot = 2 * at + g / 4;
        const int tile = warp * kRows + slot;
        if (slot < kWindow)
          by_columns[16 * (tile < Tiles ? tile : tile - Tiles) + g / 2 % 2 * 8 + 2 * t + g % 2] = down[at];
      }
    }
  }
};

}  // namespace weft::cuda

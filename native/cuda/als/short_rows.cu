// Conjugate gradient for short rows of ratings with many factors, one block a row. Such a row's vectors are
// fewer than its Gram matrix has lines, so the matrix is not formed: the vectors stay in shared memory, and
// tensor cores take each product as Yᵀ(Y·v). A vector that is multiplied is split into two float16 parts,
// which ride in two columns of the same instruction, so only Y is rounded.
#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/short_rows.h"
#include "cuda/als/solvers.h"
#include "cuda/tensor_core.cuh"

namespace weft::cuda {
namespace {

// Each launch has room for its longest row, and the rest of a multiprocessor's memory takes other rows.
constexpr int kLengths[] = {32, 48, 64, 96, 128, 192};
// Up to here the fused kernel has four warps a row, and is as fast.
constexpr int kLeastUnknowns = 215;
constexpr int kSlots = divide_up(kMostFusedUnknowns, kWarp), kWidth = kSlots * kWarp;

struct Layout {
  // In tiles of 16 coordinates, and in entries.
  int tiles, longest;

  // An odd number of blocks puts the vectors in different banks.
  __host__ __device__ int stride() const { return 2 * tiles + 1; }
  int warps() const { return longest <= 48 ? 2 : longest <= 128 ? 4 : 8; }
  size_t bytes() const {
    return sizeof(uint4) * longest * stride() + sizeof(float) * (2 * longest + (warps() + 1) * kWidth);
  }
};

// In each 16 values, a lane's two words of the first part lie together, and the second part follows.
__device__ __forceinline__ void put_split(__half* parts, int at, float value) {
  __half* place = parts + at / 16 * 32 + at % 8 / 2 * 4 + at / 8 % 2 * 2 + at % 2;
  const __half rounded = __float2half(value);
  place[0] = rounded;
  place[16] = __float2half(value - __half2float(rounded));
}

// Lane 4g + t gets the sums of the lines g and g + 8, over `count` tiles that `load` gives.
template <class Load>
__device__ __forceinline__ float2 multiply_tiles(int count, const __half* parts, Load&& load) {
  float sums[2][4] = {};
  const auto add = [&](int tile, float(&sum)[4]) {
    const uint2 words = reinterpret_cast<const uint2*>(parts)[8 * tile + lane_id() % 8];
    multiply_add(sum, load(tile), words.x, words.y);
  };
#pragma unroll 2
  for (int tile = 1; tile < count; tile += 2) add(tile - 1, sums[0]), add(tile, sums[1]);
  if (count % 2) add(count - 1, sums[0]);
  return {(sums[0][0] + sums[1][0]) + (sums[0][1] + sums[1][1]),
          (sums[0][2] + sums[1][2]) + (sums[0][3] + sums[1][3])};
}

__global__ void solve_short(const __grid_constant__ SolveRows problem, Scales scales, HalfTable table,
                            Layout layout, const RowPiece* pieces) {
  extern __shared__ uint4 vectors[];
  const RowPiece piece = pieces[blockIdx.x];
  if (piece.length == 0) return clear_row(problem, piece.row);
  const int warp = agreed(static_cast<int>(threadIdx.x / kWarp)), warps = blockDim.x / kWarp;
  const int stride = layout.stride(), groups = divide_up(piece.length, 16), lane = lane_id();
  float *targets = reinterpret_cast<float*>(vectors + layout.longest * stride),
        *product = targets + layout.longest;
  __half *errors = reinterpret_cast<__half*>(product + kWidth),
         *direction = errors + 2 * (layout.longest + warp * kWidth);

  for (int first = 16 * warp; first < 16 * groups; first += 16 * warps) {
    const int entry = first + lane % 16;
    const int32_t own = entry < piece.length ? problem.matrix.indices[piece.first_entry + entry] : -1;
#pragma unroll 4
    for (int at = 0; at < 16; ++at) {
      const int32_t column = __shfl_sync(kAllLanes, own, at);
      for (uint32_t block = lane; block < 2 * layout.tiles; block += kWarp) {
        copy_async<false>(vectors + (first + at) * stride + block,
                          table.data + int64_t{column} * table.blocks + block,
                          block < table.blocks ? column : -1);
      }
    }
    if (lane < 16) targets[entry] = own < 0 ? 0 : target_of(problem, piece.first_entry + entry);
  }

  conjugate_gradient<kSlots>(
      problem, piece.row, [&](const float(&v)[kSlots], float(&out)[kSlots], bool first) {
        // Both v and the errors must stay within float16's range.
        float stretch = 0x1p6f * inverse_root(warp_dot(v, v));
        if (first) stretch = fminf(stretch, scales.target / scales.factor);
#pragma unroll
        for (int k = 0; k < kSlots; ++k) put_split(direction, k * kWarp + lane, stretch * v[k]);
        // A warp multiplies the vectors that it fetched.
        if (first) await_copies();
        __syncwarp();
        const int line = lane / 4 + lane % 2 * 8;
        for (int group = warp; group < groups; group += warps) {
          const uint4* from = vectors + (16 * group + lane % 16) * stride + lane / 16;
          const float2 sums = multiply_tiles(layout.tiles, direction,
                                             [&](int tile) { return load_fragment(from + 2 * tile); });
          const float aim = first ? stretch * scales.factor * targets[16 * group + line] : 0;
          const float sum = lane % 2 ? sums.y : sums.x;
          if (lane % 4 < 2) put_split(errors, 16 * group + line, sum - aim);
        }
        __syncthreads();
        for (int tile = warp; tile < layout.tiles; tile += warps) {
          const uint4* from = vectors + (lane % 8 + lane / 16 * 8) * stride + 2 * tile + lane / 8 % 2;
          const float2 sums = multiply_tiles(
              groups, errors, [&](int group) { return load_transposed(from + 16 * group * stride); });
          if (lane % 4 < 2) product[16 * tile + line] = lane % 2 ? sums.y : sums.x;
        }
        __syncthreads();
        const float shrink = scales.from_matrix / stretch;
#pragma unroll
        for (int k = 0; k < kSlots; ++k)
          out[k] = k * kWarp + lane < 16 * layout.tiles ? shrink * product[k * kWarp + lane] : 0;
      });
}

}  // namespace

int64_t solve_short_rows(Context& context, const SolveRows& problem, const Scales& scales, HalfTable table,
                         const PieceRange& range) {
  int64_t end = range.count;
  if (problem.objective.implicit() || problem.unknowns() < kLeastUnknowns) return end;
  for (const int length : kLengths) {
    const Layout layout{divide_up(problem.unknowns(), 16), length};
    if (layout.bytes() > context.card().shared_bytes) break;
    const int64_t first = range.longer_than(length);
    launch(context, solve_short, {end - first, layout.warps() * kWarp, layout.bytes()}, problem, scales,
           table, layout, range.pieces + first);
    end = first;
  }
  return end;
}

}  // namespace weft::cuda

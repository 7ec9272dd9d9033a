// One block forms and solves one row's normal equations, and the Gram matrix never leaves its registers.
//
// The row's vectors are gathered from a float16 copy of the fixed factors through a three-stage pipeline, and
// tensor cores sum their outer products in float32. The right-hand side is one more narrow product, with each
// target split into two float16 parts so that ratings lose nothing. Conjugate gradient then multiplies by the
// matrix where it lies. Blocks are small, so that one's solve overlaps its neighbours' gathers.
//
// The pieces of a long row write out their sums, and the last to finish adds them up in their own order:
// the result does not depend on timing.
#include <cmath>

#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/register_gram.cuh"
#include "cuda/als/solvers.h"

namespace weft::cuda {
namespace {

constexpr int kStages = 3, kStageEntries = kWarp;

// Powers of two that bring each input into the middle of float16's range.
struct Scales {
  float factor, weight, target;

  __host__ __device__ float matrix() const { return factor * factor * weight; }
  __host__ __device__ float right_side() const { return factor * target; }
};

struct Fused {
  SolveRows problem;
  Scales scales;
  const __half* table;
  // The objective's Gram matrix as RegisterGram stores it, or null.
  const float4* base;
  const RowPiece* pieces;
  float4* partial_sums;
  int* arrivals;
};

template <int Tiles>
struct Stage {
  // 8 of padding put the rows of a fragment in different banks.
  __half vectors[kStageEntries][16 * Tiles + 8];
  __half targets[2][kStageEntries], weights[kStageEntries];
};

template <int Tiles>
struct Exchange {
  static constexpr int kSlots = divide_up(16 * Tiles, kWarp), kWarps = RegisterGram<Tiles>::kWarps;
  using Vector = float[kSlots * kWarp];
  Vector right_side, direction[kWarps];
  // Two sets, used in turn, so that one barrier a product is enough.
  Vector shares[2][kWarps + 1];
};

template <int Tiles>
union alignas(16) Shared {
  Stage<Tiles> stages[kStages];
  Exchange<Tiles> exchange;
};

// Lane n holds the column of the stage's entry n, or −1 past the row's end.
template <int Tiles>
__device__ __forceinline__ void gather(Stage<Tiles>& stage, const __half* table, int32_t column) {
  constexpr int kChunks = 2 * Tiles, kGroup = kChunks < 8 ? (Tiles == 3 ? 8 : kChunks) : 8;
  constexpr int kAtOnce = RegisterGram<Tiles>::kThreads / kGroup;
#pragma unroll
  for (int first = 0; first < kStageEntries; first += kAtOnce) {
    const int entry = first + threadIdx.x / kGroup, chunk = threadIdx.x % kGroup;
    const int32_t source = __shfl_sync(kAllLanes, column, entry);
    if (first + kAtOnce > kStageEntries && entry >= kStageEntries) break;
    const __half* from = table + int64_t{max(source, 0)} * (16 * Tiles) + 8 * chunk;
#pragma unroll
    for (int more = 0; more < kChunks; more += kGroup) {
      if (more + kGroup <= kChunks || chunk + more < kChunks)
        copy_async(&stage.vectors[entry][8 * (chunk + more)], from + 8 * more, source >= 0);
    }
  }
  commit_copies();
}

template <int Tiles, bool Implicit>
__device__ __forceinline__ void accumulate(const Fused& fused, const RowPiece& piece, Stage<Tiles>* stages,
                                           RegisterGram<Tiles>& gram) {
  const SolveRows& problem = fused.problem;
  const int lane = lane_id();
  const int32_t* columns = problem.matrix.indices + piece.first_entry + lane;
  const float* values = problem.matrix.values + piece.first_entry + lane;
  const bool keeps_targets = gram.warp == gram.kWarps - 1;
  const auto column_at = [&](int first) { return first + lane < piece.length ? columns[first] : -1; };
  // Each load is used one round after it is issued, so that no warp waits for it.
  const auto fetch_rating = [&](int first, int32_t column) {
    if (!keeps_targets || column < 0) return float2{};
    return float2{values[first], !Implicit && problem.fixed.biases ? problem.fixed.biases[column] : 0};
  };
  const auto put_rating = [&](Stage<Tiles>& stage, float2 rating) {
    if (!keeps_targets) return;
    const float target =
        (Implicit ? 1 + rating.x : rating.x - problem.objective.mean - rating.y) * fused.scales.target;
    const __half rounded = __float2half(target);
    stage.targets[0][lane] = rounded;
    stage.targets[1][lane] = __float2half(target - __half2float(rounded));
    if (Implicit) stage.weights[lane] = __float2half(rating.x * fused.scales.weight);
  };

  const int32_t first_column = column_at(0), second_column = column_at(kStageEntries);
  int32_t column = column_at(2 * kStageEntries);
  gather(stages[0], fused.table, first_column);
  piece.length > kStageEntries ? gather(stages[1], fused.table, second_column) : commit_copies();
  float2 rating = fetch_rating(kStageEntries, second_column);
  put_rating(stages[0], fetch_rating(0, first_column));

  Stage<Tiles>*now = stages, *next = stages + 1, *last = stages + 2;
  for (int first = 0; first < piece.length; first += kStageEntries) {
    await_copies<1>();
    __syncthreads();
    put_rating(*next, rating);
    first + 2 * kStageEntries < piece.length ? gather(*last, fused.table, column) : commit_copies();
    rating = fetch_rating(first + 2 * kStageEntries, column);
    column = column_at(first + 3 * kStageEntries);
#pragma unroll
    for (int term = 0; term < kStageEntries; term += 16) {
      if (term > 0 && first + term >= piece.length) break;
      const auto words = [&](const __half* line) {
        const auto* pairs = reinterpret_cast<const uint32_t*>(line + term) + lane % 4;
        return uint2{pairs[0], pairs[4]};
      };
      gram.template add_vectors<Implicit>(now->vectors + term, words(now->targets[lane / 4 % 2]),
                                          Implicit ? words(now->weights) : uint2{});
    }
    Stage<Tiles>* done = now;
    now = next, next = last, last = done;
  }
}

// Returns whether this block came last, and so now holds the whole row's sums.
template <int Tiles>
__device__ __forceinline__ bool join_pieces(const Fused& fused, const RowPiece& piece,
                                            RegisterGram<Tiles>& gram) {
  constexpr int64_t kSize = RegisterGram<Tiles>::kStoredVectors;
  const int first = blockIdx.x - piece.index;
  gram.store(fused.partial_sums + blockIdx.x * kSize);
  __threadfence();
  __syncthreads();
  if (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(fused.arrivals + first, 1) == piece.count - 1))
    return false;
  __threadfence();
  gram.clear();
  for (int other = first; other < first + piece.count; ++other) {
    gram.add_stored([&](int at) { return __ldcg(fused.partial_sums + other * kSize + at); });
  }
  return true;
}

template <int Tiles>
__device__ __forceinline__ void solve(const Fused& fused, int32_t row, Exchange<Tiles>& exchange,
                                      const RegisterGram<Tiles>& gram) {
  constexpr int kSlots = Exchange<Tiles>::kSlots, kWarps = Exchange<Tiles>::kWarps;
  const int warp = gram.warp;
  __syncthreads();
#pragma unroll
  for (int at = lane_id(); at < kSlots * kWarp; at += kWarp)
    exchange.shares[0][warp + 1][at] = exchange.shares[1][warp + 1][at] = 0;
  gram.write_right_side(exchange.right_side);

  const float unscale_matrix = 1 / fused.scales.matrix(), unscale_right_side = 1 / fused.scales.right_side();
  int turn = 0;
  conjugate_gradient<kSlots>(fused.problem, row,
                             [&](const float(&v)[kSlots], float(&out)[kSlots], bool first) {
                               auto& shares = exchange.shares[turn ^= 1];
#pragma unroll
                               for (int k = 0; k < kSlots; ++k)
                                 exchange.direction[warp][k * kWarp + lane_id()] = v[k];
                               __syncwarp();
                               gram.multiply(exchange.direction[warp], shares[0], shares[warp + 1]);
                               __syncthreads();
#pragma unroll
                               for (int k = 0; k < kSlots; ++k) {
                                 const int at = k * kWarp + lane_id();
                                 out[k] = 0;
                                 if (Tiles % 2 == 1 && k == kSlots - 1 && lane_id() >= 16) continue;
#pragma unroll
                                 for (int from = 0; from <= kWarps; ++from) out[k] += shares[from][at];
                                 out[k] *= unscale_matrix;
                                 if (first) out[k] -= exchange.right_side[at] * unscale_right_side;
                               }
                             });
}

template <int Tiles, bool Implicit>
__global__ void __launch_bounds__(RegisterGram<Tiles>::kThreads, Tiles == 8 ? 3 : 0)
    form_and_solve(const __grid_constant__ Fused fused) {
  extern __shared__ float4 shared_bytes[];
  Shared<Tiles>& shared = *reinterpret_cast<Shared<Tiles>*>(shared_bytes);
  const RowPiece piece = fused.pieces[blockIdx.x];
  if (piece.length == 0) return clear_row(fused.problem, piece.row);

  RegisterGram<Tiles> gram;
  gram.clear();
  accumulate<Tiles, Implicit>(fused, piece, shared.stages, gram);
  if (piece.count > 1 && !join_pieces(fused, piece, gram)) return;
  if (Implicit) gram.add_stored([&](int at) { return __ldg(fused.base + at); });
  solve(fused, piece.row, shared.exchange, gram);
}

// One warp a row.
__global__ void round_to_half(SolveRows problem, int pairs_per_row, float scale, __half2* table) {
  const int64_t column = global_thread() / kWarp;
  if (column >= problem.matrix.columns) return;
  for (int pair = lane_id(); pair < pairs_per_row; pair += kWarp) {
    table[column * pairs_per_row + pair] = __floats2half2_rn(
        scale * coordinate(problem, column, 2 * pair), scale * coordinate(problem, column, 2 * pair + 1));
  }
}

template <int Tiles>
__global__ void __launch_bounds__(RegisterGram<Tiles>::kThreads)
    lay_out_base(const float* cells, int size, float scale, float4* base) {
  RegisterGram<Tiles> gram;
  gram.assign([&](int i, int j) { return i < size && j < size ? scale * cells[i * size + j] : 0.f; });
  gram.store(base);
}

// The power of two that brings `largest` just under 2^exponent.
float scale_to(float largest, int exponent) {
  int found = 0;
  std::frexp(largest, &found);
  return std::ldexp(1.f, exponent - found);
}

template <int Tiles>
void solve_with(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                const Scales& scales) {
  using Matrix = RegisterGram<Tiles>;
  const bool implicit = problem.objective.implicit();
  const Array<__half2> table =
      context.allocate<__half2>(int64_t{problem.matrix.columns} * Matrix::kWidth / 2);
  launch(context, round_to_half, grid_for(int64_t{problem.matrix.columns} * kWarp), problem,
         Matrix::kWidth / 2, scales.factor, table.data());
  const Array<float4> base = implicit ? context.allocate<float4>(Matrix::kStoredVectors) : Array<float4>();
  if (implicit)
    launch(context, lay_out_base<Tiles>, {1, Matrix::kThreads}, problem.objective.gram, problem.factors,
           scales.matrix(), base.data());

  // A piece of a cut row has over half of kLongestPiece entries, and memory for its sums.
  const int64_t most_cut = context.spare_bytes() / 2 / (Matrix::kStoredVectors * int64_t{sizeof(float4)});
  const int64_t budget = std::min((int64_t{context.card().multiprocessors} << 26) / (Tiles * Tiles + 8),
                                  std::max<int64_t>(most_cut, 2) * (kLongestPiece / 2));
  schedule.for_each_launch(context, budget, 16 * problem.cg_steps, [&](PieceRange range) {
    const Array<float4> partial_sums = context.allocate<float4>(range.cut * Matrix::kStoredVectors);
    const Array<int> arrivals = context.zeros<int>(range.cut);
    const Fused fused{problem,        scales,       reinterpret_cast<const __half*>(table.data()),
                      base.data(),    range.pieces, partial_sums.data(),
                      arrivals.data()};
    launch(context, implicit ? form_and_solve<Tiles, true> : form_and_solve<Tiles, false>,
           {range.count, Matrix::kThreads, sizeof(Shared<Tiles>)}, fused);
  });
}

template <int Tiles, int... Wider>
void solve_with_narrowest(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                          const Scales& scales) {
  if (problem.unknowns() <= 16 * Tiles) return solve_with<Tiles>(context, schedule, problem, scales);
  if constexpr (sizeof...(Wider) > 0) solve_with_narrowest<Wider...>(context, schedule, problem, scales);
}

}  // namespace

void solve_fused(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                 const Magnitudes& largest) {
  const bool implicit = problem.objective.implicit();
  const float target =
      implicit ? 1 + largest.value : largest.value + std::abs(problem.objective.mean) + largest.bias;
  // A factor times a weight must stay under 2^16.
  const Scales scales{scale_to(largest.factor, 8), implicit ? scale_to(largest.value, 7) : 1,
                      scale_to(target, 14)};
  solve_with_narrowest<1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, kMostFusedUnknowns / 16>(context, schedule, problem,
                                                                                   scales);
}

}  // namespace weft::cuda

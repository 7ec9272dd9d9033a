// A block forms and solves a row's normal equations, and the Gram matrix never leaves its registers.
//
// The row's vectors are gathered from a float16 copy of the fixed factors, and tensor cores sum their outer
// products in float32. The right-hand side is one more narrow product, with each target split into two
// float16 parts so that ratings lose nothing. Conjugate gradient then multiplies by the matrix where it lies.
// A block takes a run of short rows, and gathers for the next while it solves one.
//
// The pieces of a long row write out their sums, and the last to finish adds them up in their own order:
// the result does not depend on timing.
#include <cmath>

#include "cuda/als/gather_pipeline.cuh"
#include "cuda/als/register_solve.cuh"
#include "cuda/als/solvers.h"

namespace weft::cuda {
namespace {

constexpr int kLongestRun = 16;

struct Fused {
  SolveRows problem;
  Scales scales;
  const __half* table;
  // The objective's Gram matrix as RegisterGram stores it, or null.
  const float4* base;
  PieceRange range;
  // How many short rows a block takes.
  int run;
  float4* partial_sums;
  int* arrivals;
};

// The solver borrows the stage that a row's start leaves free.
template <int Tiles>
union alignas(16) Shared {
  Stage<Tiles> stages[3];
  struct {
    Stage<Tiles> started[2];
    Exchange<Tiles> exchange;
  } solving;
};

// Returns whether this block came last, and so now holds the whole row's sums.
template <int Tiles>
__device__ __forceinline__ bool join_pieces(const Fused& fused, const RowPiece& piece, int position,
                                            RegisterGram<Tiles>& gram) {
  constexpr int64_t kSize = RegisterGram<Tiles>::kStoredVectors;
  const int first = position - piece.index;
  gram.store(fused.partial_sums + position * kSize);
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

template <int Tiles, bool Implicit>
__global__ void __launch_bounds__(RegisterGram<Tiles>::kThreads, Tiles == 8 ? 3 : 0)
    form_and_solve(const __grid_constant__ Fused fused) {
  extern __shared__ float4 shared_bytes[];
  Shared<Tiles>& shared = *reinterpret_cast<Shared<Tiles>*>(shared_bytes);
  const PieceRange& range = fused.range;
  const int block = blockIdx.x, long_count = static_cast<int>(range.long_count);
  const bool is_short = block >= long_count;
  int position = block < range.cut ? range.order[block]
                 : is_short        ? long_count + (block - long_count) * fused.run
                                   : block;
  const int end = min(position + (is_short ? fused.run : 1), static_cast<int>(range.count));
  const auto span_at = [&](int at) { return at < end ? range.pieces[at].span() : EntrySpan{}; };

  RegisterGram<Tiles> gram;
  GatherPipeline<Tiles, Implicit> pipeline(fused.problem, fused.scales, fused.table, shared.stages,
                                           gram.warp);
  pipeline.start(span_at(position), pipeline.first_columns(span_at(position)));
  for (; position < end; ++position) {
    const FirstColumns next_columns = pipeline.first_columns(span_at(position + 1));
    gram.clear();
    pipeline.sum(span_at(position), gram);
    __syncthreads();
    pipeline.start(span_at(position + 1), next_columns);

    const RowPiece piece = range.pieces[position];
    if (piece.length == 0) {
      clear_row(fused.problem, piece.row);
      continue;
    }
    if (piece.count > 1 && !join_pieces(fused, piece, position, gram)) return;
    if (Implicit) gram.add_stored([&](int at) { return __ldg(fused.base + at); });
    solve_in_registers<Tiles, !Implicit && (Tiles > 2)>(fused.problem, fused.scales, piece.row, is_short,
                                                        shared.solving.exchange, gram);
  }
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
  const auto kernel = implicit ? form_and_solve<Tiles, true> : form_and_solve<Tiles, false>;
  const int resident = resident_blocks(context, kernel, Matrix::kThreads, sizeof(Shared<Tiles>));
  schedule.for_each_launch(context, budget, 16 * problem.cg_steps, [&](PieceRange range) {
    const Array<float4> partial_sums = context.allocate<float4>(range.cut * Matrix::kStoredVectors);
    const Array<int> arrivals = context.zeros<int>(range.cut);
    // Runs are only as long as leaves every multiprocessor several rounds of them.
    const int64_t short_count = range.count - range.long_count;
    const int run = static_cast<int>(std::clamp<int64_t>(short_count / (4 * resident), 1, kLongestRun));
    const Fused fused{problem,
                      scales,
                      reinterpret_cast<const __half*>(table.data()),
                      base.data(),
                      range,
                      run,
                      partial_sums.data(),
                      arrivals.data()};
    launch(context, kernel,
           {range.long_count + divide_up<int64_t>(short_count, run), Matrix::kThreads, sizeof(Shared<Tiles>)},
           fused);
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

// A row's normal equations are formed and solved in registers, by as few warps as can hold them: one, up to
// 102 unknowns. A solve is a chain of short dependent steps, so its speed comes from how many rows a
// multiprocessor has under way at once.
//
// The row's vectors are gathered from a float16 copy of the fixed factors, and tensor cores sum their outer
// products in float32. The targets ride in two spare columns, split into two float16 parts so that ratings
// lose nothing, which gives the right-hand side for free. Conjugate gradient then multiplies by the matrix
// where it lies. A block takes a run of short rows, and gathers for the next while it solves one.
//
// The pieces of a long row write out their sums, and the last to finish adds them up in their own order:
// the result does not depend on timing.
#include <cmath>

#include "cuda/als/gather_pipeline.cuh"
#include "cuda/als/register_solve.cuh"
#include "cuda/als/short_rows.h"
#include "cuda/als/solvers.h"

namespace weft::cuda {
namespace {

struct Fused {
  SolveRows problem;
  Scales scales;
  HalfTable table;
  // The objective's Gram matrix as RegisterGram stores it, or null.
  const float4* base;
  PieceRange range;
  // How many short rows a block takes.
  int run;
  float4* partial_sums;
  int* arrivals;
};

template <int Blocks>
struct Shared {
  Gathering<Blocks> gathering;
  Exchange<Blocks> exchange;
  bool came_last;
};

// Writes out a piece's sums, and returns whether it was the last of its row to do so.
template <int Blocks>
__device__ __forceinline__ bool hand_in(const Fused& fused, const RowPiece& piece, int position,
                                        Shared<Blocks>& shared, RegisterGram<Blocks>& gram) {
  using Shape = GramShape<Blocks>;
  gram.store(fused.partial_sums + int64_t{position} * kStoredVectors<Blocks>);
  __threadfence();
  Shape::synchronize();
  if (threadIdx.x == 0)
    shared.came_last = atomicAdd(fused.arrivals + position - piece.index, 1) == piece.count - 1;
  Shape::synchronize();
  __threadfence();
  return agreed(shared.came_last);
}

// A scheduler has 512 registers a lane. This shares them among as many warps as keep their cells and 48 more.
template <int Blocks>
constexpr int kRegisters = std::min(512 / (512 / (4 * RegisterGram<Blocks>::kSlots + 48)) / 8 * 8, 255);

template <int Blocks>
__global__ void __maxnreg__(kRegisters<Blocks>) form_and_solve(const __grid_constant__ Fused fused) {
  extern __shared__ float4 shared_bytes[];
  auto& shared = *reinterpret_cast<Shared<Blocks>*>(shared_bytes);
  __builtin_assume(threadIdx.x < GramShape<Blocks>::kThreads);
  const PieceRange& range = fused.range;
  const int block = blockIdx.x, long_count = static_cast<int>(range.long_count);
  const bool is_short = block >= long_count;
  const int first = block < range.cut ? agreed(range.order[block])
                    : is_short        ? long_count + (block - long_count) * fused.run
                                      : block;
  const int count = is_short ? min(fused.run, static_cast<int>(range.count) - first) : 1;

  GatherPipeline<Blocks> pipeline(fused.problem, fused.scales, fused.table, shared.gathering,
                                  range.pieces + first, count);
  for (int position = first; position < first + count; ++position) {
    const RowPiece& piece = shared.gathering.pieces[position - first];
    RegisterGram<Blocks> gram;
    const int length = agreed(piece.length);
    fused.base ? pipeline.template sum<true>(length, gram) : pipeline.template sum<false>(length, gram);
    if (length == 0) {
      clear_row(fused.problem, piece.row);
      continue;
    }

    const int parts = position < range.cut ? agreed(piece.count) : 0;
    if (parts > 0) {
      if (!hand_in(fused, piece, position, shared, gram)) break;
      gram = {};
    }
    const float4* part = fused.partial_sums + int64_t{position - piece.index} * kStoredVectors<Blocks>;
#pragma unroll 1
    for (int at = 0; at < parts + (fused.base != nullptr); ++at)
      gram.add_stored(at < parts ? part + at * kStoredVectors<Blocks> : fused.base);
    // A long row's sums could overflow float16, and its solve is a small part of its time.
    solve_in_registers(fused.problem, fused.scales, piece.row, is_short && !fused.base, shared.exchange,
                       gram);
  }
  await_copies();
}

// One warp a vector.
__global__ void round_to_half(SolveRows problem, int pairs_per_row, float scale, __half2* table) {
  const int64_t column = global_thread() / kWarp;
  if (column >= problem.matrix.columns) return;
  for (int pair = lane_id(); pair < pairs_per_row; pair += kWarp) {
    table[column * pairs_per_row + pair] = __floats2half2_rn(
        scale * coordinate(problem, column, 2 * pair), scale * coordinate(problem, column, 2 * pair + 1));
  }
}

// Block b fills the cells of the block b of columns.
template <int Blocks>
__global__ void lay_out_base(const float* gram, int size, float scale, float4* base) {
  using Shape = GramShape<Blocks>;
  const int warp = threadIdx.x / kWarp, block = blockIdx.x;
  for (int turn = 0; 2 * Shape::tile_of(warp, turn) <= block; ++turn) {
    const auto value = [&](int down, int right) {
      const int i = 16 * Shape::tile_of(warp, turn) + lane_id() / 4 + down,
                j = 8 * block + lane_id() % 4 * 2 + right;
      return i < size && j < size ? scale * gram[i * size + j] : 0.f;
    };
    base[Shape::cell_slot(warp, turn, block) * Shape::kThreads + threadIdx.x] = {value(0, 0), value(0, 1),
                                                                                 value(8, 0), value(8, 1)};
  }
}

// The power of two that brings `largest` just under 2^exponent.
float scale_to(float largest, int exponent) {
  int found = 0;
  std::frexp(largest, &found);
  return std::ldexp(1.f, exponent - found);
}

template <int Blocks>
void solve_with(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                const Scales& scales) {
  using Shape = GramShape<Blocks>;
  const uint32_t table_blocks = divide_up(problem.unknowns(), 8);
  const Array<uint4> table = context.allocate<uint4>(int64_t{problem.matrix.columns} * table_blocks);
  launch(context, round_to_half, grid_for(int64_t{problem.matrix.columns} * kWarp), problem, 4 * table_blocks,
         scales.factor, reinterpret_cast<__half2*>(table.data()));
  Array<float4> base;
  if (problem.objective.implicit()) {
    base = context.zeros<float4>(kStoredVectors<Blocks>);
    launch(context, lay_out_base<Blocks>, {Blocks, Shape::kThreads}, problem.objective.gram, problem.factors,
           1 / scales.from_matrix, base.data());
  }

  // A piece of a cut row has over half of kLongestPiece entries, and memory for its sums.
  const int64_t most_cut = context.spare_bytes() / 2 / (kStoredVectors<Blocks> * int64_t{sizeof(float4)});
  const int64_t budget = std::min((int64_t{context.card().multiprocessors} << 26) / (Shape::kCells + 8),
                                  std::max<int64_t>(most_cut, 2) * (kLongestPiece / 2));
  const int resident =
      resident_blocks(context, form_and_solve<Blocks>, Shape::kThreads, sizeof(Shared<Blocks>));
  schedule.for_each_launch(context, budget, 16 * problem.cg_steps, [&](PieceRange range) {
    const HalfTable halves{table.data(), table_blocks};
    range.count = solve_short_rows(context, problem, scales, halves, range);
    const Array<float4> partial_sums = context.allocate<float4>(range.cut * kStoredVectors<Blocks>);
    const Array<int> arrivals = context.zeros<int>(range.cut);
    // Runs are only as long as leaves every multiprocessor several rounds of them.
    const int64_t short_count = range.count - range.long_count;
    const int run = static_cast<int>(std::clamp<int64_t>(short_count / (4 * resident), 1, kLongestRun));
    const Fused fused{problem, scales, halves, base.data(), range, run, partial_sums.data(), arrivals.data()};
    launch(context, form_and_solve<Blocks>,
           {range.long_count + divide_up<int64_t>(short_count, run), Shape::kThreads, sizeof(Shared<Blocks>)},
           fused);
  });
}

template <int Blocks, int... Wider>
void solve_with_narrowest(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                          const Scales& scales) {
  if (problem.unknowns() <= GramShape<Blocks>::kMostUnknowns)
    return solve_with<Blocks>(context, schedule, problem, scales);
  if constexpr (sizeof...(Wider) > 0) solve_with_narrowest<Wider...>(context, schedule, problem, scales);
}

}  // namespace

void solve_fused(Context& context, const RowSchedule& schedule, const SolveRows& problem,
                 const Magnitudes& largest) {
  const bool implicit = problem.objective.implicit();
  const float target =
      implicit ? 1 + largest.value : largest.value + std::abs(problem.objective.mean) + largest.bias;
  // A factor times a weight must stay under 2^16, and so must the sums of a short row of ratings.
  static_assert(kLongestShortRow * 4 * 4 < 1 << 15);
  const Scales scales{scale_to(largest.factor, implicit ? 8 : 2), implicit ? scale_to(largest.value, 7) : 1,
                      scale_to(target, 14)};
  static_assert(GramShape<33>::kMostUnknowns == kMostFusedUnknowns);
  static_assert(sizeof(Shared<33>) <= 64 << 10, "Turing has no more");
  solve_with_narrowest<3, 5, 7, 9, 11, 13, 17, 21, 27, 33>(context, schedule, problem, scales);
}

}  // namespace weft::cuda

#include "core/ops/power_step.h"
#include "cuda/teams.cuh"

namespace weft {
namespace cuda {
namespace {

constexpr int kInFlight = 4, kThreads = 256, kMostBlocks = 1024;

__global__ void __launch_bounds__(kTeamBlock) gather_kernel(Teams teams, power::Gather request) {
  const CsrView& matrix = request.pieces.matrix;
  const Piece piece = teams.piece(request.pieces);
  const int along = teams.along();
  // Every lane of a warp makes every round, since they all meet in the shuffles.
  for (int64_t first_column = 0; first_column < request.width; first_column += teams.across()) {
    const int64_t column = first_column + teams.lane_across();
    const int length = column < request.width ? piece.length : 0;
    double sum = 0;
    for (int first = teams.lane_along(); first < length; first += kInFlight * along) {
      int32_t lines[kInFlight];
      float weights[kInFlight];
#pragma unroll
      for (int turn = 0; turn < kInFlight; ++turn) {
        const int at = first + turn * along;
        // Streamed, so that they leave the cache to the table.
        lines[turn] = at < length ? __ldcs(matrix.indices + piece.begin + at) : -1;
        weights[turn] = at < length && matrix.values ? __ldcs(matrix.values + piece.begin + at) : 1;
      }
#pragma unroll
      for (int turn = 0; turn < kInFlight; ++turn)
        sum += weights[turn] *
               (lines[turn] >= 0 ? __ldg(request.table + lines[turn] * request.width + column) : 0);
    }
    for (int distance = teams.across(); distance < teams.size(); distance *= 2)
      sum += __shfl_xor_sync(kAllLanes, sum, distance);
    if (piece.row >= 0 && column < request.width && teams.lane_along() == 0)
      request.sums_of(piece)[column] = sum;
  }
}

template <class Step>
__global__ void step_cells(int64_t rows, int64_t width, Step step) {
  const int64_t cell = global_thread();
  if (cell < rows * width) step(cell / width, cell % width);
}

// Each block leaves a row of `result`. It reads as many whole rows at a time as it has threads for.
template <class Term>
__global__ void __launch_bounds__(kThreads) sum_columns(int64_t rows, int width, Term term, double* result) {
  __shared__ double sums[kThreads];
  const int thread = threadIdx.x, lines = kThreads / width, line = thread / width;
  double sum = 0;
  for (int64_t row = blockIdx.x * lines + line; line < lines && row < rows; row += gridDim.x * lines)
    sum += term(row, thread % width);
  sums[thread] = sum;
  for (int left = lines; left > 1; left = (left + 1) / 2) {
    __syncthreads();
    if (line < left / 2) sums[thread] += sums[thread + (left + 1) / 2 * width];
  }
  if (line == 0) result[blockIdx.x * width + thread] = sums[thread];
}

struct Passes {
  Context& context;
  int width;

  void gather(const power::Gather& request) const {
    launch_teams(context, gather_kernel, Teams(request.pieces, width, kInFlight), request.pieces, 2 * width,
                 request);
  }

  template <class Step>
  void each(int64_t rows, const Step& step) const {
    launch(context, step_cells<Step>, grid_for(rows * width), rows, width, step);
  }

  template <class Term>
  Array<double> sums(int64_t rows, const Term& term) const {
    const int64_t blocks = std::clamp<int64_t>(rows * width / (4 * kThreads), 1, kMostBlocks);
    const Array<double> partials = context.allocate<double>(blocks * width),
                        totals = context.allocate<double>(width);
    launch(context, sum_columns<Term>, {blocks, kThreads}, rows, width, term, partials.data());
    launch(context, sum_columns<power::Cell>, {1, kThreads}, blocks, width,
           power::Cell{partials.data(), width}, totals.data());
    return totals;
  }
};

}  // namespace
}  // namespace cuda

PowerSums power_step(cuda::Context& context, const PowerStep& request) {
  return power::step(context, cuda::Passes{context, static_cast<int>(request.width)}, request);
}

}  // namespace weft

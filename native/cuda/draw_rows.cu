// One block draws one row, after other blocks have summed the pieces of a long one. An entry is a line [y, 1,
// error], times the root of its column's trust, so one Gram matrix holds the row's equations, their
// right-hand side and its squared error. Each thread keeps a 4 × 4 tile of its lower triangle in registers,
// through the sums and the factorisation LDLᵀ. Noise of variance D between the two substitutions has the
// posterior's covariance after them.
#include "core/ops/als.h"
#include "core/ops/gibbs.h"
#include "cuda/als/row_schedule.h"
#include "cuda/launch.cuh"

namespace weft {
namespace cuda {
namespace {

constexpr int kSide = 4, kBatch = 32;

__host__ __device__ constexpr int tiles_for(int factors) { return divide_up(factors + 2, kSide); }
__host__ __device__ constexpr int threads_for(int factors) {
  return round_up(tiles_for(factors) * (tiles_for(factors) + 1) / 2, kWarp);
}
// An odd number of tiles keeps the lines of a batch out of each other's banks.
__host__ __device__ constexpr int stride_for(int factors) { return kSide * (tiles_for(factors) | 1); }
constexpr int kOtherLines = 5;

struct Quad {
  float at[kSide];

  __device__ static Quad read(const float* line, int tile) {
    const float4 found = reinterpret_cast<const float4*>(line)[tile];
    return {{found.x, found.y, found.z, found.w}};
  }
};

class RowBlock {
 public:
  __device__ RowBlock(const DrawRows& problem, int32_t row, float4* shared)
      : problem_(problem),
        row_(row),
        size_(problem.width()),
        stride_(stride_for(problem.factors)),
        lines_(reinterpret_cast<float*>(shared)),
        x_(lines_ + kBatch * stride_),
        columns_(x_ + stride_),
        floors_(columns_ + 2 * stride_),
        step_(floors_ + stride_) {
    down_ = static_cast<int>((sqrtf(8.f * threadIdx.x + 1.5f) - 1) / 2);
    across_ = static_cast<int>(threadIdx.x) - down_ * (down_ + 1) / 2;
    // The threads past the last tile repeat the first, and write nothing.
    has_tile_ = down_ < tiles_for(problem.factors);
    if (!has_tile_) down_ = across_ = 0;
  }

  __device__ void save_sums(const RowPiece& piece, float* sums) {
    sum_entries(piece.first_entry, piece.length);
    sums += threadIdx.x;
    for_cells([&](int, int, float cell) { *sums = cell, sums += blockDim.x; });
  }

  // `sums` are those that the pieces of a cut row have saved.
  __device__ void draw(const RowPiece& piece, const float* sums) {
    sum_entries(piece.first_entry, piece.count > 1 ? 0 : piece.length);
    sums += threadIdx.x;
    for (int at = 0; piece.count > 1 && at < piece.count; ++at)
      for_cells([&](int, int, float& cell) { cell += *sums, sums += blockDim.x; });
    const float ridge = add_prior();
    eliminate(ridge);
    substitute();
    for (int at = threadIdx.x; at < size_; at += blockDim.x)
      problem_.move(row_, at, problem_.relaxation.reach * step_[at]);
  }

 private:
  template <class Body>
  __device__ void for_cells(Body&& body) {
#pragma unroll
    for (int i = 0; i < kSide; ++i) {
#pragma unroll
      for (int j = 0; j < kSide; ++j) body(down_ * kSide + i, across_ * kSide + j, cells_[i][j]);
    }
  }

  struct Entry {
    int64_t start;
    float trust, target;
  };

  __device__ Entry read_entry(int64_t entry) const {
    const int32_t column = problem_.matrix.indices[entry];
    const int64_t start = int64_t{column} * size_;
    return {start, problem_.fixed_trust[column],
            problem_.target(entry) - problem_.fixed[start + problem_.factors]};
  }

  __device__ void sum_entries(int64_t first, int length) {
    __shared__ int64_t starts[kBatch];
    __shared__ float roots[kBatch];
    const int factors = problem_.factors, tiles = tiles_for(factors), thread = threadIdx.x;
    const float* own = problem_.drawn + int64_t{row_} * size_;
    for (int at = thread; at < stride_; at += blockDim.x) {
      x_[at] = at < size_ ? own[at] : 0;
      step_[at] = 0;
    }
    const unsigned reciprocal = (1u << 20) / factors + 1;
    // A batch's entries are asked for while the one before is summed.
    Entry next{};
    if (thread < min(length, kBatch)) next = read_entry(first + thread);
    for (int done = 0; done < length; done += kBatch) {
      const int count = min(length - done, kBatch);
      float target = 0;
      if (thread < count) {
        starts[thread] = next.start;
        roots[thread] = sqrtf(next.trust);
        target = roots[thread] * next.target;
        if (done + kBatch + thread < length) next = read_entry(first + done + kBatch + thread);
      }
      __syncthreads();
#pragma unroll 4
      for (int cell = thread; cell < count * factors; cell += blockDim.x) {
        const int entry = static_cast<int>(cell * reciprocal >> 20), at = cell - entry * factors;
        lines_[entry * stride_ + at] = roots[entry] * __ldg(problem_.fixed + starts[entry] + at);
      }
      __syncthreads();
      if (thread < count) {
        float* line = lines_ + thread * stride_;
        line[factors] = roots[thread];
        for (int at = size_; at < tiles * kSide; ++at) line[at] = 0;
        for (int tile = 0; tile < tiles; ++tile) {
          const Quad y = Quad::read(line, tile), x = Quad::read(x_, tile);
          target -= (y.at[0] * x.at[0] + y.at[1] * x.at[1]) + (y.at[2] * x.at[2] + y.at[3] * x.at[3]);
        }
        line[size_] = target;
      }
      __syncthreads();
#pragma unroll 4
      for (int entry = 0; entry < count; ++entry)
        add_product(Quad::read(lines_ + entry * stride_, down_),
                    Quad::read(lines_ + entry * stride_, across_));
    }
  }

  __device__ void add_product(const Quad& left, const Quad& right) {
#pragma unroll
    for (int i = 0; i < kSide; ++i) {
#pragma unroll
      for (int j = 0; j < kSide; ++j) cells_[i][j] += left.at[i] * right.at[j];
    }
  }

  // The equations are divided by the precision of the row's entries, whose inverse this returns.
  __device__ float add_prior() {
    __shared__ float shared_ridge;
    float squares = 0;
    for_cells([&](int i, int j, float cell) { squares = i == size_ && j == size_ ? cell : squares; });
    if (has_tile_ && across_ == size_ / kSide) shared_ridge = 1 / problem_.draw_trust(row_, squares);
    __syncthreads();
    const float ridge = shared_ridge;
    for_cells([&](int i, int j, float& cell) {
      if (!has_tile_ || j >= size_) return;
      if (i == j) floors_[j] = kPivotFloor * (cell += ridge * problem_.precisions[j]);
      if (i == size_) cell -= ridge * problem_.precisions[j] * problem_.deviations[int64_t{row_} * size_ + j];
    });
    return ridge;
  }

  // The right-hand side is the last row, so it is substituted forward on the way. It ends in `step_`, with
  // its noise, and the inverse pivots in `x_`.
  __device__ void eliminate(float ridge) {
    for (int tile = 0; tile * kSide < size_; ++tile) {
#pragma unroll
      for (int k = 0; k < kSide; ++k) {
        const int pivot = tile * kSide + k;
        if (pivot >= size_) break;
        float* column = columns_ + k % 2 * stride_;
        if (has_tile_ && across_ == tile) {
          reinterpret_cast<float4*>(column)[down_] = {cells_[0][k], cells_[1][k], cells_[2][k], cells_[3][k]};
        }
        __syncthreads();
        const float inverse = column[pivot] > floors_[pivot] ? 1 / column[pivot] : 0;
        if (threadIdx.x == 0) x_[pivot] = inverse, step_[pivot] = column[size_];
        if (across_ < tile) continue;
        Quad right = Quad::read(column, across_);
#pragma unroll
        for (int j = 0; j < kSide; ++j) right.at[j] *= across_ > tile || j > k ? -inverse : 0;
        add_product(Quad::read(column, down_), right);
      }
    }
    __syncthreads();
    const float spread = problem_.relaxation.spread / problem_.relaxation.reach;
    for (int at = threadIdx.x; at < size_; at += blockDim.x) {
      if (x_[at] > 0) step_[at] += spread * sqrtf(ridge / x_[at]) * normal_draw(problem_.seed_of(row_), at);
    }
  }

  // Past the unknowns, `x_` and `step_` are 0.
  __device__ void substitute() {
    for (int tile = (size_ - 1) / kSide; tile >= 0; --tile) {
      const bool is_mine = has_tile_ && down_ == tile;
      float* own = step_ + across_ * kSide;
      __syncthreads();
      if (is_mine && across_ == tile) {
#pragma unroll
        for (int j = kSide - 1; j >= 0; --j) {
#pragma unroll
          for (int i = j + 1; i < kSide; ++i) own[j] -= cells_[i][j] * own[i];
          own[j] *= x_[tile * kSide + j];
        }
      }
      __syncthreads();
      if (is_mine && across_ < tile) {
        const Quad solved = Quad::read(step_, tile);
#pragma unroll
        for (int j = 0; j < kSide; ++j) {
#pragma unroll
          for (int i = 0; i < kSide; ++i) own[j] -= cells_[i][j] * solved.at[i];
        }
      }
    }
    __syncthreads();
  }

  const DrawRows& problem_;
  const int32_t row_;
  const int size_, stride_;
  float *const lines_, *const x_, *const columns_, *const floors_, *const step_;
  int down_, across_;
  bool has_tile_;
  float cells_[kSide][kSide] = {};
};

__host__ __device__ constexpr int64_t sums_for(int factors) { return threads_for(factors) * kSide * kSide; }

__global__ void __launch_bounds__(threads_for(kMaxDrawnFactors))
    sum_cut_rows(const __grid_constant__ DrawRows problem, PieceRange range, float* sums) {
  extern __shared__ float4 shared_lines[];
  const int32_t at = range.order[blockIdx.x];
  const RowPiece piece = range.pieces[at];
  RowBlock(problem, piece.row, shared_lines).save_sums(piece, sums + at * sums_for(problem.factors));
}

__global__ void __launch_bounds__(threads_for(kMaxDrawnFactors))
    draw_whole_rows(const __grid_constant__ DrawRows problem, PieceRange range, const float* sums) {
  extern __shared__ float4 shared_lines[];
  const RowPiece piece = range.pieces[blockIdx.x];
  if (piece.length == 0 || piece.index > 0) return;
  RowBlock(problem, piece.row, shared_lines).draw(piece, sums + blockIdx.x * sums_for(problem.factors));
}

}  // namespace
}  // namespace cuda

void draw_rows(cuda::Context& context, const Csr& matrix, const DrawRows& problem) {
  const auto& schedule =
      matrix.derived<cuda::RowSchedule>([&] { return cuda::RowSchedule(context, matrix, 0, matrix.rows); });
  const int threads = cuda::threads_for(problem.factors);
  const size_t bytes = (cuda::kBatch + cuda::kOtherLines) * cuda::stride_for(problem.factors) * sizeof(float);
  const int64_t budget = (int64_t{context.card().multiprocessors} << 28) / threads;
  schedule.for_each_launch(context, budget, 2 * problem.width(), [&](cuda::PieceRange range) {
    const Array<float> sums = context.allocate<float>(range.cut * cuda::sums_for(problem.factors));
    cuda::launch(context, cuda::sum_cut_rows, {range.cut, threads, bytes}, problem, range, sums.data());
    cuda::launch(context, cuda::draw_whole_rows, {range.count, threads, bytes}, problem, range, sums.data());
  });
}

}  // namespace weft

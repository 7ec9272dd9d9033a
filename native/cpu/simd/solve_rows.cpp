// Solves one row's normal equations. Conjugate gradient needs only products with the matrix, and a product
// straight from the row's entries costs 2·width each, against width²/2 to form the matrix. So the matrix is
// formed only for the exact solver, and for rows so long that every pass would fetch them from memory again.
#include "cpu/simd/als_kernels.h"
#include "cpu/simd/dense.h"

namespace weft::cpu {
namespace {

constexpr int64_t kCacheBytes = 1 << 19;
constexpr int kPrefetchDistance = 8, kLineFloats = 16;

class RowSolver {
 public:
  RowSolver(const SolveRows& problem, PaddedTable fixed, const float* base, int32_t row, float* scratch)
      : problem_(problem),
        fixed_(fixed.data),
        base_(base),
        row_(row),
        size_(problem.unknowns()),
        width_(fixed.width),
        length_(problem.matrix.length(row)),
        indices_(problem.matrix.indices + problem.matrix.offsets[row]),
        values_(problem.matrix.values + problem.matrix.offsets[row]),
        ridge_(problem.objective.ridge(length_)),
        x_(scratch),
        residual_(x_ + width_),
        direction_(residual_ + width_),
        product_(direction_ + width_),
        batch_(product_ + width_),
        weighted_(batch_ + kGramBatch * width_),
        matrix_(weighted_ + kGramBatch * width_) {}

  void solve() {
    fill_zero(x_, width_);
    if (length_ > 0 && problem_.solver == Solver::exact) {
      form_system(x_);
      eliminate(matrix_, matrix_ + width_ * width_, x_, direction_, product_, size_, width_);
      substitute(matrix_, direction_, product_, x_, size_, width_);
    } else if (length_ > 0) {
      for (int at = 0; at < size_; ++at) x_[at] = problem_.unknown(row_, at);
      forming_is_cheaper() ? descend_on_matrix() : descend_on_entries();
    }
    for (int at = 0; at < size_; ++at) problem_.unknown(row_, at) = x_[at];
  }

 private:
  const float* vector_of(int64_t entry) const { return fixed_ + int64_t{indices_[entry]} * width_; }
  bool fits_cache() const { return length_ * width_ * int64_t{sizeof(float)} <= kCacheBytes; }

  float target_of(int64_t entry) const {
    return problem_.objective.target(values_[entry],
                                     problem_.fixed.biases ? problem_.fixed.biases[indices_[entry]] : 0);
  }

  // Looks past the row's end on purpose: the next row is usually this thread's too.
  const float* vector_ahead(int64_t entry) const {
    const int64_t left = problem_.matrix.indices + problem_.matrix.entries - indices_;
    return vector_of(entry + kPrefetchDistance < left ? entry + kPrefetchDistance : entry);
  }

  // In cycles an entry, roughly.
  bool forming_is_cheaper() const {
    const int vectors = width_ / kLanes;
    const int pass = fits_cache() ? 2 * vectors + 5 : width_ / 2;
    return length_ > 2 * width_ &&
           (size_ + kLanes) * vectors / 3 + 4 * vectors < (problem_.cg_steps + 1) * pass;
  }

  void form_system(float* right_side) {
    base_ ? copy(matrix_, base_, width_ * width_) : fill_zero(matrix_, width_ * width_);
    fill_zero(right_side, width_);
    float targets[kGramBatch];
    for (int64_t first = 0; first < length_; first += kGramBatch) {
      const int count = static_cast<int>(length_ - first < kGramBatch ? length_ - first : kGramBatch);
      for (int k = 0; k < count; ++k) {
        for (int at = 0; at < width_; at += kLineFloats) prefetch(vector_ahead(first + k) + at);
        targets[k] = target_of(first + k);
        const float* y = vector_of(first + k);
        copy(batch_ + k * width_, y, width_);
        if (!base_) continue;
        for (int at = 0; at < width_; at += kLanes)
          store(weighted_ + k * width_ + at, multiply(splat(values_[first + k]), load(y + at)));
      }
      add_upper_product(matrix_, base_ ? weighted_ : batch_, batch_, count, size_, width_);
      add_combination(right_side, 1, targets, batch_, count, 0, width_);
    }
    for (int at = 0; at < size_; ++at)
      matrix_[at * width_ + at] = problem_.with_ridge(matrix_[at * width_ + at], at, ridge_);
  }

  // out += Σ (weight·(y·v) − target)·y over `Count` entries, the target only in the first pass.
  template <int Count, bool First>
  void add_entries(float* out, const float* v, int64_t entry) const {
    const float *y[Count], *ahead[Count];
    Floats sums[Count];
    for (int k = 0; k < Count; ++k) {
      y[k] = vector_of(entry + k);
      ahead[k] = vector_ahead(entry + k);
      sums[k] = splat(0);
    }
    const int width = width_;
    // Prefetches go among the sums: a burst of them stalls, and GCC drops a function that does nothing else.
    int at = 0;
    for (; at + kLineFloats <= width; at += kLineFloats) {
      for (int k = 0; k < Count; ++k) {
        prefetch(ahead[k] + at);
        Floats line = multiply(load(y[k] + at), load(v + at));
        for (int more = kLanes; more < kLineFloats; more += kLanes)
          line = multiply_add(load(y[k] + at + more), load(v + at + more), line);
        sums[k] = add(sums[k], line);
      }
    }
    for (int k = 0; at < width && k < Count; ++k) prefetch(ahead[k] + at);
    for (; at < width; at += kLanes) {
      for (int k = 0; k < Count; ++k) sums[k] = multiply_add(load(y[k] + at), load(v + at), sums[k]);
    }
    for (int k = 0; k < Count; ++k) {
      const float scale = problem_.objective.weight(values_[entry + k]) * sum_lanes(sums[k]);
      sums[k] = splat(First ? scale - target_of(entry + k) : scale);
    }
    for (at = 0; at < width; at += kLanes) {
      Floats sum = multiply(sums[0], load(y[0] + at));
      for (int k = 1; k < Count; ++k) sum = multiply_add(sums[k], load(y[k] + at), sum);
      store(out + at, add(sum, load(out + at)));
    }
  }

  // out = A·v, less the right-hand side in the first pass.
  template <bool First>
  void multiply_by_entries(float* out, const float* v) const {
    for (int at = 0; at < width_; at += kLanes) store(out + at, multiply(splat(ridge_), load(v + at)));
    out[size_ - 1] = problem_.ridge_of(size_ - 1, ridge_) * v[size_ - 1];
    if (base_) add_combination(out, 1, v, base_, size_, 0, width_);
    int64_t entry = 0;
    for (; entry + 4 <= length_; entry += 4) add_entries<4, First>(out, v, entry);
    for (; entry < length_; ++entry) add_entries<1, First>(out, v, entry);
  }

  void descend_on_entries() {
    multiply_by_entries<true>(residual_, x_);
    descend([&] { multiply_by_entries<false>(product_, direction_); });
  }

  void descend_on_matrix() {
    form_system(residual_);
    for (int row = 0; row < size_; ++row) {
      for (int column = 0; column < row; ++column)
        matrix_[row * width_ + column] = matrix_[column * width_ + row];
      residual_[row] = -residual_[row];
    }
    add_combination(residual_, 1, x_, matrix_, size_, 0, width_);
    descend([&] {
      fill_zero(product_, width_);
      add_combination(product_, 1, direction_, matrix_, size_, 0, width_);
    });
  }

  // Conjugate gradient, with `residual_` holding A·x − b. That is scaled to about 1 first, since the
  // curvature grows with the sixth power of the factors and would overflow for large ratings.
  template <class Multiply>
  void descend(Multiply&& multiply_direction) {
    float scale = kSmallestResidual;
    for (int at = 0; at < size_; ++at) scale += residual_[at] < 0 ? -residual_[at] : residual_[at];
    for (int at = 0; at < width_; at += kLanes)
      store(residual_ + at, multiply(splat(1 / scale), load(residual_ + at)));
    copy(direction_, residual_, width_);
    float norm = dot(residual_, residual_, width_);
    for (int step = 0; step < problem_.cg_steps && !(norm <= kResidualFloor); ++step) {
      multiply_direction();
      const float curvature = dot(direction_, product_, width_);
      if (curvature <= 0) return;
      const float stride = norm / curvature;
      scale_add(x_, -stride * scale, direction_, x_, width_);
      scale_add(residual_, -stride, product_, residual_, width_);
      const float next = dot(residual_, residual_, width_);
      scale_add(direction_, next / norm, direction_, residual_, width_);
      norm = next;
    }
  }

  const SolveRows& problem_;
  const float *const fixed_, *const base_;
  const int32_t row_;
  const int size_, width_;
  const int64_t length_;
  const int32_t* const indices_;
  const float* const values_;
  const float ridge_;
  float *const x_, *const residual_, *const direction_, *const product_, *const batch_, *const weighted_,
                                                                                            *const matrix_;
};

}  // namespace

template <Isa isa>
void solve_row(const SolveRows& problem, PaddedTable fixed, const float* base, int32_t row, float* scratch) {
  RowSolver(problem, fixed, base, row, scratch).solve();
}

template <Isa isa>
void add_gram(PaddedTable table, int64_t begin, int64_t end, float* matrix) {
  for (int64_t first = begin; first < end; first += kGramBatch) {
    const float* rows = table.data + first * table.width;
    add_upper_product(matrix, rows, rows,
                      static_cast<int>(end - first < kGramBatch ? end - first : kGramBatch), table.width,
                      table.width);
  }
}

template void solve_row<kCompiledIsa>(const SolveRows&, PaddedTable, const float*, int32_t, float*);
template void add_gram<kCompiledIsa>(PaddedTable, int64_t, int64_t, float*);

}  // namespace weft::cpu

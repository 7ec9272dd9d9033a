// In whitened units a row's posterior has the precision A = I + YᵀY, where Y has a line for each entry. With
// A = UᵀDU, noise of variance D between the two substitutions of a solve has the covariance A⁻¹ after them. A
// row with few entries is drawn through the smaller I + YYᵀ, from perturbed targets and a perturbed prior.
// The bias is kept apart, so that 16 or 32 factors fill whole vectors.
#include "cpu/simd/dense.h"
#include "cpu/simd/gibbs_kernels.h"

namespace weft::cpu {
namespace {

constexpr int kPrefetchDistance = 8, kLineFloats = 16;

int padded(int count) { return (count + kLanes - 1) / kLanes * kLanes; }

void fill_normal(float* values, int count, uint32_t seed, uint32_t first, float spread) {
  for (int at = 0; at < count; at += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane)
      values[at + lane] = spread * normal_draw(seed, first + static_cast<uint32_t>(at + lane));
  }
}

class RowSampler {
 public:
  RowSampler(const DrawRows& problem, const Whitened& fixed, int32_t row, float* scratch)
      : problem_(problem),
        fixed_(fixed),
        row_(row),
        factors_(problem.factors),
        width_(fixed.table.width),
        first_(problem.matrix.offsets[row]),
        length_(problem.matrix.length(row)),
        bias_spread_(fixed.spreads[factors_]),
        x_(scratch),
        deviation_(x_ + width_),
        step_(deviation_ + width_),
        reduced_(step_ + width_),
        pivots_(reduced_ + width_),
        sums_(pivots_ + width_),
        noise_(sums_ + width_),
        batch_(noise_ + 6 * width_),
        matrix_(batch_ + kGramBatch * width_),
        scaled_(matrix_ + width_ * width_) {}

  void draw() {
    const int64_t line = int64_t{row_} * problem_.width();
    fill_zero(x_, 3 * width_);
    for (int at = 0; at < factors_; ++at) {
      x_[at] = problem_.drawn[line + at] / fixed_.spreads[at];
      deviation_[at] = problem_.deviations[line + at] / fixed_.spreads[at];
    }
    bias_ = problem_.drawn[line + factors_];
    bias_deviation_ = problem_.deviations[line + factors_] / bias_spread_;

    const bool is_short = length_ <= kGramBatch && 3 * length_ <= 2 * factors_;
    const int draws = factors_ + 1 + (is_short ? static_cast<int>(length_) : 0);
    const Relaxation relaxation = problem_.relaxation;
    fill_normal(noise_, draws, problem_.seed_of(row_), 0, relaxation.spread / relaxation.reach);
    const float bias_step = is_short ? step_by_entries() : step_by_factors();
    for (int at = 0; at < factors_; ++at)
      problem_.move(row_, at, relaxation.reach * fixed_.spreads[at] * step_[at]);
    problem_.move(row_, factors_, relaxation.reach * bias_spread_ * bias_step);
  }

 private:
  const float* vector_of(int64_t entry) const {
    return fixed_.table.data + int64_t{problem_.matrix.indices[entry]} * width_;
  }

  // Fills the batch, the bias's coordinates and the errors. Returns the sum of their squares.
  float gather(int64_t from, int count) {
    float squares = 0;
    for (int k = 0; k < count; ++k) {
      const int64_t entry = first_ + from + k;
      const float* ahead =
          vector_of(entry + kPrefetchDistance < problem_.matrix.entries ? entry + kPrefetchDistance : entry);
      const float* y = vector_of(entry);
      Floats product = splat(0);
      for (int at = 0; at < width_; at += kLanes) {
        if (at % kLineFloats == 0) prefetch(ahead + at);
        store(batch_ + k * width_ + at, load(y + at));
        product = multiply_add(load(y + at), load(x_ + at), product);
      }
      const ColumnTerms terms = fixed_.terms[problem_.matrix.indices[entry]];
      ones_[k] = terms.root_trust * bias_spread_;
      errors_[k] = terms.root_trust * (problem_.target(entry) - terms.bias - bias_) - sum_lanes(product);
      squares += errors_[k] * errors_[k];
    }
    return squares;
  }

  // Both leave the factors' step in `step_`, and return the bias's.
  float step_by_factors() {
    fill_zero(matrix_, width_ * width_);
    fill_zero(sums_, width_);
    float squares = 0, bias_square = 0, bias_error = 0;
    for (int64_t from = 0; from < length_; from += kGramBatch) {
      const int count = static_cast<int>(length_ - from < kGramBatch ? length_ - from : kGramBatch);
      squares += gather(from, count);
      add_upper_product(matrix_, batch_, batch_, count, factors_, width_);
      for (int at = 0; at < width_; at += kLanes) {
        Floats error_sum = splat(0), sum = splat(0);
        for (int k = 0; k < count; ++k) {
          error_sum = multiply_add(splat(errors_[k]), load(batch_ + k * width_ + at), error_sum);
          sum = multiply_add(splat(ones_[k]), load(batch_ + k * width_ + at), sum);
        }
        store(step_ + at, add(load(step_ + at), error_sum));
        store(sums_ + at, add(load(sums_ + at), sum));
      }
      for (int k = 0; k < count; ++k) {
        bias_square += ones_[k] * ones_[k];
        bias_error += ones_[k] * errors_[k];
      }
    }

    // The equations are divided by the entries' precision, and the bias is eliminated first.
    const float ridge = 1 / problem_.draw_trust(row_, squares);
    const float bias_pivot = bias_square + ridge, bias_target = bias_error - ridge * bias_deviation_;
    for (int at = 0; at < factors_; ++at) {
      float* line = matrix_ + at * width_;
      scale_add(line, -sums_[at] / bias_pivot, sums_, line, width_);
      line[at] += ridge;
    }
    scale_add(step_, -ridge, deviation_, step_, width_);
    scale_add(step_, -bias_target / bias_pivot, sums_, step_, width_);
    eliminate(matrix_, scaled_, step_, reduced_, pivots_, factors_, width_);
    for (int at = 0; at < factors_; ++at)
      reduced_[at] += noise_[at] * sqrtf(pivots_[at] > 0 ? ridge / pivots_[at] : 0);
    substitute(matrix_, reduced_, pivots_, step_, factors_, width_);
    return (bias_target + noise_[factors_] * sqrtf(ridge * bias_pivot) - dot(sums_, step_, width_)) /
           bias_pivot;
  }

  float step_by_entries() {
    const int count = static_cast<int>(length_), size = padded(count);
    const float ridge = 1 / problem_.draw_trust(row_, gather(0, count));
    for (int at = 0; at < factors_; ++at) step_[at] = noise_[at] - deviation_[at];
    float bias_step = noise_[factors_] - bias_deviation_;
    fill_zero(matrix_, size * ((count + 3) / 4 * 4));
    fill_zero(sums_, size);
    for (int i = 0; i < count; ++i) {
      const float* y = batch_ + i * width_;
      sums_[i] =
          errors_[i] + sqrtf(ridge) * noise_[factors_ + 1 + i] - dot(y, step_, width_) - ones_[i] * bias_step;
      for (int j = i; j < count; ++j)
        matrix_[i * size + j] = dot(y, batch_ + j * width_, width_) + ones_[i] * ones_[j];
      matrix_[i * size + i] += ridge;
    }
    eliminate(matrix_, scaled_, sums_, reduced_, pivots_, count, size);
    substitute(matrix_, reduced_, pivots_, sums_, count, size);
    add_combination(step_, 1, sums_, batch_, count, 0, width_);
    for (int i = 0; i < count; ++i) bias_step += sums_[i] * ones_[i];
    return bias_step;
  }

  const DrawRows& problem_;
  const Whitened& fixed_;
  const int32_t row_;
  const int factors_, width_;
  const int64_t first_, length_;
  const float bias_spread_;
  float bias_ = 0, bias_deviation_ = 0;
  float *const x_, *const deviation_, *const step_, *const reduced_, *const pivots_, *const sums_;
  float *const noise_, *const batch_, *const matrix_, *const scaled_;
  float ones_[kGramBatch], errors_[kGramBatch];
};

constexpr int kStripVectors = kStrip / kLanes;

template <bool Scaled>
void scan(const DrawEffects& problem, int first, float* deviations, int32_t begin, int32_t end) {
  const CsrView& matrix = problem.by_feature;
  const int count = problem.width - first < kStrip ? problem.width - first : kStrip;
  const auto strip_of = [&](int64_t entry) { return deviations + int64_t{matrix.indices[entry]} * kStrip; };
  const auto value_of = [&](int64_t entry) {
    return splat(Scaled ? problem.row_scales[matrix.indices[entry]] : matrix.values[entry]);
  };
  for (int32_t feature = begin; feature < end; ++feature) {
    const int64_t from = matrix.offsets[feature], to = matrix.offsets[feature + 1];
    // Two sums, since each waits for its last addition.
    Floats even[kStripVectors], odd[kStripVectors];
    for (int v = 0; v < kStripVectors; ++v) even[v] = odd[v] = splat(0);
    const auto gain = [&](Floats* sums, int64_t entry) {
      for (int v = 0; v < kStripVectors; ++v)
        sums[v] = multiply_add(value_of(entry), load(strip_of(entry) + v * kLanes), sums[v]);
    };
    int64_t entry = from;
    for (; entry + 1 < to; entry += 2) gain(even, entry), gain(odd, entry + 1);
    if (entry < to) gain(even, entry);

    float steps[kStrip], noise[kStrip];
    for (int v = 0; v < kStripVectors; ++v) store(steps + v * kLanes, add(even[v], odd[v]));
    fill_normal(noise, count, problem.seed_of(feature), static_cast<uint32_t>(first),
                problem.relaxation.spread);
    const float scale = problem.feature_scale(feature), squares = problem.squares[feature];
    const float *prior = problem.prior_of(feature) + first, *precisions = problem.precisions + first;
    float* effects = problem.effects + int64_t{feature} * problem.width + first;
    for (int at = 0; at < count; ++at) {
      const float variance = 1 / (precisions[at] * squares + prior[at]);
      const float pull = precisions[at] * scale * steps[at] - prior[at] * effects[at];
      const float step = problem.relaxation.reach * variance * pull + sqrtf(variance) * noise[at];
      effects[at] += step;
      steps[at] = -scale * step;
    }

    for (int v = 0; v < kStripVectors; ++v) even[v] = load(steps + v * kLanes);
    for (entry = from; entry < to; ++entry) {
      float* strip = strip_of(entry);
      const Floats value = value_of(entry);
      for (int v = 0; v < kStripVectors; ++v)
        store(strip + v * kLanes, multiply_add(value, even[v], load(strip + v * kLanes)));
    }
  }
}

}  // namespace

template <Isa isa>
void draw_row(const DrawRows& problem, const Whitened& fixed, int32_t row, float* scratch) {
  RowSampler(problem, fixed, row, scratch).draw();
}

// A copy of the problem, which no store to the deviations can be taken to change.
template <Isa isa>
void scan_effects(const DrawEffects& given, int first, float* deviations, int32_t begin, int32_t end) {
  const DrawEffects problem = given;
  (problem.row_scales ? scan<true> : scan<false>)(problem, first, deviations, begin, end);
}

template void draw_row<kCompiledIsa>(const DrawRows&, const Whitened&, int32_t, float*);
template void scan_effects<kCompiledIsa>(const DrawEffects&, int, float*, int32_t, int32_t);

}  // namespace weft::cpu

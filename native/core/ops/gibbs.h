// The two steps of Gibbs sampling for a factor model. electron/common/backend/gibbs-ops.ts says what each one
// means.
#pragma once

#include "core/context.h"
#include "core/csr.h"
#include "core/random_draws.h"

namespace weft {

inline constexpr int kMaxDrawnFactors = 128;

// Over-relaxation (Adler 1981) leaves a normal distribution as it is: a value moves `reach` times as far as
// its conditional mean lies, with `spread` times the noise of a plain draw.
struct Relaxation {
  float reach, spread;

  static Relaxation of(float overshoot) { return {1 + overshoot, std::sqrt(1 - overshoot * overshoot)}; }
};

struct DrawRows {
  CsrView matrix;
  int factors;
  float mean, scale;
  // Each table has a line for each row or column: its factors, and then its bias.
  const float* fixed;
  const float* fixed_trust;
  float* drawn;
  float* deviations;
  const float* precisions;
  float* trust;
  float* errors;
  float noise_precision, trust_strength;
  Relaxation relaxation;
  uint32_t seed;

  WEFT_SHARED int width() const { return factors + 1; }
  WEFT_SHARED float target(int64_t entry) const { return (matrix.values[entry] - mean) * scale; }
  WEFT_SHARED uint32_t seed_of(int32_t row) const { return random_word(seed, static_cast<uint32_t>(row)); }

  // From the row's squared errors, each times its column's trust. Returns the precision of its entries.
  WEFT_SHARED float draw_trust(int32_t row, float squares) const {
    const float shape = (trust_strength + static_cast<float>(matrix.length(row))) / 2;
    const float value = gamma_draw(~seed_of(row), shape) / ((trust_strength + noise_precision * squares) / 2);
    trust[row] = value;
    errors[row] = value * squares;
    return value * noise_precision;
  }

  WEFT_SHARED void move(int32_t row, int at, float step) const {
    drawn[int64_t{row} * width() + at] += step;
    deviations[int64_t{row} * width() + at] += step;
  }
};

void draw_rows(cpu::Context& context, const Csr& matrix, const DrawRows& problem);
void draw_rows(cuda::Context& context, const Csr& matrix, const DrawRows& problem);

struct DrawEffects {
  CsrView by_feature;
  int width;
  // Both or neither. With them, an entry is the product of its row's and its feature's.
  const float* row_scales;
  const float* feature_scales;
  const float* squares;
  // Null puts every feature in group 0.
  const int32_t* groups;
  const float* group_precisions;
  const float* precisions;
  float* effects;
  float* deviations;
  Relaxation relaxation;
  int steps;
  uint32_t seed;

  WEFT_SHARED float row_scale(int64_t row) const { return row_scales ? row_scales[row] : 1; }
  WEFT_SHARED float feature_scale(int64_t feature) const {
    return feature_scales ? feature_scales[feature] : 1;
  }
  WEFT_SHARED const float* prior_of(int64_t feature) const {
    return group_precisions + (groups ? int64_t{groups[feature]} * width : 0);
  }
  WEFT_SHARED uint32_t seed_of(int64_t feature) const {
    return random_word(seed, static_cast<uint32_t>(feature));
  }
};

void draw_effects(cpu::Context& context, const Csr& by_row, const Csr& by_feature,
                  const DrawEffects& problem);
void draw_effects(cuda::Context& context, const Csr& by_row, const Csr& by_feature,
                  const DrawEffects& problem);

}  // namespace weft

#pragma once

#include "core/ops/gibbs.h"
#include "cpu/simd/als_kernels.h"

namespace weft::cpu {

// What an entry needs of its column, beside the factors.
struct ColumnTerms {
  float root_trust, bias;
};

// The fixed side in units in which the drawn side's prior is a standard normal.
struct Whitened {
  // Each column's factors, times the prior's spreads and the root of its trust.
  PaddedTable table;
  const ColumnTerms* terms;
  // The prior's standard deviations, with the bias's last.
  const float* spreads;
};

// Floats of scratch memory that one thread needs for `draw_row`.
constexpr int64_t draw_scratch(int width) { return int64_t{width} * (2 * width + kGramBatch + 12); }

template <Isa isa>
void draw_row(const DrawRows& problem, const Whitened& fixed, int32_t row, float* scratch);

// Columns of the effects that are drawn together: a cache line.
inline constexpr int kStrip = 16;

// Draws the features [begin, end) in turn. `deviations` has each row's strip, from column `first` on.
template <Isa isa>
void scan_effects(const DrawEffects& problem, int first, float* deviations, int32_t begin, int32_t end);

}  // namespace weft::cpu

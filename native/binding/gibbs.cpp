#include "core/ops/gibbs.h"

#include "binding/tables.h"

namespace weft::binding {
namespace {

Relaxation read_relaxation(const Call& call) {
  const float overshoot = number_or(call, "overshoot", 0);
  if (overshoot < 0 || overshoot >= 1) Call::refuse("overshoot", "must be at least 0 and below 1");
  return Relaxation::of(overshoot);
}

uint32_t read_seed(const Call& call) { return static_cast<uint32_t>(call.integer("seed", 0, UINT32_MAX)); }

const Export export_draw_rows("drawRows", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  const int factors = call.index("factors", 1, kMaxDrawnFactors);
  const int64_t width = factors + 1;
  const Call fixed = call.nested("fixed"), drawn = call.nested("drawn");
  const DrawRows problem{.matrix = matrix.view(),
                         .factors = factors,
                         .mean = static_cast<float>(call.number("mean")),
                         .scale = static_cast<float>(call.number("scale")),
                         .fixed = floats(fixed, "table", matrix.columns * width),
                         .fixed_trust = floats(fixed, "trust", matrix.columns),
                         .drawn = drawn.array<float>("table", matrix.rows * width).data(),
                         .deviations = drawn.array<float>("deviations", matrix.rows * width).data(),
                         .precisions = floats(drawn, "precisions", width),
                         .trust = drawn.array<float>("trust", matrix.rows).data(),
                         .errors = drawn.array<float>("errors", matrix.rows).data(),
                         .noise_precision = static_cast<float>(call.number("noisePrecision")),
                         .trust_strength = static_cast<float>(call.number("trustStrength")),
                         .relaxation = read_relaxation(call),
                         .seed = read_seed(call)};
  require(matrix.values.data(), "The matrix needs values");
  require(problem.fixed != problem.drawn, "The two sides need arrays of their own");
  require(problem.noise_precision > 0, "The noise's precision must be above 0");
  require(problem.trust_strength >= 1 && problem.trust_strength <= 1e12f,
          "The strength of trust lies from 1 to 1e12");
  call.on_device([&](auto& context) { draw_rows(context, matrix, problem); });
  return call.undefined();
});

const Export export_draw_effects("drawEffects", [](Call& call) {
  const Call features = call.nested("features");
  const Csr &by_row = features.csr("byRow"), &by_feature = features.csr("byFeature");
  const int64_t rows = by_row.rows, count = by_feature.rows;
  require(by_row.columns == count && by_feature.columns == rows,
          "`byFeature` must be the transpose of `byRow`");
  const int width = call.index("width", 1, kMaxDrawnFactors + 1);
  const Array<const float> priors = call.array<const float>("groupPrecisions");
  require(priors.size() >= width && priors.size() % width == 0,
          "Each group needs a precision for each column");
  const Array<const int32_t> groups = features.optional_array<const int32_t>("groups", count);
  const auto group_count = static_cast<int32_t>(priors.size() / width);
  if (groups && !call.on_device([&](auto& context) { return all_within(context, groups, 0, group_count); }))
    Call::refuse("groups", "has an index out of range");
  const bool scaled = features.has("scales");
  require(scaled || (by_row.values.data() && by_feature.values.data()), "The features need values or scales");
  const DrawEffects problem{
      .by_feature = by_feature.view(),
      .width = width,
      .row_scales = scaled ? floats(features.nested("scales"), "rows", rows) : nullptr,
      .feature_scales = scaled ? floats(features.nested("scales"), "features", count) : nullptr,
      .squares = floats(features, "squares", count),
      .groups = groups.data(),
      .group_precisions = priors.data(),
      .precisions = floats(call, "precisions", width),
      .effects = call.array<float>("effects", count * width).data(),
      .deviations = call.array<float>("deviations", rows * width).data(),
      .relaxation = read_relaxation(call),
      .steps = call.index("steps", 1, 1000),
      .seed = read_seed(call)};
  call.on_device([&](auto& context) { draw_effects(context, by_row, by_feature, problem); });
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding

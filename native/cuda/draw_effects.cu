// Features share rows, so a card cannot draw them one after the other. With A = λ·FᵀF + γ for a column, the
// step that solves A·step = λ·Fᵀ(deviations) − γ·effects + noise of covariance A ends on a draw of them all
// at once. Conjugate gradient solves that for every column together, with A's diagonal as its preconditioner.
#include "core/ops/gibbs.h"
#include "core/ops/passes.h"
#include "cuda/on_card.cuh"

namespace weft {
namespace cuda {
namespace {

// What the steps below share. Its own tables are padded with zeros to `stride`, so that lines are read 16
// bytes at a time.
struct Descent {
  DrawEffects problem;
  int stride;
  // A line for each row.
  float* image;
  // A line for each feature. `pooled` goes into a product with F, or comes out of one with Fᵀ.
  float *residual, *direction, *pooled, *terms;
  // One for each column.
  float *norm, *next_norm, *curvature;

  struct Cell {
    int64_t line, given;
    int column;
  };

  __device__ Cell cell(int64_t at) const {
    const int64_t line = at / stride;
    const auto column = static_cast<int>(at - line * stride);
    return {line, column < problem.width ? line * problem.width + column : -1, column};
  }
  __device__ float prior(Cell of) const { return problem.prior_of(of.line)[of.column]; }
  __device__ float diagonal(Cell of) const {
    return problem.precisions[of.column] * problem.squares[of.line] + prior(of);
  }
  __device__ float length(Cell of) const {
    return curvature[of.column] > 0 ? norm[of.column] / curvature[of.column] : 0;
  }
};

struct PerturbRows : Descent {
  __device__ void operator()(int64_t at) const {
    const Cell of = cell(at);
    if (of.given < 0) return;
    const float precision = problem.precisions[of.column];
    const float noise = normal_draw(problem.seed_of(~of.line), of.column);
    image[at] =
        problem.row_scale(of.line) * (problem.relaxation.reach * precision * problem.deviations[of.given] +
                                      problem.relaxation.spread * sqrtf(precision) * noise);
  }
};

struct PerturbFeatures : Descent {
  __device__ void operator()(int64_t at) const {
    const Cell of = cell(at);
    if (of.given < 0) return;
    const float noise = normal_draw(problem.seed_of(of.line), of.column);
    residual[at] = problem.feature_scale(of.line) * pooled[at] -
                   problem.relaxation.reach * prior(of) * problem.effects[of.given] +
                   problem.relaxation.spread * sqrtf(prior(of)) * noise;
    terms[at] = residual[at] * residual[at] / diagonal(of);
  }
};

struct Turn : Descent {
  __device__ void operator()(int64_t at) const {
    const Cell of = cell(at);
    if (of.given < 0) return;
    const float kept = norm[of.column] > 0 ? next_norm[of.column] / norm[of.column] : 0;
    direction[at] = residual[at] / diagonal(of) + kept * direction[at];
    pooled[at] = problem.feature_scale(of.line) * direction[at];
    terms[at] = prior(of) * direction[at] * direction[at];
  }
};

// Makes `image` √λ·F·direction, whose squares are the rest of the curvature.
struct ScaleImage : Descent {
  __device__ void operator()(int64_t at) const {
    const Cell of = cell(at);
    if (of.given >= 0) image[at] *= problem.row_scale(of.line) * sqrtf(problem.precisions[of.column]);
  }
};

struct MoveRows : Descent {
  __device__ void operator()(int64_t at) const {
    const Cell of = cell(at);
    if (of.given < 0) return;
    const float root = sqrtf(problem.precisions[of.column]);
    problem.deviations[of.given] -= length(of) * image[at] / root;
    image[at] *= problem.row_scale(of.line) * root;
  }
};

struct MoveFeatures : Descent {
  __device__ void operator()(int64_t at) const {
    const Cell of = cell(at);
    if (of.given < 0) return;
    problem.effects[of.given] += length(of) * direction[at];
    residual[at] -= length(of) * (problem.feature_scale(of.line) * pooled[at] + prior(of) * direction[at]);
    terms[at] = residual[at] * residual[at] / diagonal(of);
  }
};

}  // namespace
}  // namespace cuda

void draw_effects(cuda::Context& context, const Csr& by_row, const Csr& by_feature,
                  const DrawEffects& problem) {
  const int stride = round_up(problem.width, 4);
  const int64_t row_cells = int64_t{by_row.rows} * stride, cells = int64_t{by_feature.rows} * stride;
  const Array<float> image = context.zeros<float>(row_cells), sums = context.zeros<float>(3 * stride);
  const Array<float> residual = context.zeros<float>(cells), direction = context.zeros<float>(cells);
  const Array<float> pooled = context.allocate<float>(cells), terms = context.zeros<float>(cells);
  cuda::Descent descent{
      problem,       stride,       image.data(), residual.data(),      direction.data(),
      pooled.data(), terms.data(), sums.data(),  sums.data() + stride, sums.data() + 2 * stride};
  const auto multiply = [&](const Csr& matrix, const Array<float>& table, const Array<float>& result) {
    pool(context, matrix,
         Pool{.width = stride,
              .table = table.data(),
              .weights = problem.row_scales ? nullptr : matrix.values.data(),
              .result = {result.data(), false}});
  };
  const cuda::OnCard card{context};

  card.each(row_cells, cuda::PerturbRows{descent});
  multiply(by_feature, image, pooled);
  card.each(cells, cuda::PerturbFeatures{descent});
  // With as many steps as features, the solution is exact.
  const int steps = std::min(problem.steps, by_feature.rows);
  for (int step = 1; step <= steps; ++step) {
    column_sums(context, terms, stride, false, {descent.next_norm, false});
    card.each(cells, cuda::Turn{descent});
    std::swap(descent.norm, descent.next_norm);
    multiply(by_row, pooled, image);
    card.each(row_cells, cuda::ScaleImage{descent});
    column_sums(context, terms, stride, false, {descent.curvature, false});
    column_sums(context, image, stride, true, {descent.curvature, true});
    card.each(row_cells, cuda::MoveRows{descent});
    // Nothing reads the last residual.
    if (step < steps) multiply(by_feature, image, pooled);
    card.each(cells, cuda::MoveFeatures{descent});
  }
}

}  // namespace weft

import type { SolverSettings } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import { withScope } from '../../../common/backend/scope.ts';
import type { ExplicitResult } from './results.ts';
import { Alternation } from '../least-squares/alternation.ts';
import { allocateModel, type ModelShape } from '../factors/model-arrays.ts';
import type { TrainingMatrix } from '../least-squares/training-matrix.ts';
import { ratingErrors, type RatedPart } from './rating-errors.ts';

// Fixed, so that every run on a split is held to the same baseline. A bias is shrunk as if its row had five
// more ratings at the mean; one unknown needs one solver step.
const BIAS_SETTINGS: SolverSettings = {
  ridgePerRow: 5,
  ridgePerEntry: 0,
  solver: 'cg',
  cgSteps: 1,
  allowFloat16: true,
};
const BIAS_ITERATIONS = 4;

/** The errors of predicting the training mean, and of a model with biases alone. */
export function ratingBaselines(
  backend: Backend,
  matrix: TrainingMatrix,
  shape: ModelShape,
  test: RatedPart,
): Promise<ExplicitResult['baselines']> {
  return withScope(backend, async (scope) => {
    const model = await allocateModel(backend, scope, { ...shape, factors: 0, biases: true });
    const mean = await ratingErrors(backend, model, test);
    const alternation = new Alternation(backend, matrix, BIAS_SETTINGS);
    for (let iteration = 0; iteration < BIAS_ITERATIONS; iteration++) await alternation.iterate(model);
    return { mean, biases: await ratingErrors(backend, model, test) };
  });
}

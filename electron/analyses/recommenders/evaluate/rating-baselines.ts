import type { SolverSettings } from '../../../common/backend/als-ops.ts';
import { withScope, type Scope } from '../../../common/backend/scope.ts';
import { factorScorer } from '../factors/factor-scorer.ts';
import { allocateModel } from '../factors/model-arrays.ts';
import { Alternation } from '../least-squares/alternation.ts';
import { layoutOf } from '../least-squares/layout.ts';
import { loadTrainingMatrix, type TrainingMatrix } from '../least-squares/training-matrix.ts';
import type { Scorer } from '../model.ts';
import type { Trial } from './judge.ts';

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

/** For a learner that has not placed them itself, in what room it leaves. */
async function placeRatings({ session, split, choice, part }: Trial, scope: Scope): Promise<TrainingMatrix> {
  const alone = { ...split, train: split[part], validation: undefined };
  const layout = await layoutOf(
    session.backend,
    alone,
    { factors: 0, biases: true, earlyStopping: false },
    'spareBytes',
  );
  return loadTrainingMatrix(
    session,
    scope,
    { split, merge: choice.merge, layout },
    [split.key, part],
    split[part],
  );
}

/** The errors of predicting the training mean, and of biases alone, from the rows that the tested model knows. */
export function ratingBaselines<Mean, Biases>(
  trial: Trial,
  measure: { mean(scorer: Scorer): Promise<Mean>; biases(scorer: Scorer): Promise<Biases> },
): Promise<{ mean: Mean; biases: Biases }> {
  const { backend } = trial.session;
  const { rows: users, columns: items } = trial.split.train;
  return withScope(backend, async (scope) => {
    const matrix = trial.learner.placed?.matrix ?? (await placeRatings(trial, scope));
    const shape = { users, items, factors: 0, biases: true, mean: trial.profile.mean };
    const tables = await allocateModel(backend, scope, shape);
    const scorer = factorScorer(backend, tables);
    const mean = await measure.mean(scorer);
    const alternation = new Alternation(backend, matrix, BIAS_SETTINGS);
    for (let iteration = 0; iteration < BIAS_ITERATIONS; iteration++) await alternation.iterate(tables);
    return { mean, biases: await measure.biases(scorer) };
  });
}

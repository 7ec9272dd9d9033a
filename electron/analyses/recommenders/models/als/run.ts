import type { Run } from './spec.ts';
import { Alternation } from '../../least-squares/alternation.ts';
import { ratingBaselines } from '../../evaluate/rating-baselines.ts';
import { diagnoseRatings } from '../../evaluate/rating-diagnostics.ts';
import { ratedPart, ratingErrors, type RatedPart } from '../../evaluate/rating-errors.ts';
import { layoutOf, loadPart } from '../../least-squares/layout.ts';
import { ratingRidge } from '../../least-squares/ridge.ts';
import { solverSettings } from '../../least-squares/solver-settings.ts';
import { requireRatings, rowCounts, splitOf } from '../../split/split.ts';
import { train } from '../../least-squares/train.ts';
import { trainingMatrixIn } from '../../least-squares/training-matrix.ts';

export const run: Run = async (context, parameters) => {
  const { backend } = context;
  requireRatings(context, parameters, 'Implicit ALS');
  const split = splitOf(context, parameters);
  const { profile } = split;
  const ridge = ratingRidge(parameters, profile);
  const layout = await layoutOf(backend, split, parameters);
  const matrix = await trainingMatrixIn(
    context,
    { split, merge: parameters.merge, layout },
    split.key,
    () => split.train,
  );
  const { test, validation } = await context.resident('held out', [split.key, layout], async (scope) => {
    const load = async (part: 'test' | 'validation'): Promise<RatedPart | undefined> => {
      const rows = split[part];
      return (
        rows && ratedPart(backend, scope, scope.own(await loadPart(backend, rows, part, layout)), profile)
      );
    };
    return { test: await load('test'), validation: await load('validation') };
  });
  const shape = {
    users: split.train.rows,
    items: split.train.columns,
    factors: parameters.factors,
    biases: parameters.biases,
    mean: profile.mean,
  };

  const { model, history, keptIteration, arithmetic, leakedRows } = await train(context, {
    parameters,
    split,
    shape,
    alternation: new Alternation(backend, matrix, solverSettings(parameters, ridge)),
    measure: async (current) => ({
      trainRmse: (await ratingErrors(backend, current, { matrix: matrix.byUser })).rmse,
      testRmse: test ? (await ratingErrors(backend, current, test)).rmse : null,
      ...(validation && { validationRmse: (await ratingErrors(backend, current, validation)).rmse }),
    }),
    validationLoss: (point) => point.validationRmse!,
  });

  context.report({ stage: 'Evaluating', fraction: 1 });
  const { trainRmse, testRmse, validationRmse } = history.find(
    ({ iteration }) => iteration === keptIteration,
  )!;
  return {
    trainRmse,
    testRmse,
    ...(validation && { validationRmse }),
    trainMae: (await ratingErrors(backend, model, { matrix: matrix.byUser })).mae,
    testMae: test ? (await ratingErrors(backend, model, test)).mae : null,
    history,
    keptIteration,
    arithmetic,
    ...ridge,
    mean: profile.mean,
    leakedRows,
    ...rowCounts(split),
    baselines: test
      ? await context.resident('rating baselines', split.key, () =>
          ratingBaselines(backend, matrix, shape, test),
        )
      : null,
    ...(test
      ? await diagnoseRatings(context, model, test, split.test!, profile)
      : { coldRows: 0, testUsers: 0, diagnostics: null }),
  };
};

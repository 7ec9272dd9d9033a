import type { HostCsr } from '../../../common/arrays.ts';
import type { FactorModel, FactorSide } from '../../../common/backend/als-ops.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import { InputError } from '../../../common/errors.ts';
import type { HistoryPoint } from '../../../common/run.ts';
import type { ArrayStore, RunContext } from '../../analysis.ts';
import { factorScorer, LEAST_SIGNAL } from '../factors/factor-scorer.ts';
import { allocateModel, copyModel, loadModel, saveModel } from '../factors/model-arrays.ts';
import type { Learner } from '../learner.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';
import { Alternation } from './alternation.ts';
import { layoutOf } from './layout.ts';
import type { AlsChoice } from './memory.ts';
import type { Ridge } from './parameters.ts';
import { solverSettings, type SolverChoice } from './solver-settings.ts';
import { ancestorsOf, startModel, type StartChoice } from './start.ts';
import { residentTrainingMatrix } from './training-matrix.ts';

/** The sides that are scored with, where they are not just those that were trained. */
export interface Serving {
  fallbackScores?: Float32Array;
  users(trained: FactorModel): Promise<FactorSide>;
  items(trained: FactorModel): Promise<FactorSide>;
  /** Saves what questions need beside those users and the trained items, and returns its fields of the result. */
  save(arrays: ArrayStore): object;
}

interface ImplicitProblem {
  serving: Serving;
  /** Each confidence less 1, and what tells these weights from others on the same split. */
  weights(): HostCsr;
  key: unknown;
  loss(
    model: FactorModel,
    weights: DeviceCsr,
    scratch: DeviceArray<'float32'>,
    earlier: HistoryPoint[],
  ): Promise<number>;
}

/** Alternating least squares on the ratings themselves, unless the problem is implicit. */
export async function alsLearner(
  context: RunContext,
  split: RatingsSplit,
  choice: AlsChoice & SolverChoice & StartChoice & SplitChoice,
  ridge: Ridge,
  implicit?: ImplicitProblem,
): Promise<Learner> {
  const { backend, scope } = context;
  const { factors, biases = false, earlyStopping, merge } = choice;
  const layout = await layoutOf(backend, split, choice);
  const rows = implicit?.weights ?? (() => split.train);
  const matrix = await residentTrainingMatrix(
    context,
    { split, merge, layout },
    [split.key, implicit?.key],
    rows,
  );
  const gram = implicit && scope.own(await backend.allocate('float32', factors * factors));
  const alternation = new Alternation(backend, matrix, solverSettings(choice, ridge), gram);

  const mean = implicit ? 0 : split.profile.mean;
  const shape = { users: split.train.rows, items: split.train.columns, factors, biases, mean };
  const saved = context.fitted ?? context.checkpoints.latest()?.arrays;
  let model = await (saved
    ? loadModel(backend, scope, shape, saved)
    : startModel(context, split, shape, choice));
  const best = earlyStopping
    ? await (saved ? loadModel(backend, scope, shape, saved, 'best-') : allocateModel(backend, scope, shape))
    : undefined;

  const serving = implicit?.serving;
  let served: FactorModel | undefined;
  const serve = async (): Promise<FactorModel> =>
    (served ??= serving
      ? { ...model, users: await serving.users(model), items: await serving.items(model) }
      : model);

  return {
    placed: { matrix, layout },
    ancestors: () => ancestorsOf(context, choice),
    rounds: {
      async step(_, report) {
        served = undefined;
        await alternation.iterate(model, report);
        return alternation.arithmetic;
      },
      loss: implicit && ((earlier) => implicit.loss(model, matrix.byUser, gram!, earlier)),
      keep: async () => best && copyModel(backend, model, best),
      checkpointBytes: 4 * (model.users.factors.length + model.items.factors.length) * (best ? 2 : 1),
      async checkpoint(arrays) {
        await saveModel(backend, model, arrays);
        if (best) await saveModel(backend, best, arrays, 'best-');
      },
      divergence: () =>
        new InputError('The factors grew past what float32 holds. Raise λ, or scale the values down.'),
    },
    lend: async (_, use) =>
      use({
        ...factorScorer(backend, await serve(), implicit && LEAST_SIGNAL),
        fallbackScores: serving?.fallbackScores,
      }),
    async finish() {
      if (best) [model, served] = [best, undefined];
      await saveModel(backend, { ...(await serve()), items: model.items }, context.arrays);
      return { ...ridge, ...serving?.save(context.arrays) };
    },
  };
}

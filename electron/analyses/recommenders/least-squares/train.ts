import type { Arithmetic, FactorModel } from '../../../common/backend/als-ops.ts';
import { InputError } from '../../../common/errors.ts';
import type { HistoryPoint } from '../../../common/run.ts';
import type { ArrayStore, RunContext } from '../../analysis.ts';
import type { Alternation } from './alternation.ts';
import {
  allocateModel,
  copyModel,
  loadModel,
  saveCounts,
  saveModel,
  type ModelShape,
} from '../factors/model-arrays.ts';
import { ancestorsOf, startModel, type StartChoice } from './start.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';

export interface TrainingPlan<Point extends HistoryPoint> {
  parameters: StartChoice & SplitChoice & { iterations: number; earlyStopping: boolean; patience: number };
  split: RatingsSplit;
  shape: ModelShape;
  alternation: Alternation;
  measure(model: FactorModel, earlier: Point[]): Promise<Point>;
  /** What early stopping wants low. It must come from the validation part. */
  validationLoss(point: Point): number;
}

export interface Trained<Point> {
  model: FactorModel;
  history: (Point & { iteration: number })[];
  keptIteration: number;
  arithmetic: Arithmetic;
  leakedRows: number;
}

type State<Point> = Omit<Trained<Point>, 'model'>;

function requireFinite(point: HistoryPoint): void {
  if (Object.values(point).every((value) => typeof value !== 'number' || Number.isFinite(value))) return;
  throw new InputError('The factors grew past what float32 holds. Raise λ, or scale the values down.');
}

async function keep(
  { backend, arrays }: RunContext,
  { profile }: RatingsSplit,
  model: FactorModel,
): Promise<void> {
  await saveModel(backend, model, arrays);
  saveCounts(profile, arrays);
}

/** Its history is its last iteration alone. */
async function adopt<Point extends HistoryPoint>(
  context: RunContext,
  { parameters, split, shape, measure }: TrainingPlan<Point>,
  fitted: ArrayStore,
): Promise<Trained<Point>> {
  const model = await loadModel(context.backend, context.scope, shape, fitted);
  const point = { iteration: parameters.iterations, ...(await measure(model, [])) };
  requireFinite(point);
  await keep(context, split, model);
  const leakedRows = context.views.leakedRows(context.dataset, parameters, split, []);
  return { model, history: [point], keptIteration: point.iteration, arithmetic: 'float32', leakedRows };
}

/** The ALS loop, with its checkpoints and early stopping. It saves the model that it keeps in the run's arrays. */
export async function train<Point extends HistoryPoint>(
  context: RunContext,
  plan: TrainingPlan<Point>,
): Promise<Trained<Point>> {
  if (context.fitted) return adopt(context, plan, context.fitted);
  const { backend, scope } = context;
  const { parameters, shape, alternation } = plan;
  const { iterations, earlyStopping, patience } = parameters;

  const checkpoint = context.checkpoints.latest();
  const model = await (checkpoint
    ? loadModel(backend, scope, shape, checkpoint.arrays)
    : startModel(context, plan.split, shape, parameters));
  const state = (checkpoint?.state ?? {
    history: [],
    keptIteration: 0,
    arithmetic: 'float32',
    leakedRows: context.views.leakedRows(
      context.dataset,
      parameters,
      plan.split,
      ancestorsOf(context, parameters),
    ),
  }) as State<Point>;
  const { history } = state;
  const best = !earlyStopping
    ? model
    : await (checkpoint
        ? loadModel(backend, scope, shape, checkpoint.arrays, 'best-')
        : allocateModel(backend, scope, shape));
  for (const point of history) context.record(point);

  while (history.length < iterations && history.length - state.keptIteration < patience) {
    const iteration = history.length + 1;
    const report = (done: number): void =>
      context.report({
        stage: `Iteration ${iteration} of ${iterations}`,
        fraction: (iteration - 1 + done) / iterations,
      });
    report(0);
    await alternation.iterate(model, report);
    const point = { iteration, ...(await plan.measure(model, history)) };
    requireFinite(point);

    const kept = history[state.keptIteration - 1];
    if (!earlyStopping || !kept || plan.validationLoss(point) < plan.validationLoss(kept)) {
      state.keptIteration = iteration;
      if (earlyStopping) await copyModel(backend, model, best);
    }
    if (alternation.arithmetic === 'float16') state.arithmetic = 'float16';
    history.push(point);
    context.record(point);
    if (iteration === iterations) break;
    await context.checkpoints.saveIfDue(async (arrays) => {
      await saveModel(backend, model, arrays);
      if (earlyStopping) await saveModel(backend, best, arrays, 'best-');
      return state;
    });
  }

  await keep(context, plan.split, best);
  return { ...state, model: best };
}

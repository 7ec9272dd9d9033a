import { randomWord } from '../../../common/random-word.ts';
import type { HistoryPoint } from '../../../common/run.ts';
import type { ArrayStore, RunContext } from '../../analysis.ts';
import { adamParts, adamStep, divergence, type AdamSettings, type AdamState } from './autograd/adam.ts';
import { withBufferPool, type BufferPool } from './autograd/buffer-pool.ts';
import { withTape, type Tape } from './autograd/tape.ts';
import {
  copyWeights,
  loadWeights,
  randomWeights,
  saveWeights,
  zeroWeights,
  type Weights,
  type WeightShapes,
} from './autograd/weights.ts';
import { batchEntries } from './graph/batches.ts';
import type { Ratings, RatingsTable } from './views.ts';

/** A step on the full graph costs about the same whatever its batch, so it takes a large one. */
const FULL_GRAPH = { steps: 5, mostRatings: 1 << 17 };
const SAMPLED = { steps: 5, mostRatings: 1 << 12 };

export interface Schedule extends AdamSettings {
  epochs: number;
  batches: 'full' | 'sampled';
  batchSize?: number;
  earlyStopping: boolean;
  patience: number;
  seed: number;
}

export interface Learner<Point extends HistoryPoint> {
  table: RatingsTable;
  shapes: WeightShapes;
  /** Puts the loss of one batch on the tape. */
  loss(tape: Tape, weights: Weights, batch: Ratings): Promise<void>;
  /** `loss` is the mean of the epoch's steps. */
  measure(pool: BufferPool, weights: Weights, loss: number): Promise<Point>;
  /** What early stopping wants low. It must come from the validation part. */
  validationLoss(point: Point): number;
}

interface Progress<Point> {
  history: (Point & { iteration: number })[];
  keptIteration: number;
}

export interface Trained<Point> extends Progress<Point> {
  weights: Weights;
  stepsPerEpoch: number;
}

const stateParts = [...adamParts, 'best'] as const;
type State = AdamState & { best: Weights };

function stepsFor(ratings: number, { batches, batchSize }: Schedule): number {
  const { steps, mostRatings } = batches === 'full' ? FULL_GRAPH : SAMPLED;
  if (batchSize) return Math.ceil(ratings / batchSize);
  return Math.min(ratings, Math.max(steps, Math.ceil(ratings / mostRatings)));
}

async function openState(
  { backend, scope }: RunContext,
  shapes: WeightShapes,
  seed: number,
  saved: ArrayStore | undefined,
): Promise<State> {
  const state: Partial<State> = {};
  for (const part of stateParts) {
    if (saved) state[part] = await loadWeights(backend, scope, shapes, saved, `${part.toLowerCase()}-`);
    else if (part === 'current') state[part] = await randomWeights(backend, scope, shapes, seed);
    else state[part] = await zeroWeights(backend, scope, shapes);
  }
  if (!saved) await copyWeights(backend, state.current!, state.average!);
  return state as State;
}

/** The epochs, with their checkpoints and early stopping. Each random choice depends only on the seed and the step. */
export async function train<Point extends HistoryPoint>(
  context: RunContext,
  schedule: Schedule,
  learner: Learner<Point>,
): Promise<Trained<Point>> {
  const { backend, scope } = context;
  const { epochs, earlyStopping, patience, seed } = schedule;
  const ratings = learner.table.matrix.entries;
  const steps = stepsFor(ratings, schedule);
  const checkpoint = context.checkpoints.latest();
  const state = await openState(context, learner.shapes, seed, checkpoint?.arrays);
  const progress = (checkpoint?.state ?? { history: [], keptIteration: 0 }) as Progress<Point>;
  const { history } = progress;
  const loss = scope.own(await backend.allocate('float32', 1));
  for (const point of history) context.record(point);

  async function runEpoch(pool: BufferPool, epoch: number): Promise<number> {
    const epochSeed = randomWord(~seed, epoch);
    await backend.write(loss, 0, Float32Array.of(0));
    for (let step = 0; step < steps; step++) {
      context.cancel.throwIfCancelled();
      context.report({
        stage: `Epoch ${epoch + 1} of ${earlyStopping ? 'at most ' : ''}${epochs}`,
        fraction: (epoch + step / steps) / epochs,
      });
      const batch = learner.table.read(batchEntries(ratings, steps, step, epochSeed));
      await withTape(pool, { seed: randomWord(~epochSeed, step), loss }, async (tape) => {
        await learner.loss(tape, state.current, batch);
        await tape.backward();
        await adamStep(tape, state, schedule, epoch * steps + step + 1);
      });
      pool.trim();
    }
    return (await backend.read(loss))[0]! / steps;
  }

  await withBufferPool(backend, async (pool) => {
    while (history.length < epochs && history.length - progress.keptIteration < patience) {
      const meanLoss = await runEpoch(pool, history.length);
      if (!Number.isFinite(meanLoss)) throw divergence();
      const point = {
        iteration: history.length + 1,
        ...(await learner.measure(pool, state.average, meanLoss)),
      };
      if (Object.values(point).some((value) => typeof value === 'number' && !Number.isFinite(value)))
        throw divergence();

      const kept = history[progress.keptIteration - 1];
      if (!earlyStopping || !kept || learner.validationLoss(point) < learner.validationLoss(kept)) {
        progress.keptIteration = point.iteration;
        await copyWeights(backend, state.average, state.best);
      }
      history.push(point);
      context.record(point);
      if (point.iteration === epochs) break;
      await context.checkpoints.saveIfDue(async (arrays) => {
        for (const part of stateParts)
          await saveWeights(backend, state[part], arrays, `${part.toLowerCase()}-`);
        return progress;
      });
    }
  });
  for (const part of adamParts) for (const { values } of Object.values(state[part])) backend.release(values);
  return { ...progress, weights: state.best, stepsPerEpoch: steps };
}

import { randomWord } from '../../../common/random-word.ts';
import type { ArrayStore, RunContext } from '../../analysis.ts';
import { adamParts, adamStep, divergence, type AdamSettings, type AdamState } from './autograd/adam.ts';
import type { Learner } from '../learner.ts';
import type { Scorer } from '../model.ts';
import type { KnownPart } from '../split/views.ts';
import { BufferPool } from './autograd/buffer-pool.ts';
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
import type { Ratings, RatingsTable } from './views.ts';

/** A step on the full graph costs about the same whatever its batch, so it takes a large one. */
const FULL_GRAPH = { steps: 5, mostRatings: 1 << 17 };
const SAMPLED = { steps: 5, mostRatings: 1 << 12 };

export interface Schedule extends AdamSettings {
  batches: 'full' | 'sampled';
  batchSize?: number;
  seed: number;
}

export interface Network {
  table: RatingsTable;
  shapes: WeightShapes;
  /** Puts the loss of one batch on the tape. */
  loss(tape: Tape, weights: Weights, batch: Ratings): Promise<void>;
  /** Whether the history shows the mean of that over each epoch. */
  showsLoss?: boolean;
  /** It lasts as long as the tape. */
  scorer(tape: Tape, weights: Weights, part: KnownPart): Promise<Scorer>;
  /** Writes the run's arrays, and returns the model's own fields of the result. */
  save(tape: Tape, weights: Weights): Promise<object>;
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

/** Epochs of Adam's steps. Each random choice depends only on the seed and the step. */
export async function networkLearner(
  context: RunContext,
  schedule: Schedule,
  network: Network,
): Promise<Learner> {
  const { backend, scope } = context;
  const ratings = network.table.matrix.entries;
  const steps = stepsFor(ratings, schedule);
  const state = await openState(context, network.shapes, schedule.seed, context.checkpoints.latest()?.arrays);
  const loss = scope.own(await backend.allocate('float32', 1));
  const meanLoss = async (): Promise<number> => (await backend.read(loss))[0]! / steps;
  const pool = new BufferPool(backend);
  let lent = state.average;
  const queued = backend.withoutWaiting ?? ((body) => body());

  async function runEpoch(epoch: number, report: (done: number) => void): Promise<'float32'> {
    const epochSeed = randomWord(~schedule.seed, epoch);
    await backend.write(loss, 0, Float32Array.of(0));
    for (let step = 0; step < steps; step++) {
      context.cancel.throwIfCancelled();
      report(step / steps);
      const batch = network.table.batch(steps, step, epochSeed);
      await withTape(pool, { seed: randomWord(~epochSeed, step), loss }, async (tape) => {
        await network.loss(tape, state.current, batch);
        await tape.backward();
        await adamStep(tape, state, schedule, epoch * steps + step + 1);
      });
      pool.trim();
    }
    if (!Number.isFinite(await meanLoss())) throw divergence();
    return 'float32';
  }

  return {
    rounds: {
      step: (epoch, report) => queued(() => runEpoch(epoch, report)),
      loss: network.showsLoss ? meanLoss : undefined,
      keep: () => copyWeights(backend, state.average, state.best),
      checkpointBytes: Object.values(state.current).reduce(
        (sum, { values }) => sum + 4 * stateParts.length * values.length,
        0,
      ),
      async checkpoint(arrays) {
        for (const part of stateParts)
          await saveWeights(backend, state[part], arrays, `${part.toLowerCase()}-`);
      },
      divergence,
    },
    lend: (part, use) =>
      withTape(pool, undefined, async (tape) => use(await queued(() => network.scorer(tape, lent, part)))),
    async finish() {
      lent = state.best;
      for (const part of adamParts)
        for (const { values } of Object.values(state[part])) backend.release(values);
      pool.release();
      const own = await withTape(pool, undefined, (tape) => network.save(tape, lent));
      pool.release();
      return { stepsPerEpoch: steps, ...own };
    },
    close: () => pool.release(),
  };
}

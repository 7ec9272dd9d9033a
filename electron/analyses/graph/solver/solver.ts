// Solves an undamped walk to float64 accuracy with float32 steps. In each round the host measures the residual in
// float64, and the device solves for the correction. So the rounding of a hub's long sum never reaches the answer,
// and every backend gives the same one.
import type { DeviceCsr, Floats } from '../../../common/backend/handles.ts';
import { placeCsr } from '../../../common/backend/placement.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { CONJUGATE_TABLES, walkSizes } from '../memory.ts';
import type { RunContext } from '../../analysis.ts';
import type { Walk } from '../vertices/views.ts';
import { inBatches } from './batches.ts';
import type { Convergence, ConvergenceLog, Limits, Outcome } from './convergence-log.ts';
import { conjugateSteps } from './steps.ts';

/** How far float32 can be trusted to shrink a residual in one round. */
const ROUND_SHARE = 1e-5;
const MOST_SETBACKS = 3;
/** A walk that takes more steps than this is long or badly weighted, and the host's method is then the quicker. */
const STEPS_BEFORE_HOST = { cpu: 500, gpu: 2000 };
/** The host's method bounds a step's change, of which the error can be a small multiple. */
const HOST_MARGIN = 1e-3;

export interface WalkTask extends Limits {
  walk: Walk;
  /** Equal for equal walks on the same dataset. */
  key: unknown;
  columns: number;
  /** A weight for each row, which makes the system symmetric. */
  balance: Floats;
  /** The host finishes what the device cannot, or does it all. */
  host: 'finishes' | 'alone';
  /** Fills the zeroed tables of the columns from `first` on, with F and with the first guess. */
  begin(batch: Begun): void;
  finish(batch: Batch): void;
}

export interface Batch {
  first: number;
  width: number;
  /** A row for each vertex. */
  x: Float64Array;
}

function columnSizes(table: Float64Array, width: number): Float64Array {
  const sizes = new Float64Array(width);
  for (let row = 0; row < table.length; row += width)
    for (let column = 0; column < width; column++) sizes[column]! += Math.abs(table[row + column]!);
  return sizes;
}

/** result += table ∘ scales, with a scale for each column. */
function addScaled(
  result: Float32Array | Float64Array,
  table: ArrayLike<number>,
  scales: Float64Array,
): void {
  const width = scales.length;
  for (let row = 0; row < table.length; row += width)
    for (let column = 0; column < width; column++)
      result[row + column]! += table[row + column]! * scales[column]!;
}

type Begun = Batch & { rightSide: Float64Array };

async function solveBatch(
  context: RunContext,
  task: WalkTask,
  matrix: DeviceCsr,
  { width, x, rightSide }: Begun,
  log: ConvergenceLog,
): Promise<Outcome> {
  const { backend, views, cancel } = context;
  const { tolerance, maxIterations } = task;
  const references = columnSizes(rightSide, width);
  const residual = new Float64Array(x.length);
  let [iterations, setbacks, best] = [0, 0, Infinity];
  for (;;) {
    residual.set(rightSide);
    views.addWalkResidual(task.walk, width, x, residual);
    const sizes = columnSizes(residual, width);
    const relative = sizes.map((size, column) => size / references[column]!);
    const worst = Math.max(...relative);
    log(iterations, worst, true);
    if (worst > 0.99 * best) setbacks++;
    best = Math.min(best, worst);
    // The residual is one more step, which is already paid for.
    if (worst <= tolerance) addScaled(x, residual, new Float64Array(width).fill(1));
    if (worst <= tolerance || iterations === maxIterations || setbacks === MOST_SETBACKS)
      return { iterations, residual: worst };

    const means = sizes.map((size) => size / matrix.rows);
    const scaled = new Float32Array(x.length);
    addScaled(
      scaled,
      residual,
      means.map((mean) => (mean > 1e-300 ? 1 / mean : 0)),
    );
    const goals = relative.map((now) => Math.max(ROUND_SHARE, setbacks > 0 ? 0 : tolerance / (2 * now)));
    const correction = await withScope(backend, async (scope) => {
      const steps = await conjugateSteps(
        { backend, scope, matrix, width, rightSide: scaled, goals },
        task.balance,
      );
      for (;;) {
        cancel.throwIfCancelled();
        const { shares, done } = await steps.step();
        if (++iterations === maxIterations || done) return backend.read(steps.solution());
        log(iterations, Math.max(...shares.map((share, column) => share * relative[column]!)), false);
      }
    });
    if (!correction.every(Number.isFinite)) return { iterations, residual: worst };
    addScaled(x, correction, means);
  }
}

function solveOnHost(
  { views }: RunContext,
  { walk, tolerance, maxIterations }: WalkTask,
  { width, x, rightSide }: Begun,
  log: ConvergenceLog,
  spent: number,
): Outcome {
  const task = { width, x, tolerance: HOST_MARGIN * tolerance, mostSteps: maxIterations - spent };
  const iterations = spent + views.solveHarmonic(walk, task);
  const references = columnSizes(rightSide, width);
  const left = rightSide.slice();
  views.addWalkResidual(walk, width, x, left);
  const residual = Math.max(...columnSizes(left, width).map((size, column) => size / references[column]!));
  log(iterations, residual, true);
  return { iterations, residual };
}

export async function solveWalk(context: RunContext, task: WalkTask): Promise<Convergence> {
  const { backend, views } = context;
  const { walk, tolerance } = task;
  const sizes = walkSizes(walk.graph.rows, walk.graph.entries + walk.graph.rows, CONJUGATE_TABLES);
  const matrix = await context.resident('walk matrix', task.key, (scope) =>
    views.withWalkMatrix(walk, async (host) =>
      scope.own(await placeCsr(backend, host, sizes.fixed + sizes.column)),
    ),
  );
  const patience = STEPS_BEFORE_HOST[backend.name === 'cpu' ? 'cpu' : 'gpu'];
  const onDevice = { ...task, maxIterations: Math.min(task.maxIterations, patience) };
  let needsHost = task.host === 'alone';
  return inBatches(context, backend, { ...task, sizes }, async (first, width, log) => {
    const cells = matrix.rows * width;
    const batch = { first, width, x: new Float64Array(cells), rightSide: new Float64Array(cells) };
    task.begin(batch);
    let outcome: Outcome = needsHost
      ? { iterations: 0, residual: Infinity }
      : await solveBatch(context, onDevice, matrix, batch, log);
    needsHost = outcome.residual > tolerance && outcome.iterations < task.maxIterations;
    if (needsHost) outcome = solveOnHost(context, task, batch, log, outcome.iterations);
    task.finish(batch);
    return outcome;
  });
}

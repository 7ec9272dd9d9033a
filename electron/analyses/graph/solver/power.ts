// The power method, which PageRank, eigenvector centrality and HITS share. Where the step's eigenvalues are real, as
// on an undirected graph, it gains momentum (second-order Richardson), and needs about the square root of the plain
// steps. The best momentum follows from the rate of plain steps, which is learned from below as the run goes on. Any
// momentum under 2 converges, and the residual is always that of a plain step, so a poor guess costs only time.
import type { NativeBackend } from '../../../common/backend/backend.ts';
import type { PowerStep } from '../../../common/backend/native-ops.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { ConvergenceLog, Limits, Outcome } from './convergence-log.ts';

/** A change this small that has not fallen for so many steps is rounding. */
const ROUNDING = { change: 1e-13, steps: 200 };
const SLOWEST_RATE = 1 - 1e-8;

export interface PowerTask extends Limits {
  step: Pick<PowerStep, 'matrix' | 'second' | 'scales' | 'width' | 'laziness'>;
  /** The first guess. Each column sums to 1. */
  start: Float64Array;
  /** For a walk, which goes back to `start` with the rest of the chance. It must be in `scales` too. */
  damping?: number;
  hasRealEigenvalues: boolean;
}

class Momentum {
  value = 1;
  /** Of plain steps. */
  #rate = 0;
  #mark: number | undefined;
  #steps = 0;
  readonly #slowest: number;

  constructor(slowest: number) {
    this.#slowest = slowest;
  }

  observe(residual: number): void {
    if (this.#mark === undefined) return void (this.#mark = residual);
    // A new momentum takes about this long to show its effect.
    if (++this.#steps < Math.max(3, 2 / Math.sqrt(1 - this.#rate ** 2))) return;
    const seen = (residual / this.#mark) ** (1 / this.#steps);
    [this.#mark, this.#steps] = [residual, 0];
    const promised = Math.sqrt(this.value - 1);
    if (seen >= 1 || seen <= promised ** 0.75) return;
    const implied = (seen ** 2 + this.value - 1) / (this.value * seen);
    this.#rate = Math.min(implied, this.#slowest, 1 - (1 - this.#rate) / 8);
    this.value = 2 / (1 + Math.sqrt(1 - this.#rate ** 2));
  }
}

/** `x` has a row for each vertex. Its cells may fall below 0 by as much as their error. */
export function iterate(
  backend: NativeBackend,
  { step, start, damping, hasRealEigenvalues, tolerance, maxIterations }: PowerTask,
  log: ConvergenceLog,
): Promise<Outcome & { x: Float64Array }> {
  return withScope(backend, async (scope) => {
    let x = scope.own(await uploadChunk(backend, 'float64', start));
    let previous = scope.own(await backend.allocate('float64', x.length));
    const restart =
      damping === undefined ? undefined : scope.own(await backend.allocate('float64', x.length));
    if (restart) await backend.copy(x, restart);
    const momentum = new Momentum(damping ?? SLOWEST_RATE);
    let best = { change: Infinity, iterations: 0 };
    for (let iterations = 0; ; iterations++) {
      const { changes } = await backend.powerStep({
        ...step,
        x,
        previous,
        restart,
        momentum: momentum.value,
      });
      [x, previous] = [previous, x];
      const change = Math.max(...changes);
      if (change < best.change) best = { change, iterations };
      const residual = change / (1 - (damping ?? 0));
      const isStuck = best.change < ROUNDING.change && iterations - best.iterations > ROUNDING.steps;
      const isLast = residual <= tolerance || iterations === maxIterations || isStuck;
      log(iterations, residual, isLast);
      if (isLast) return { iterations, residual, x: await backend.read(x) };
      if (hasRealEigenvalues) momentum.observe(residual);
    }
  });
}

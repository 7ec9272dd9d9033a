import type { z } from 'zod';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import type { RunContext } from '../../analysis.ts';
import type { convergence } from './parameters.ts';

/** A run's history is sent and saved whole, so it keeps the first few batches, and thins out as each goes on. */
const RECORDED_BATCHES = 6;
const SPACING = 1.01;

export type Convergence = z.infer<z.ZodObject<typeof convergence>>;
export type Outcome = Pick<Convergence, 'iterations' | 'residual'>;
export type Limits = Record<'tolerance' | 'maxIterations', number>;

export type ConvergenceLog = (iteration: number, residual: number, mustKeep: boolean) => void;

/** The progress and the history of one batch of columns. */
export function convergenceLog(
  context: RunContext,
  tolerance: number,
  batch: number,
  batches: number,
): ConvergenceLog {
  const ofBatch = batches > 1 ? ` of batch ${formatCount(batch + 1)} of ${formatCount(batches)}` : '';
  let first: number | undefined;
  let [reached, due] = [0, 0];
  return (iteration, residual, mustKeep) => {
    if (!Number.isFinite(residual)) return;
    if (batch < RECORDED_BATCHES && (mustKeep || iteration >= due)) {
      context.record({ iteration, residual, ...(batches > 1 && { batch: batch + 1 }) });
      due = Math.round(iteration * SPACING);
    }
    first ??= residual;
    const share = Math.log(first / residual) / Math.log(first / tolerance);
    reached = residual <= tolerance ? 1 : Math.max(reached, share);
    context.report({
      stage: `Iteration ${formatCount(iteration)}${ofBatch}`,
      fraction: (batch + reached) / batches,
    });
  };
}

/** The worst of the batches. */
export function convergenceOf({ tolerance, maxIterations }: Limits, batches: Outcome[]): Convergence {
  const iterations = batches.reduce((most, batch) => Math.max(most, batch.iterations), 0);
  const residual = batches.reduce((most, batch) => Math.max(most, batch.residual), 0);
  const converged = residual <= tolerance;
  const advice =
    iterations === maxIterations ? 'Allow more iterations.' : 'Rounding keeps it from falling further.';
  const notice = `Not converged: after ${formatQuantity(iterations, 'iteration')} the residual is ${residual.toExponential(1)}, above the tolerance of ${tolerance.toExponential()}. ${advice}`;
  return { iterations, converged, residual, notices: converged ? [] : [notice] };
}

import { formatCount } from '../../../common/format.ts';
import type { RunContext } from '../../analysis.ts';

/** A run's history is sent and saved whole, so it keeps the first few batches, and thins out as each goes on. */
const RECORDED_BATCHES = 6;
const SPACING = 1.01;

/** A residual that was `measured` on the host is always kept. The others are the device's estimates. */
export type ConvergenceLog = (iteration: number, residual: number, measured: boolean) => void;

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
  return (iteration, residual, measured) => {
    if (!Number.isFinite(residual)) return;
    if (batch < RECORDED_BATCHES && (measured || iteration >= due)) {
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

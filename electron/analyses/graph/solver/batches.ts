import type { Backend } from '../../../common/backend/backend.ts';
import type { RunContext } from '../../analysis.ts';
import type { WalkSizes } from '../memory.ts';
import {
  convergenceLog,
  convergenceOf,
  type Convergence,
  type ConvergenceLog,
  type Limits,
  type Outcome,
} from './convergence-log.ts';

/** Solves as many columns at once as fit in the backend's memory, up to a bound. */
export async function inBatches(
  context: RunContext,
  backend: Backend,
  { columns, sizes, ...limits }: Limits & { columns: number; sizes: WalkSizes },
  solve: (first: number, width: number, log: ConvergenceLog) => Promise<Outcome>,
): Promise<Convergence> {
  const spare = (await backend.scale?.measureRoom())?.spareBytes ?? Infinity;
  const widest = Math.max(1, Math.min(sizes.widest, Math.floor((spare - sizes.fixed) / sizes.column)));
  const batches = Math.ceil(columns / widest);
  const outcomes: Outcome[] = [];
  for (let at = 0; at < batches; at++) {
    const first = Math.floor((at * columns) / batches);
    const width = Math.floor(((at + 1) * columns) / batches) - first;
    const { iterations, residual } = await solve(
      first,
      width,
      convergenceLog(context, limits.tolerance, at, batches),
    );
    outcomes.push({ iterations, residual });
  }
  return convergenceOf(limits, outcomes);
}

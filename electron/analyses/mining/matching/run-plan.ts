import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { SearchOutputs, SearchStep } from '../../../common/backend/matching-ops.ts';
import type { Plan } from '../../../common/backend/plan.ts';
import type { MatchJob } from './job.ts';

export type Runner = Pick<MatchJob, 'session' | 'tuning'>;

/** Yields each step of a search. `outputs` is read afresh for each, and leaving the loop ends the search. */
export async function* runPlan(
  { session, tuning: { milliseconds } }: Runner,
  graph: DeviceCsr,
  plan: Plan,
  outputs: SearchOutputs = {},
): AsyncGenerator<SearchStep> {
  const { backend, cancel } = session;
  const search = await backend.startSearch({ graph, plan });
  try {
    for (let done = false; !done;) {
      cancel.throwIfCancelled();
      const step = await backend.advanceSearch({ search, milliseconds, ...outputs });
      done = step.done;
      yield step;
    }
  } finally {
    backend.release(search);
  }
}

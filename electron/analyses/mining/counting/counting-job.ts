import type { Backend } from '../../../common/backend/backend.ts';
import type { RankedGraph } from '../../../common/backend/counting-ops.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { Session } from '../../analysis.ts';

/** A graph to count in, and whom to tell how it goes. */
export interface CountingJob extends Monitor {
  readonly backend: Backend;
  readonly graph: RankedGraph;
}

/** The session's own graph, which stays on the device for later runs. */
export async function jobOnDataset(session: Session): Promise<CountingJob> {
  const { backend, dataset, cancel } = session;
  const graph = await session.resident('ranked graph', dataset.record.id, async (scope) => {
    session.report({ stage: 'Preparing the graph' });
    return scope.own(await backend.rankGraph({ graph: session.views.simpleGraph(dataset) }));
  });
  return { backend, graph, cancel, report: (progress) => session.report(progress) };
}

/** One of several equal parts of a job. Its running count is not the whole job's, and so is left out. */
export function partOfJob(job: CountingJob, part: number, parts: number): CountingJob {
  return {
    ...job,
    report: ({ stage, fraction = 0 }) => job.report({ stage, fraction: (part + fraction) / parts }),
  };
}

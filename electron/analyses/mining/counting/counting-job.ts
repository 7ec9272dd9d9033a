import type { Backend } from '../../../common/backend/backend.ts';
import type { RankedGraph } from '../../../common/backend/counting-ops.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { Session } from '../../analysis.ts';

/** A graph to count in, and whom to tell how it goes. */
export interface CountingJob extends Monitor {
  readonly backend: Backend;
  readonly graph: RankedGraph;
  /** For a job on WebGPU: the same graph on the CPU, to which the run then says that `step` was left. */
  onHost?(step: string): Promise<Pick<CountingJob, 'backend' | 'graph'>>;
}

/** On a CUDA card if it has room, and else on the host. */
async function rankDataset(session: Session): Promise<RankedGraph> {
  const { backend, dataset, views } = session;
  const onProgress = (): void => session.report({ stage: 'Preparing the graph' });
  onProgress();
  const { from, to } = dataset;
  const vertices = dataset.ids('vertices').length;
  const ranked =
    backend.name === 'cuda' ? await backend.scale?.rankEdges({ vertices, from, to, onProgress }) : undefined;
  return ranked ?? backend.rankGraph({ graph: views.simpleGraph(dataset) });
}

/** The session's own graph, which stays on the device for later runs. */
export async function jobOnDataset(session: Session): Promise<CountingJob> {
  const { backend, dataset, cancel } = session;
  const graph = await session.resident('ranked graph', dataset.record.id, async (scope) =>
    scope.own(await rankDataset(session)),
  );
  const onHost: CountingJob['onHost'] = async (step) => {
    const host = backend.native(step);
    const ranked = await session.resident('ranked graph on the host', dataset.record.id, async (scope) =>
      scope.own(await host.rankGraph({ graph: session.views.simpleGraph(dataset) })),
    );
    return { backend: host, graph: ranked };
  };
  const report: Monitor['report'] = (progress) => session.report(progress);
  return { backend, graph, cancel, report, ...(backend.name === 'webgpu' && { onHost }) };
}

/** One of several equal parts of a job. Its running count is not the whole job's, and so is left out. */
export function partOfJob(job: CountingJob, part: number, parts: number): CountingJob {
  return {
    ...job,
    report: ({ stage, fraction = 0 }) => job.report({ stage, fraction: (part + fraction) / parts }),
  };
}

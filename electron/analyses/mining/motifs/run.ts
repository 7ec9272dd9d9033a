import { withScope } from '../../../common/backend/scope.ts';
import type { Run } from './spec.ts';
import type { Progress } from '../../../common/progress.ts';
import type { Session } from '../../analysis.ts';
import { countInduced } from '../counting/count-motifs.ts';
import { jobOnDataset, partOfJob, type CountingJob } from '../counting/counting-job.ts';
import { motifsOfSize, type Motif } from '../counting/motif-catalogue.ts';
import { zScore } from './z-score.ts';

/** About how much of a random graph's time goes on making it. */
const SHARE_OF_REWIRING = 0.5;

/** A census of each random graph. The job's first part was the census of the graph itself. */
async function countInRandomGraphs(
  session: Session,
  job: CountingJob,
  motifs: Motif[],
  { graphs, seed }: { graphs: number; seed: number },
): Promise<bigint[][]> {
  const { backend } = session;
  const censuses: bigint[][] = [];
  const original = session.views.simpleGraph(session.dataset);
  let rewired = 0;
  const report = (stage: string, rewiredSoFar: number, countedSoFar: number): void => {
    const done = SHARE_OF_REWIRING * rewiredSoFar + (1 - SHARE_OF_REWIRING) * countedSoFar;
    job.report({ stage, fraction: (1 + done) / (graphs + 1) });
  };
  const reportCensus = ({ fraction = 0 }: Progress): void =>
    report(`Random graph ${censuses.length + 1} of ${graphs}`, rewired, censuses.length + fraction);

  while (rewired < graphs) {
    const most = graphs - rewired;
    const onProgress = (fraction: number): void =>
      report(`Rewiring graph ${rewired + 1} of ${graphs}`, rewired + fraction * most, rewired);
    onProgress(0);
    await withScope(backend, async (batchScope) => {
      const batch = await backend.rewireGraphs({ graph: original, seed, first: rewired, most, onProgress });
      rewired += batch.length;
      for (const random of batch.map((graph) => batchScope.own(graph))) {
        await withScope(backend, async (scope) => {
          const graph = scope.own(await backend.rankGraph({ graph: random }));
          censuses.push(await countInduced({ ...job, graph, report: reportCensus }, motifs));
        });
      }
    });
  }
  return censuses;
}

export const run: Run = async (context, { size, randomGraphs: graphs = 0, seed }) => {
  const motifs = motifsOfSize(size);
  const job = await jobOnDataset(context);
  const counts = await countInduced(partOfJob(job, 0, graphs + 1), motifs);
  const censuses = graphs > 0 ? await countInRandomGraphs(context, job, motifs, { graphs, seed }) : undefined;
  return {
    motifs: motifs.map(({ edges, name }, at) => ({
      edges,
      name,
      count: String(counts[at]),
      ...(censuses &&
        zScore(
          counts[at]!,
          censuses.map((census) => census[at]!),
        )),
    })),
  };
};

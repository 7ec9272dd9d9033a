import { withScope } from '../../../common/backend/scope.ts';
import { motifs as descriptor } from '../../../common/descriptors/counting.ts';
import { defineAnalysis, type Session } from '../../analysis.ts';
import { countInduced } from './count-motifs.ts';
import { jobOnDataset, partOfJob, type CountingJob } from './counting-job.ts';
import { motifsOfSize, type Motif } from './motif-catalogue.ts';
import { zScore } from './z-score.ts';

/** A census of each random graph. The job's first part was the census of the graph itself. */
async function countInRandomGraphs(
  session: Session,
  job: CountingJob,
  motifs: Motif[],
  { graphs, seed }: { graphs: number; seed: number },
): Promise<bigint[][]> {
  const { backend } = session;
  const censuses: bigint[][] = [];
  const nextPart = (): CountingJob => {
    const number = censuses.length + 1;
    return partOfJob(job, number, graphs + 1, `Random graph ${number} of ${graphs}`);
  };
  const original = session.views.simpleGraph(session.dataset);
  while (censuses.length < graphs) {
    nextPart().report({ stage: 'Rewiring' });
    await withScope(backend, async (batchScope) => {
      const first = censuses.length;
      const batch = await backend.rewireGraphs({ graph: original, seed, first, most: graphs - first });
      for (const rewired of batch.map((graph) => batchScope.own(graph))) {
        await withScope(backend, async (scope) => {
          const graph = scope.own(await backend.rankGraph({ graph: rewired }));
          censuses.push(await countInduced({ ...nextPart(), graph }, motifs));
        });
      }
    });
  }
  return censuses;
}

export const motifsAnalysis = defineAnalysis(
  descriptor,
  async (context, { size, randomGraphs: graphs = 0, seed }) => {
    const motifs = motifsOfSize(size);
    const job = await jobOnDataset(context);
    const counts = await countInduced(partOfJob(job, 0, graphs + 1), motifs);
    const censuses =
      graphs > 0 ? await countInRandomGraphs(context, job, motifs, { graphs, seed }) : undefined;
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
  },
);

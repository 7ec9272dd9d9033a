import { countInduced } from '../counting/count-motifs.ts';
import { jobOnDataset } from '../counting/counting-job.ts';
import { motifsOfSize } from '../counting/motif-catalogue.ts';
import { againstChance } from '../random-graphs.ts';
import type { Run } from './spec.ts';

export const run: Run = async (context, { size, randomGraphs, seed }) => {
  const motifs = motifsOfSize(size);
  const { counts, chances } = await againstChance(
    context,
    { randomGraphs, seed, directed: false },
    async (session) => countInduced(await jobOnDataset(session), motifs),
  );
  return {
    motifs: motifs.map(({ edges, name }, at) => ({ edges, name, count: String(counts[at]), ...chances[at] })),
    ...(context.dataset.record.directed && { hasArcs: true }),
  };
};

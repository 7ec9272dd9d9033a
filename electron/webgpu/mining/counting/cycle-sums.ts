import { weightedCycleSumNames, type CycleSum } from '../../../common/backend/counting-ops.ts';
import { absent } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { named, placesOf, THREADS, withPass } from '../shared/pass.ts';
import { withTable, type Table } from '../shared/table.ts';
import countWedges from './count-wedges.wgsl?raw';
import source from './cycle-sums.wgsl?raw';
import fillSource from './fill-tables.wgsl?raw';
import type { GpuRankedGraph } from './ranked-graph.ts';
import { batchesOf, batchSource, fillTables, LANES, readingTables, type RootWork } from './root-batches.ts';

const NAMES = ['cycle4', 'cycle5', ...weightedCycleSumNames] as const;
const WEDGE_COST = 60;
const JOIN_COST = 2;

function workOf(graph: GpuRankedGraph, root: number, fiveCycles: boolean): RootWork | undefined {
  const wedges = graph.wedgesDown(root);
  const ends = wedges - graph.lowerCount(root);
  if (ends < 2) return undefined;
  // Each end reads its higher neighbours, and has no more of them than the root has neighbours.
  const moreCost = fiveCycles
    ? JOIN_COST * Math.min(ends, root) * Math.min(graph.width, graph.degree(root))
    : 0;
  const table = { span: root, ends, wordsPerEnd: 1, moreWords: 0 };
  return { wedges, grain: 32 * LANES, cost: WEDGE_COST * wedges, moreCost, ...table, extra: 0 };
}

export function sumCycles(
  gpu: Gpu,
  graph: GpuRankedGraph,
  { triangles, fiveCycles }: { triangles: Table | undefined; fiveCycles: boolean },
  onProgress: (fraction: number) => void,
): Promise<Record<CycleSum, bigint>> {
  const common = {
    label: 'cycles',
    constants: placesOf(NAMES),
    tables: { ...graph.tables, before: graph.below },
  };
  const counting = { ...common, source: [...batchSource, fillSource, countWedges] };
  const summing = { ...common, source: [...batchSource, source] };
  const phases = 1 + Number(triangles !== undefined) + Number(fiveCycles);

  return withPass(gpu, `cycles in ${phases} phases`, onProgress, async (pass) => {
    for (const batch of batchesOf(gpu, pass, graph, (root) => workOf(graph, root, fiveCycles))) {
      const chunks = { ...batch.chunks, share: batch.chunks.share / phases };
      await fillTables(pass, batch, counting, chunks);
      if (phases === 1) continue;
      await withTable(gpu, batch.cells, async (cells) => {
        if (triangles) {
          const weighing = { ...summing, entry: 'weigh_wedges', tables: { ...common.tables, triangles } };
          await pass.run(readingTables(batch, cells, weighing), chunks);
        }
        if (!fiveCycles) return;
        const joining = { ...summing, entry: 'join_ends', read: { triangles: absent('u32') } };
        const cost = WEDGE_COST * batch.words + batch.moreCost;
        await pass.run(readingTables(batch, cells, joining), {
          ...chunks,
          end: batch.words,
          cost,
          perGroup: THREADS,
        });
      });
    }
    return named(NAMES, await pass.finish());
  });
}

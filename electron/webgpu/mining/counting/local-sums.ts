import { localSumNames, type LocalSum } from '../../../common/backend/counting-ops.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { named, placesOf, THREADS, withPass } from '../shared/pass.ts';
import type { Table } from '../shared/table.ts';
import source from './local-sums.wgsl?raw';
import { graphSource, type GpuRankedGraph } from './ranked-graph.ts';

const STRETCH = 32;
const COST = 200;

export function sumLocal(
  gpu: Gpu,
  graph: GpuRankedGraph,
  triangles: Table,
): Promise<Record<LocalSum, bigint>> {
  return withPass(gpu, 'local sums', undefined, async (pass) => {
    for (const [first, last] of gpu.windows(graph.vertices, 8)) {
      const kernel = {
        label: 'local sums',
        source: [...graphSource, source],
        constants: placesOf(localSumNames),
        u32: { first_vertex: first, last_vertex: last },
        tables: { ...graph.tables, triangles },
        atomic: { seen: pass.zeros('seen', 2 * (last - first)) },
      };
      const [begin, end] = [graph.firstEntry(first), graph.firstEntry(last)];
      await pass.run(
        { ...kernel, entry: 'over_entries' },
        { begin, end, cost: COST * (end - begin), perGroup: THREADS * STRETCH },
      );
      await pass.run(
        { ...kernel, entry: 'over_vertices' },
        { begin: first, end: last, cost: COST * (last - first), perGroup: THREADS },
      );
    }
    return named(localSumNames, await pass.finish());
  });
}

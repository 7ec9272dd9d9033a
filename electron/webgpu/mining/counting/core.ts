// Nearly all the edges that triangles and cliques ask about lie among the vertices of highest degree. Those get a
// bit matrix, no larger than the graph's own entries, so that asking takes one load in place of a binary search.
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { scratchWords, THREADS, type Pass } from '../shared/pass.ts';
import source from './core.wgsl?raw';
import fillSource from './fill-core.wgsl?raw';
import { graphSource, type GpuRankedGraph } from './ranked-graph.ts';

const MOST_BYTES = 2 ** 27;
const LANES = 8;

export const coreSource = [...graphSource, source];

/** What a kernel with core.wgsl must be given. */
export interface Core {
  u32: { core_first: number; core_words: number };
  core: GpuArray<'uint32'>;
}

/** It lasts as long as the pass. */
export async function makeCore(gpu: Gpu, pass: Pass, graph: GpuRankedGraph): Promise<Core> {
  const room = Math.min(graph.entries, scratchWords(gpu, MOST_BYTES));
  const words = Math.min(Math.floor(Math.sqrt(room / 32)), Math.ceil(graph.vertices / 32));
  const first = Math.max(graph.vertices - 32 * words, 0);
  const u32 = { core_first: first, core_words: words };
  const core = pass.zeros('core', (graph.vertices - first) * words);
  await pass.run(
    { label: 'dense core', source: [...coreSource, fillSource], u32, tables: graph.tables, atomic: { core } },
    {
      begin: first,
      end: graph.vertices,
      cost: 10 * (graph.entries - graph.firstEntry(first)),
      perGroup: THREADS / LANES,
    },
  );
  return { u32, core };
}

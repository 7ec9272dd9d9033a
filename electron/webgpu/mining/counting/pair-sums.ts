import { adjacentPairSumNames, anyPairSumNames, type PairSum } from '../../../common/backend/counting-ops.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { named, placesOf, withPass } from '../shared/pass.ts';
import { withTable, type Table } from '../shared/table.ts';
import fillSource from './fill-tables.wgsl?raw';
import gatherSource from './gather-pairs.wgsl?raw';
import sumSource from './pair-sums.wgsl?raw';
import tableSource from './pair-tables.wgsl?raw';
import type { GpuRankedGraph } from './ranked-graph.ts';
import { batchesOf, batchSource, fillTables, LANES, readingTables, type RootWork } from './root-batches.ts';

const NAMES = [...adjacentPairSumNames, ...anyPairSumNames];
const WEDGE_COST = 100;
/** As in pair-tables.wgsl. */
const BY_SEARCH = 2 ** 31;
/** A search in a row costs about as much as walking this many wedges. */
const SEARCH_COST = 4;

function workOf(graph: GpuRankedGraph, root: number, adjacentOnly: boolean): RootWork | undefined {
  const [degree, higher, lower] = [graph.degree(root), graph.higherCount(root), graph.lowerCount(root)];
  const span = adjacentOnly ? higher : graph.vertices - root - 1;
  const ends = graph.wedgesUp(root) - degree;
  if (degree < 3 || span === 0 || ends === 0) return undefined;
  const words = Math.ceil(degree / 32);
  // Enough for every lower neighbour whose row is longer than a bitmap.
  const spares = Math.min(lower, Math.floor((graph.wedgesDown(root) + graph.wedgesOver(root)) / words));
  const bySearch = adjacentOnly && SEARCH_COST * degree * higher < ends;
  const upward = bySearch ? degree * higher : graph.wedgesUp(root);
  const perWedge = Math.min(words, (graph.wedgesDown(root) + graph.wedgesUp(root)) / degree);
  const wedges = Math.max(upward, graph.wedgesDown(root));
  return {
    wedges,
    grain: LANES * Math.max(1, Math.min(32, Math.floor(512 / words))),
    cost: WEDGE_COST * wedges,
    moreCost: 4 * perWedge * upward,
    span,
    ends: adjacentOnly ? span : ends,
    wordsPerEnd: 1 + words,
    moreWords: spares * words,
    extra: spares + (bySearch ? BY_SEARCH : 0),
  };
}

export function sumPairs(
  gpu: Gpu,
  graph: GpuRankedGraph,
  { triangles, adjacentOnly }: { triangles: Table; adjacentOnly: boolean },
  onProgress: (fraction: number) => void,
): Promise<Record<PairSum, bigint>> {
  const common = { label: 'common neighbours', u32: { adjacent_only: Number(adjacentOnly) } };
  const gathering = { ...common, source: [...batchSource, tableSource, fillSource, gatherSource] };
  const higherEnds = { ...gathering, entry: 'higher_ends', tables: { ...graph.tables, before: graph.above } };
  const lowerEnds = { ...gathering, entry: 'lower_ends', tables: { ...graph.tables, before: graph.below } };
  const summing = {
    ...common,
    source: [...batchSource, tableSource, sumSource],
    constants: placesOf(NAMES),
    tables: { ...higherEnds.tables, triangles },
  };

  return withPass(gpu, common.label, onProgress, async (pass) => {
    for (const batch of batchesOf(gpu, pass, graph, (root) => workOf(graph, root, adjacentOnly))) {
      const chunks = { ...batch.chunks, share: batch.chunks.share / 3 };
      await fillTables(pass, batch, higherEnds, chunks);
      await fillTables(pass, batch, lowerEnds, chunks);
      const reading = { ...chunks, cost: chunks.cost + batch.moreCost };
      await withTable(gpu, batch.cells, (cells) => pass.run(readingTables(batch, cells, summing), reading));
    }
    return named(NAMES, await pass.finish());
  });
}

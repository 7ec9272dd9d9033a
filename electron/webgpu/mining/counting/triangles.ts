import { absent, type GpuArray } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { THREADS, withPass, type Pass } from '../shared/pass.ts';
import { pagesOf, withTable } from '../shared/table.ts';
import bothSides from './both-sides.wgsl?raw';
import { coreSource, makeCore, type Core } from './core.ts';
import { graphSource, type GpuRankedGraph } from './ranked-graph.ts';
import source from './triangles.wgsl?raw';

const LANES = 8;
const ENTRY_COST = 100;
const WEDGE_COST = 20;
/** The entries are cut into about this many spans, within which they are taken to cost the same. */
const SPANS = 32;
const LEAST_SPAN_COST = 2 ** 24;

interface Span {
  begin: number;
  end: number;
  cost: number;
  share: number;
}

function spansOf(graph: GpuRankedGraph): Span[] {
  const costOf = (root: number): number =>
    ENTRY_COST * graph.degree(root) + WEDGE_COST * graph.wedgesOver(root);
  let total = 0;
  for (let root = 0; root < graph.vertices; root++) total += costOf(root);
  const spans: Span[] = [];
  for (let root = 0; root < graph.vertices;) {
    const begin = graph.firstEntry(root);
    let cost = 0;
    while (root < graph.vertices && cost < Math.max(total / SPANS, LEAST_SPAN_COST)) cost += costOf(root++);
    spans.push({ begin, end: graph.firstEntry(root), cost, share: cost / total });
  }
  return spans;
}

/** A fast device takes several spans at once, since it idles at the end of each dispatch. */
function* joined(spans: Span[], pass: Pass): Generator<Span> {
  for (let next = 0; next < spans.length;) {
    const span = { ...spans[next++]! };
    for (; next < spans.length && span.cost + spans[next]!.cost <= pass.dispatchCost; next++) {
      const { end, cost, share } = spans[next]!;
      [span.end, span.cost, span.share] = [end, span.cost + cost, span.share + share];
    }
    yield span;
  }
}

/** Counts the triangles whose lowest edge is in a window of the entries, and credits the edges that are in it. */
async function creditWindow(
  pass: Pass,
  graph: GpuRankedGraph,
  { u32, core }: Core,
  sides: GpuArray<'uint32'> | undefined,
  [first, last]: [number, number],
): Promise<void> {
  const perGroup = (THREADS / LANES) * Math.max(1, Math.min(16, Math.floor(2 ** 14 / graph.width)));
  const kernel = {
    label: 'triangles',
    source: [...coreSource, source],
    entry: 'count',
    u32: { ...u32, per_group: perGroup, window_begin: first, window_end: last },
    tables: { ...graph.tables, above: graph.above, core },
    atomic: { sides: sides?.window(first, last) ?? absent('u32') },
  };
  for (const { begin, end, cost, share } of joined(graph.planned(spansOf), pass)) {
    // No entry is credited from a row before its own.
    if (end <= first) continue;
    await pass.run(kernel, { begin, end, cost, perGroup, share: (share * (last - first)) / graph.entries });
  }
}

async function fillBothSides(
  gpu: Gpu,
  pass: Pass,
  graph: GpuRankedGraph,
  perEntry: GpuArray<'uint32'>,
): Promise<void> {
  await withTable(gpu, perEntry, async (sides) => {
    for (const [begin, end] of pagesOf(perEntry)) {
      const kernel = {
        label: 'both sides of edges',
        source: [...graphSource, bothSides],
        tables: { ...graph.tables, above: graph.above, sides },
        write: { per_entry: perEntry.window(begin, end) },
      };
      await pass.run(kernel, { begin, end, cost: ENTRY_COST * (end - begin), perGroup: THREADS });
    }
  });
}

export function countTriangles(
  gpu: Gpu,
  graph: GpuRankedGraph,
  perEntry: GpuArray<'uint32'> | undefined,
  onProgress: (fraction: number) => void,
): Promise<bigint> {
  return withPass(gpu, perEntry ? 'triangles of edges' : 'triangles', onProgress, async (pass) => {
    const core = await makeCore(gpu, pass, graph);
    if (perEntry) {
      gpu.clear(perEntry);
      for (const page of pagesOf(perEntry)) await creditWindow(pass, graph, core, perEntry, page);
      await fillBothSides(gpu, pass, graph, perEntry);
    } else await creditWindow(pass, graph, core, undefined, [0, graph.entries]);
    return (await pass.finish())[0]!;
  });
}

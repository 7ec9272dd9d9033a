// Cliques by their lowest vertex: see native/core/ops/cliques.h. Roots with about as many higher neighbours go
// together, and get a bit matrix each. Up to 5-cliques, the matrices' own edges, triangles and 4-cliques are the
// answer. For larger ones they go to the pivot search.
import type { CliqueLeaves } from '../../../common/backend/counting-ops.ts';
import { roundUp } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { coreSource, makeCore } from '../counting/core.ts';
import type { GpuRankedGraph } from '../counting/ranked-graph.ts';
import { scratchWords, THREADS, withPass, type Pass } from '../shared/pass.ts';
import fillSource from './fill-matrices.wgsl?raw';
import cliqueSource from './matrix-cliques.wgsl?raw';
import triangleSource from './matrix-triangles.wgsl?raw';
import { searchCliques, tooDense, type RootMatrices } from './pivot-search.ts';

const BATCH_BYTES = 2 ** 27;
const FILL_COST = 500;
const LEAST_REPORT_MS = 50;
/** A direct count of 5-cliques grows with the fourth power of a matrix's width, which pivots avoid. */
const WIDEST_FOR_FIVE = 1024;

interface Schedule {
  /** Those with at least two higher neighbours, the most first. */
  roots: Uint32Array;
  sizes: Uint32Array;
  /** For each size, how many roots have at least that many. */
  atLeast: Uint32Array;
}

interface Batch extends Pick<RootMatrices, 'first' | 'count' | 'width' | 'words'> {
  cells: number;
}

function scheduleOf(graph: GpuRankedGraph): Schedule {
  const atLeast = new Uint32Array(graph.width + 3);
  for (let root = 0; root < graph.vertices; root++) atLeast[graph.higherCount(root)]!++;
  for (let size = graph.width; size >= 0; size--) atLeast[size]! += atLeast[size + 1]!;
  const [roots, sizes] = [new Uint32Array(atLeast[2]!), new Uint32Array(atLeast[2]!)];
  const next = atLeast.slice(1);
  for (let root = 0; root < graph.vertices; root++) {
    const size = graph.higherCount(root);
    if (size < 2) continue;
    sizes[next[size]!] = size;
    roots[next[size]!++] = root;
  }
  return { roots, sizes, atLeast };
}

function batchesOf(gpu: Gpu, { sizes, atLeast }: Schedule, least: number, pivoting: boolean): Batch[] {
  const batches: Batch[] = [];
  const end = atLeast[least - 1] ?? 0;
  for (let first = 0; first < end;) {
    const width = sizes[first]!;
    const words = roundUp(Math.ceil(width / 32), pivoting ? 4 : 1);
    if (4 * width * words > gpu.facts.bindingBytes) throw tooDense();
    const room = Math.floor(scratchWords(gpu, BATCH_BYTES) / (width * words));
    // Each pivot search ends with few busy workers, so it pays to have fewer of them.
    const alike = atLeast[Math.floor(width * (pivoting ? 0.25 : 0.75))]!;
    const count = Math.max(1, Math.min(end - first, alike - first, room));
    batches.push({ first, count, width, words, cells: count * width * words });
    first += count;
  }
  return batches;
}

async function countDirectly(
  pass: Pass,
  { bits, width, words }: RootMatrices,
  cells: number,
  { least, most }: { least: number; most: number },
): Promise<void> {
  const count = (label: string, source: string, end: number, each: number): Promise<void> =>
    pass.run(
      { label, source: [source], u32: { width, words }, tables: { matrices: bits } },
      { end, cost: end * each, perGroup: THREADS },
    );
  if (least < 5) await count('4-cliques', triangleSource, cells, 20 + 2 * width);
  if (most === 5) await count('5-cliques', cliqueSource, cells * words, 20 + 4 * width);
}

export function tallyCliques(
  gpu: Gpu,
  graph: GpuRankedGraph,
  limits: { least: number; most: number },
  onProgress: (fraction: number, found: CliqueLeaves[]) => void,
): Promise<CliqueLeaves[]> {
  const pivoting = limits.most > (graph.width > WIDEST_FOR_FIVE ? 4 : 5);
  const schedule = graph.planned(scheduleOf);
  const batches = batchesOf(gpu, schedule, limits.least, pivoting);
  const total = batches.reduce((sum, { cells }) => sum + cells, 0);
  const found: CliqueLeaves[] = [];
  let [cellsDone, fraction, reported] = [0, 0, performance.now()];

  function report(cells: number): void {
    fraction = Math.max(fraction, cells / total);
    if (performance.now() - reported < LEAST_REPORT_MS) return;
    reported = performance.now();
    onProgress(fraction, found.splice(0));
  }

  function keep(sums: bigint[]): void {
    found.push(...[3, 4, 5].map((held, at) => ({ held, pivots: 0, count: sums[at]! })));
  }

  const onLaunch = (_: number, pass: Pass): void => {
    keep(pass.take());
    report(cellsDone);
  };

  return withPass(gpu, 'cliques', onLaunch, async (pass) => {
    const listed = (name: 'roots' | 'sizes'): RootMatrices['sizes'] =>
      gpu.write(pass.zeros(name, schedule[name].length), schedule[name]);
    const { u32, core } = await makeCore(gpu, pass, graph);
    const roots = listed('roots');
    const sizes = pivoting ? listed('sizes') : roots;
    const bits = pass.zeros(
      'matrices',
      batches.reduce((most, { cells }) => Math.max(most, cells), 0),
    );
    for (const { cells, ...batch } of batches) {
      const { first, count, width, words } = batch;
      const filling = {
        label: 'clique matrices',
        source: [...coreSource, fillSource],
        u32: { ...u32, first_root: first, width, words, symmetric: Number(pivoting) },
        tables: { ...graph.tables, core },
        read: { roots: roots.window(first, first + count) },
        write: { matrices: bits },
      };
      await pass.run(filling, { end: cells, cost: cells * FILL_COST, perGroup: THREADS });
      const matrices = { ...batch, bits, sizes };
      if (!pivoting) await countDirectly(pass, matrices, cells, limits);
      else {
        await searchCliques(gpu, matrices, limits, (share, leaves) => {
          for (const leaf of leaves) found.push(leaf);
          report(cellsDone + share * cells);
        });
        pass.resume();
      }
      cellsDone += cells;
    }
    keep(await pass.finish());
    return found;
  });
}

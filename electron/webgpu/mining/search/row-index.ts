// A graph as searches read it. `rows` has two words for each row, and for one more: its first entry, and where its
// bitmap starts, if it has one. The longest rows have, within a budget that follows the size of the graph.
import type { GpuCsr, Releasable } from '../../runtime/gpu-csr.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { scratchWords, THREADS, withPass, type Pass } from '../shared/pass.ts';
import sorted from '../shared/sorted.wgsl?raw';
import { intoTable, isSplit, pagesOf, withTable, WordTexture, type Table } from '../shared/table.ts';
import type { GpuArray } from '../../runtime/gpu-array.ts';
import fillSource from './fill-bitmaps.wgsl?raw';
import rowSource from './row-index.wgsl?raw';

const BITMAP_BYTES_PER_ENTRY = 64;
const LEAST_BITMAP_BYTES = 2 ** 22;
const MOST_BITMAP_BYTES = 2 ** 27;
/** As in fill-bitmaps.wgsl. */
const RUN = 16;
/** All rows from this length on count as equally long. */
const LONGEST = 2 ** 16;

export interface RowIndex extends Releasable {
  tables: Record<'rows' | 'indices' | 'bitmaps', Table>;
}

/** The least length for which no more than `most` rows are that long, and how many are. */
function longRows(graph: GpuCsr, most: number): { least: number; count: number } {
  const byLength = new Uint32Array(Math.min(graph.columns, LONGEST) + 1);
  for (let row = 0; row < graph.rows; row++) byLength[Math.min(graph.length(row), byLength.length - 1)]!++;
  let [least, count] = [byLength.length, 0];
  while (least > 1 && count + byLength[least - 1]! <= most) count += byLength[--least]!;
  return { least: count === 0 ? 2 ** 31 : least, count };
}

async function fill(
  pass: Pass,
  graph: GpuCsr,
  { offsets, indices }: Record<'offsets' | 'indices', Table>,
  { rows, bitmaps }: Record<'rows' | 'bitmaps', GpuArray>,
  long: { least: number; count: number },
): Promise<void> {
  const words = Math.ceil(graph.columns / 32);
  const chosen = pass.zeros('chosen', 1 + long.count);
  for (const [first, last] of pagesOf(rows)) {
    const kernel = {
      label: 'row index',
      source: [rowSource],
      u32: { rows: graph.rows, long_row: long.least, bitmap_words: words },
      tables: { offsets },
      write: { rows: rows.window(first, last) },
      atomic: { chosen },
    };
    await pass.run(kernel, { begin: first / 2, end: last / 2, cost: 10 * (last - first), perGroup: THREADS });
  }
  const runs = long.count * Math.ceil(words / RUN);
  const kernel = {
    label: 'row bitmaps',
    source: [sorted, fillSource],
    u32: { bitmap_words: words },
    tables: { offsets, indices, chosen },
    write: { bitmaps },
  };
  await pass.run(kernel, { end: runs, cost: 100 * runs + 20 * graph.entries, perGroup: THREADS });
}

async function makeIndex(gpu: Gpu, graph: GpuCsr): Promise<RowIndex> {
  const words = Math.ceil(graph.columns / 32);
  const wanted = Math.max(graph.entries * BITMAP_BYTES_PER_ENTRY, LEAST_BITMAP_BYTES);
  const long = longRows(graph, scratchWords(gpu, Math.min(wanted, MOST_BITMAP_BYTES)) / words);
  const parts: Releasable[] = [];
  const kept = <T extends Releasable>(part: T): T => (parts.push(part), part);
  const release = (): void => parts.forEach((part) => part.release());
  try {
    const rows = kept(gpu.array('uint32', 2 * (graph.rows + 1)));
    const bitmaps = kept(gpu.array('uint32', long.count * words));
    // Both in one form, so that the search is compiled in two at most.
    const split = isSplit(rows) || isSplit(graph.indices);
    const indices = split ? kept(new WordTexture(gpu, graph.indices)) : graph.indices;
    await withTable(gpu, graph.offsets, (offsets) =>
      withPass(gpu, 'row index', undefined, (pass) =>
        fill(pass, graph, { offsets, indices }, { rows, bitmaps }, long),
      ),
    );
    return { tables: { rows: kept(intoTable(gpu, rows, split)), indices, bitmaps }, release };
  } catch (error) {
    release();
    throw error;
  }
}

export function rowIndexOf(gpu: Gpu, graph: GpuCsr): Promise<RowIndex> {
  return graph.derived('row index', () => makeIndex(gpu, graph));
}

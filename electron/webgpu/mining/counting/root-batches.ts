// Cycles and pairs both tally a root's wedges by their end, in a table for each root. Many roots go together, with
// their tables side by side, and their wedges are cut into chunks of one size, so that a hub is shared among all
// the threads that it needs. root-batches.wgsl reads what is laid out here.
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { scratchWords, THREADS, type Items, type Kernel, type Pass } from '../shared/pass.ts';
import { pagesOf, type Table } from '../shared/table.ts';
import { graphSource, type GpuRankedGraph } from './ranked-graph.ts';
import source from './root-batches.wgsl?raw';

export const LANES = 8;
const TASK_WORDS = 8;
/** Tables that stay in a card's cache are quicker to fill. */
const BATCH_BYTES = 32 << 20;

export const batchSource = [...graphSource, source];

export interface RootWork {
  wedges: number;
  /** Wedges in a chunk. */
  grain: number;
  /** Of one walk over them, and what more it takes to use the table. */
  cost: number;
  moreCost: number;
  /** The vertices that could be an end, and the most that are. */
  span: number;
  ends: number;
  wordsPerEnd: number;
  moreWords: number;
  /** For the kernel. */
  extra: number;
}

export interface Batch {
  tasks: GpuArray<'uint32'>;
  count: number;
  /** The tables, all zeros. They are split only when a single root needs more than a binding. */
  cells: GpuArray<'uint32'>;
  words: number;
  chunks: Items & { share: number };
  moreCost: number;
}

/** A hash table, if that is smaller than a slot for every vertex that could be an end. */
function tableOf(work: RootWork, mostWords: number): { slots: number; shift: number; words: number } {
  const shift = Math.clz32(Math.ceil(1.5 * work.ends));
  const slots = 2 ** (32 - shift);
  const hashed = slots * (work.wordsPerEnd + 1) + work.moreWords;
  const direct = work.span * work.wordsPerEnd + work.moreWords;
  return hashed < direct && hashed <= mostWords
    ? { slots, shift, words: hashed }
    : { slots: work.span, shift: 0, words: direct };
}

/** Each batch is valid until the next is asked for. `workOf` gives nothing for a root that has none. */
export function* batchesOf(
  gpu: Gpu,
  pass: Pass,
  graph: GpuRankedGraph,
  workOf: (root: number) => RootWork | undefined,
): Generator<Batch> {
  const pageWords = gpu.facts.bindingBytes / 4;
  const mostWords = scratchWords(gpu, BATCH_BYTES);
  const mostTasks = Math.min(graph.vertices, Math.ceil(mostWords / TASK_WORDS), 2 ** 16);
  const records = new Uint32Array(mostTasks * TASK_WORDS);
  let total = 0;
  for (let root = 0; root < graph.vertices; root++) {
    const work = workOf(root);
    if (work) total += work.cost + work.moreCost;
  }

  for (let root = 0; root < graph.vertices;) {
    let [count, chunks, words, cost, moreCost] = [0, 0, 0, 0, 0];
    for (; root < graph.vertices && count < mostTasks && chunks < 2 ** 30; root++) {
      const work = workOf(root);
      if (!work) continue;
      const table = tableOf(work, pageWords);
      if (count > 0 && words + table.words > mostWords) break;
      records.set(
        [root, chunks, words, table.slots, table.shift, work.grain, work.extra],
        count++ * TASK_WORDS,
      );
      chunks += Math.ceil(work.wedges / work.grain);
      words += table.words;
      cost += work.cost;
      moreCost += work.moreCost;
    }
    if (count === 0) return;
    yield {
      tasks: gpu.write(pass.zeros('tasks', count * TASK_WORDS), records.subarray(0, count * TASK_WORDS)),
      count,
      cells: pass.zeros('cells', words),
      words,
      chunks: { end: chunks, cost, perGroup: THREADS / LANES, share: (cost + moreCost) / total },
      moreCost,
    };
  }
}

/** Runs a kernel that writes the tables, once for each of their pages. */
export async function fillTables(pass: Pass, batch: Batch, kernel: Kernel, chunks: Items): Promise<void> {
  for (const [begin, end] of pagesOf(batch.cells, batch.words)) {
    const work = {
      ...kernel,
      u32: { ...kernel.u32, tasks: batch.count, window_begin: begin, window_end: end },
      read: { tasks: batch.tasks },
      atomic: { cells: batch.cells.window(begin, end) },
    };
    await pass.run(work, { ...chunks, share: ((chunks.share ?? 0) * (end - begin)) / batch.words });
  }
}

export function readingTables(batch: Batch, cells: Table, kernel: Kernel): Kernel {
  return {
    ...kernel,
    u32: { ...kernel.u32, tasks: batch.count },
    read: { ...kernel.read, tasks: batch.tasks },
    tables: { ...kernel.tables, cells },
  };
}

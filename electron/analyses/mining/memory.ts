// What mining holds on a device. Its scratch memory shrinks to what is spare, and the graph can stay in host memory,
// so the least is small. Degrees are not known before a run, so the sizes are those of a skewed graph.
import type { DatasetRecord } from '../../common/dataset.ts';
import { fitsWithRoom, MEGABYTE, type MemoryDevice, type MemoryNeed } from '../../common/memory/need.ts';

/** Counters, and room for a few workers. */
const BASE_BYTES = 200_000;
/** The pivot search's stack and its bit matrices, on a GPU. */
const PIVOT_BYTES = 340 * MEGABYTE;
/** About as many as a large card runs at once. */
const BLOCKS = 264;
const WARPS = 4224;

interface GraphSizes {
  vertices: number;
  /** Two for each edge. */
  entries: number;
  rows: number;
}

function sizesOf(dataset: DatasetRecord): GraphSizes {
  const { vertices, edges } = dataset.summary as { vertices: number; edges: number };
  return { vertices, entries: 2 * edges, rows: dataset.rows };
}

/** The tables of one root of the census, as in native/core/scale/team_graph.cpp. */
export function rootTableBytes(vertices: number, entries: number): number {
  return Math.ceil(2 * (16 * vertices + entries / 8));
}

/** As in native/core/scale/team_graph.cpp, with a guess at the most higher neighbours that a vertex has. */
function pivotSearchBytes(entries: number, size: number): number {
  const width = Math.sqrt(entries) / 4;
  const levels = Math.min(size, width) + 2;
  return 3 * ((width + 32 * levels) * (32 + width / 8) + 24 * Math.min(levels + 4, 64) * width);
}

/** The most that a GPU holds while it ranks the rows. Without room for native/core/ops/rank_edges.h's bound, the host does it. */
function rankingBytes({ vertices, entries, rows }: GraphSizes, device: MemoryDevice): number {
  const rest = rows + 64 * vertices + 100_000;
  if (device.backend !== 'cuda' || !fitsWithRoom(24 * rows + rest, device)) return 0;
  return Math.max(16 * rows, 12 * entries) + rest;
}

export function ranksOnCard(dataset: DatasetRecord, device: MemoryDevice): boolean {
  return rankingBytes(sizesOf(dataset), device) > 0;
}

/** Counting by formula. `size` is that of the largest motif; cliques alone read only higher neighbours. */
export function counting(
  dataset: DatasetRecord,
  size: number,
  cliquesAlone: boolean,
  device: MemoryDevice,
): MemoryNeed {
  const sizes = sizesOf(dataset);
  const { vertices, entries, rows } = sizes;
  const graph = 8 * entries + 32 * vertices;
  const tables = cliquesAlone ? 0 : rootTableBytes(vertices, entries);
  const triangles = cliquesAlone ? 0 : 4 * entries;
  const blockTables = cliquesAlone ? 0 : BLOCKS * (size > 4 ? tables : 4 * vertices);
  const scratch = Math.max(
    size > 4 && device.backend === 'cuda' ? PIVOT_BYTES : 0,
    Math.min(blockTables, device.capacityBytes / 16),
  );
  const outOfCore =
    !fitsWithRoom(graph + triangles, device) ||
    graph + rootTableBytes(vertices, entries) > device.capacityBytes;
  return {
    whole: Math.max(
      graph + triangles + (device.backend === 'cpu' ? 0 : scratch + BASE_BYTES),
      rankingBytes(sizes, device),
    ),
    least: BASE_BYTES + Math.max(tables, device.backend === 'cpu' ? 0 : pivotSearchBytes(entries, size)),
    leastFor: 'the tables of one vertex’s neighbourhood',
    outOfCore,
    host: 8 * rows + 8 * entries + 120 * vertices + (outOfCore ? triangles : 0),
  };
}

/** The most that a decomposition takes of the host's memory. It makes do with fewer threads and fewer tables. */
export function decompositionBytes(vertices: number, entries: number): number {
  const ample = MEGABYTE + 1024 * (vertices + entries);
  return Math.min(ample, Math.max(2 ** 30, 256 * vertices + 32 * entries));
}

export function searching(dataset: DatasetRecord, device: MemoryDevice): MemoryNeed {
  const { vertices, entries, rows } = sizesOf(dataset);
  const graph = 4 * entries + 8 * vertices;
  const budget = device.backend === 'cpu' ? 2 ** 27 : Math.min(2 ** 30, device.capacityBytes / 32);
  const bitmaps =
    device.backend === 'webgpu' ? 0 : Math.min(Math.max(64 * entries, 2 ** 22), vertices ** 2 / 8, budget);
  const sets = device.backend !== 'cuda' ? 0 : WARPS * 8 * Math.min(vertices, 8 * Math.sqrt(entries));
  return {
    whole: graph + 4 * vertices + bitmaps + sets + BASE_BYTES,
    least: BASE_BYTES + 16 * vertices,
    leastFor: 'the candidates of one partial match',
    outOfCore: !fitsWithRoom(graph, device),
    host: 32 * rows + 4 * entries + 48 * vertices,
  };
}

/** What `searching` leaves out of a count that may be taken by decomposition. */
export function decomposing(dataset: DatasetRecord, atEachVertex: boolean): MemoryNeed {
  const { vertices, entries } = sizesOf(dataset);
  const host = decompositionBytes(vertices, entries) + (atEachVertex ? 80 * vertices : 0);
  return { whole: 0, least: 0, leastFor: '', outOfCore: false, host };
}

/** Of parts that a run holds at once. The first says what the least is for. */
export function together(needs: MemoryNeed[]): MemoryNeed {
  return needs.reduce((sum, { whole, least, outOfCore, host }) => ({
    ...sum,
    whole: sum.whole + whole,
    least: sum.least + least,
    outOfCore: sum.outOfCore || outOfCore,
    host: sum.host + host,
  }));
}

/** The search over rows lists each row at both of its ends. A GPU's walkers take what is spare. */
export function searchingRows(dataset: DatasetRecord, { backend }: MemoryDevice): MemoryNeed {
  const { vertices, rows } = sizesOf(dataset);
  const lists = 32 * (rows + vertices);
  const held = BASE_BYTES + (backend === 'cuda' ? lists + MEGABYTE : 0);
  return {
    whole: held,
    least: held,
    leastFor: 'the rows in order of time',
    outOfCore: false,
    host: lists + rows,
  };
}

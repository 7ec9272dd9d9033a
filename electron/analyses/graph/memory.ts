// What the graph analyses hold. A walk's matrix can stay in host memory, and its columns can be taken one at a time.
import {
  fitsWithRoom,
  type MemoryDevice,
  type MemoryNeed,
  type MemoryQuestion,
} from '../../common/memory/need.ts';

const MOST_COLUMNS = 128;
const MOST_CELLS = 1 << 24;
/** The tables that each kind of step keeps on the device, counted as float32. */
export const POWER_TABLES = 10;
export const CONJUGATE_TABLES = 6;

export type WalkSizes = Record<'fixed' | 'column' | 'widest', number>;

/** In bytes, beside the matrix. A long row is summed in pieces, each with a partial sum. */
export function walkSizes(vertices: number, entries: number, tables: number): WalkSizes {
  return {
    fixed: Math.ceil(50_000 + 8 * vertices + entries / 4),
    column: Math.ceil(1000 + (4 * tables + 1) * vertices + entries / 16),
    widest: Math.max(1, Math.min(MOST_COLUMNS, Math.floor(MOST_CELLS / vertices))),
  };
}

export function graphSize({ dataset }: MemoryQuestion): { vertices: number; edges: number } {
  return dataset.summary as { vertices: number; edges: number };
}

function walking(
  question: MemoryQuestion,
  device: MemoryDevice,
  {
    tables,
    columns,
    entryBytes,
    hostCellBytes,
  }: Record<'tables' | 'columns' | 'entryBytes' | 'hostCellBytes', number>,
): MemoryNeed {
  const { dataset, parameters } = question;
  const { vertices, edges } = graphSize(question);
  const entries = 2 * edges + vertices;
  const matrix = entryBytes * entries + 8 * vertices;
  const { fixed, column, widest } = walkSizes(vertices, entries, tables);
  const width = Math.min(columns, widest);
  return {
    whole: matrix + fixed + width * column,
    least: fixed + column,
    leastFor: 'one column of scores',
    outOfCore: !fitsWithRoom(matrix + fixed + column, device),
    host: (parameters.weighted ? 56 : 16) * dataset.rows + matrix + (64 + hostCellBytes * width) * vertices,
  };
}

export function propagating(question: MemoryQuestion, device: MemoryDevice): MemoryNeed {
  return walking(question, device, {
    tables: CONJUGATE_TABLES,
    columns: Infinity,
    entryBytes: 8,
    hostCellBytes: 40,
  });
}

/** For what WebGPU leaves to the CPU. */
function natively({ backend }: MemoryDevice, need: MemoryNeed): MemoryNeed {
  return backend === 'webgpu'
    ? { ...need, whole: 0, least: 0, outOfCore: false, host: need.host + need.whole }
    : need;
}

/** The power method. */
export function iterating(question: MemoryQuestion, device: MemoryDevice, columns = 1): MemoryNeed {
  const entryBytes = question.parameters.weighted ? 8 : 4;
  return natively(
    device,
    walking(question, device, { tables: POWER_TABLES, columns, entryBytes, hostCellBytes: 16 }),
  );
}

/** For an analysis that puts nothing on the device. */
export function onHost(question: MemoryQuestion): MemoryNeed {
  const host = 16 * question.dataset.rows + 64 * graphSize(question).vertices;
  return { whole: 0, least: 0, leastFor: '', outOfCore: false, host };
}

import type { RankedGraph } from '../../../common/backend/counting-ops.ts';
import { Call } from '../../runtime/call.ts';
import type { Releasable } from '../../runtime/gpu-csr.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import type { WedgeIndex } from '../../device-kernels.ts';
import sorted from '../shared/sorted.wgsl?raw';
import { intoTable, isSplit, type Table } from '../shared/table.ts';
import source from './ranked-graph.wgsl?raw';

export const graphSource = [sorted, source];

type Tables = Record<'rows' | 'indices' | 'below' | 'above', Table>;

/** The arrays of native/core/counting/wedge_index.h. Those with a few words a vertex are kept for planning too. */
export class GpuRankedGraph implements Releasable {
  readonly vertices: number;
  readonly entries: number;
  /** The most higher neighbours that a vertex has. */
  readonly width: number = 0;
  readonly tables: Pick<Tables, 'rows' | 'indices'>;
  readonly below: Table;
  readonly above: Table;
  readonly #rows: Uint32Array;
  readonly #wedges: Uint32Array;
  readonly #plans = new Map<(graph: GpuRankedGraph) => unknown, unknown>();

  constructor({ below, above, ...tables }: Tables, rows: Uint32Array, wedges: Uint32Array) {
    this.tables = tables;
    this.below = below;
    this.above = above;
    this.#rows = rows;
    this.#wedges = wedges;
    this.vertices = rows.length / 2 - 1;
    this.entries = this.firstEntry(this.vertices);
    for (let vertex = 0; vertex < this.vertices; vertex++)
      this.width = Math.max(this.width, this.higherCount(vertex));
  }

  firstEntry(vertex: number): number {
    return this.#rows[2 * vertex]!;
  }

  degree(vertex: number): number {
    return this.#rows[2 * vertex + 2]! - this.#rows[2 * vertex]!;
  }

  higherCount(vertex: number): number {
    return this.#rows[2 * vertex + 2]! - this.#rows[2 * vertex + 1]!;
  }

  lowerCount(vertex: number): number {
    return this.#rows[2 * vertex + 1]! - this.#rows[2 * vertex]!;
  }

  /** Through its lower neighbours, to ends up to itself. */
  wedgesDown(root: number): number {
    return this.#wedges[3 * root]!;
  }

  /** Through its lower neighbours, to ends from itself on. */
  wedgesOver(root: number): number {
    return this.#wedges[3 * root + 1]!;
  }

  /** Through all its neighbours, to ends from itself on. */
  wedgesUp(root: number): number {
    return this.#wedges[3 * root + 2]!;
  }

  /** Calls `plan` only the first time. */
  planned<T>(plan: (graph: GpuRankedGraph) => T): T {
    if (!this.#plans.has(plan)) this.#plans.set(plan, plan(this));
    return this.#plans.get(plan) as T;
  }

  release(): void {
    for (const table of [this.tables.rows, this.tables.indices, this.below, this.above]) table.release();
  }
}

function degreesOf(graph: GpuRankedGraph): RankedGraph['degrees'] {
  const degrees: { degree: number; vertices: number }[] = [];
  for (let vertex = 0; vertex < graph.vertices; vertex++) {
    if (degrees.at(-1)?.degree !== graph.degree(vertex))
      degrees.push({ degree: graph.degree(vertex), vertices: 0 });
    degrees.at(-1)!.vertices++;
  }
  return degrees;
}

export async function adoptRankedGraph(gpu: Gpu, fields: WedgeIndex): Promise<RankedGraph> {
  const call = new Call(gpu, fields);
  const indices = call.output('indices', 'int32');
  const arrays = {
    rows: call.output('rows', 'uint32'),
    indices,
    below: call.output('below', 'uint32', indices.length + 1),
    above: call.output('above', 'uint32', indices.length + 1),
  };
  const wedges = await gpu.read(call.array('wedges', 'uint32', 3 * (arrays.rows.length / 2 - 1)));
  const rows = await gpu.read(arrays.rows);
  // All in one form, so that each kernel is compiled in two at most.
  const split = Object.values(arrays).some(isSplit);
  const tables: Partial<Tables> = {};
  try {
    for (const name of ['rows', 'indices', 'below', 'above'] as const) {
      gpu.handles.forget(fields[name]);
      tables[name] = intoTable(gpu, arrays[name], split);
    }
  } catch (error) {
    for (const table of Object.values(tables)) table.release();
    throw error;
  }
  const graph = new GpuRankedGraph(tables as Tables, rows, wedges);
  return { ...gpu.handles.wrap(graph), entries: graph.entries, degrees: degreesOf(graph) };
}

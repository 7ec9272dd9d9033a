// Scores as dense pages on the device, with a row for each user and a column for each item that is scored.
import type { TopLists } from '../../common/backend/als-ops.ts';
import type { NativeBackend } from '../../common/backend/backend.ts';
import type { DeviceCsr, Floats } from '../../common/backend/handles.ts';
import { TABLE_LANES } from '../../common/backend/linear-ops.ts';
import { placeCsr } from '../../common/backend/placement.ts';
import type { Scope } from '../../common/backend/scope.ts';
import { uploadChunk } from '../../common/backend/upload-chunk.ts';
import { countingTo, smallMatrix } from './small-matrix.ts';
import type { TopProducts } from './sparse-products.ts';
import { PAGE_CELLS, roundedUp } from './split/memory.ts';

/** The most places in the lists of one page. */
export const PAGE_SLOTS = 1 << 19;

export interface OnDevice {
  backend: NativeBackend;
  scope: Scope;
}

/** The next page overwrites it. */
export interface Page {
  table: Floats;
  rows: Int32Array;
}

/** The first columns of a page are these `items`, which ascend, of `count`. */
export interface Columns {
  items: Int32Array;
  count: number;
  width: number;
}

/** A matrix that takes each item to its column, times its value. */
export function toColumns(
  on: OnDevice,
  { items, count, width }: Columns,
  values?: Float32Array,
): Promise<DeviceCsr> {
  const offsets = new Int32Array(count + 1);
  for (const item of items) offsets[item + 1] = 1;
  for (let item = 0; item < count; item++) offsets[item + 1]! += offsets[item]!;
  return smallMatrix(on, width, offsets, countingTo(items.length), values);
}

/** How many rows of `cells` each to compute at once. */
export async function pageRows(backend: NativeBackend, wanted: number, cells: number): Promise<number> {
  const room = ((await backend.scale?.measureRoom())?.spareBytes ?? Infinity) / 8;
  const most = Math.min(PAGE_CELLS[backend.name === 'cuda' ? 'cuda' : 'other'], room) / cells;
  return roundedUp(Math.max(Math.min(wanted, most - TABLE_LANES), 1), TABLE_LANES);
}

/** `scales` has one for each of the columns' items. What a list may not hold is made NaN. */
export async function* rankPages(
  on: OnDevice,
  pages: AsyncIterable<Page>,
  columns: Columns,
  { k, scales, allowed, skip }: Pick<TopProducts, 'k' | 'scales' | 'allowed' | 'skip'>,
): AsyncGenerator<TopLists> {
  const [{ backend, scope }, { items, width }] = [on, columns];
  const open = new Float32Array(width).fill(NaN);
  items.forEach((item, at) => allowed?.[item] !== 0 && (open[at] = scales?.[at] ?? 1));
  const ranking = { k, scales: scope.own(await uploadChunk(backend, 'float32', open)) };
  const striking = skip && {
    left: scope.own(await placeCsr(backend, { ...skip, values: undefined })),
    right: await toColumns(on, columns, new Float32Array(items.length).fill(NaN)),
    width,
    accumulate: true,
  };
  for await (const { table, rows } of pages) {
    if (striking) await backend.multiplySparseRows({ ...striking, rows, result: table });
    const best = await backend.topOfRows({ ...ranking, table, rows: rows.length });
    for (let at = 0; at < best.items.length; at++)
      if (best.items[at]! >= 0) best.items[at] = items[best.items[at]!]!;
    yield best;
  }
}

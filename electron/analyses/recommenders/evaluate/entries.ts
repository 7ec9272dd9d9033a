import { CHUNK_LENGTH, type HostCsr } from '../../../common/arrays.ts';

export interface EntryPage {
  /** The position of the page's first entry. */
  start: number;
  rows: Int32Array;
  columns: Int32Array;
}

/** A matrix's entries in order, a page at a time. */
export function* entryPages(matrix: HostCsr): Generator<EntryPage> {
  const offsets = offsetsOf(matrix);
  let row = 0;
  for (let start = 0; start < matrix.entries; start += CHUNK_LENGTH) {
    const columns = matrix.indices.read(start, Math.min(CHUNK_LENGTH, matrix.entries - start));
    const rows = new Int32Array(columns.length);
    for (let at = 0; at < rows.length; at++) {
      while (offsets[row + 1]! <= start + at) row++;
      rows[at] = row;
    }
    yield { start, rows, columns };
  }
}

export function offsetsOf(matrix: HostCsr): Float64Array {
  const exact = matrix.offsets.read();
  const offsets = new Float64Array(exact.length);
  for (let at = 0; at < exact.length; at++) offsets[at] = Number(exact[at]);
  return offsets;
}

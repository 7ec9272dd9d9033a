import {
  CHUNK_LENGTH,
  type Chunk,
  type DType,
  type HostArray,
  type HostCsr,
} from '../../../common/arrays.ts';

export interface EntryPage {
  /** The position of the page's first entry. */
  start: number;
  rows: Int32Array;
  columns: Int32Array;
}

/** A matrix's entries in order, a page at a time. The next page may overwrite one. */
export function* entryPages(matrix: HostCsr): Generator<EntryPage> {
  const offsets = offsetsOf(matrix);
  const room = new Int32Array(Math.min(CHUNK_LENGTH, matrix.entries));
  let row = 0;
  let columns: Int32Array | undefined;
  for (let start = 0; start < matrix.entries; start += CHUNK_LENGTH) {
    columns = matrix.indices.read(start, Math.min(CHUNK_LENGTH, matrix.entries - start), columns);
    const rows = room.subarray(0, columns.length);
    for (let at = 0; at < rows.length;) {
      while (offsets[row + 1]! <= start + at) row++;
      for (const end = Math.min(offsets[row + 1]! - start, rows.length); at < end; at++) rows[at] = row;
    }
    yield { start, rows, columns };
  }
}

export function offsetsOf(matrix: HostCsr): Float64Array {
  const exact = matrix.offsets.read();
  // In place and by halves, which is far quicker than through bigints.
  const halves = new Uint32Array(exact.buffer, exact.byteOffset, 2 * exact.length);
  const offsets = new Float64Array(exact.buffer, exact.byteOffset, exact.length);
  for (let at = 0; at < offsets.length; at++) offsets[at] = halves[2 * at]! + halves[2 * at + 1]! * 2 ** 32;
  return offsets;
}

const READ_AHEAD = 1 << 12;

/** Reads ahead while the rows that are asked for lie close together, so that they cost few calls. */
export class RowReader {
  readonly #matrix: HostCsr;
  readonly #offsets: Float64Array;
  #page: Int32Array = new Int32Array();
  #values: Float32Array | undefined;
  #start = 0;
  #lastEnd = 0;

  constructor(matrix: HostCsr) {
    this.#matrix = matrix;
    this.#offsets = offsetsOf(matrix);
  }

  columnsOf(row: number): Int32Array {
    const begin = this.#offsets[row]!;
    const end = this.#offsets[row + 1]!;
    if (begin < this.#start || end > this.#start + this.#page.length) {
      const { indices, entries } = this.#matrix;
      const ahead = Math.abs(begin - this.#lastEnd) < READ_AHEAD / 2 ? READ_AHEAD : 0;
      this.#start = begin;
      this.#values = undefined;
      this.#page = indices.read(begin, Math.min(Math.max(end - begin, ahead), entries - begin));
    }
    this.#lastEnd = end;
    return this.#page.subarray(begin - this.#start, end - this.#start);
  }

  /** Of the row that `columnsOf` last gave. */
  valuesOf(row: number): Float32Array {
    this.#values ??= this.#matrix.values!.read(this.#start, this.#page.length);
    return this.#values.subarray(this.#offsets[row]! - this.#start, this.#offsets[row + 1]! - this.#start);
  }
}

function inMemory<T extends DType>(dtype: T, chunk: Chunk<T>): HostArray<T> {
  return {
    dtype,
    length: chunk.length,
    read: (start = 0, count = chunk.length - start) => chunk.slice(start, start + count) as Chunk<T>,
    write: (start, part) => chunk.set(part as never, start),
  };
}

/** A few rows, in ascending order, as a matrix of this shape that only JavaScript can read. */
export function matrixOfRows(
  { rows, columns }: HostCsr,
  given: [row: number, columns: Int32Array][],
): HostCsr {
  const offsets = new BigInt64Array(rows + 1);
  const indices = new Int32Array(given.reduce((sum, [, own]) => sum + own.length, 0));
  let entries = 0;
  given.forEach(([row, own], at) => {
    indices.set(own, entries);
    entries += own.length;
    offsets.fill(BigInt(entries), row + 1, (given[at + 1]?.[0] ?? rows) + 1);
  });
  return { rows, columns, entries, offsets: inMemory('int64', offsets), indices: inMemory('int32', indices) };
}

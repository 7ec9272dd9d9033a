// An attribute that few rows or ids have is stored as `NAME.places`, which rise, and `NAME`, the value at each.
import { chunksOf, newChunk, type Chunk, type HostArray } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import type { ArrayFolder } from './array-folder.ts';

export type ColumnType = 'int32' | 'float64';

const missing = { int32: -1, float64: NaN };

/** The most values that a column of this length may have and still be stored by places. */
export function sparseLimit(length: number): number {
  return length < 1024 || length >= 2 ** 31 ? -1 : length / 8;
}

/** Reads as the full column would. */
class SparseColumn<T extends ColumnType> implements HostArray<T> {
  readonly dtype: T;
  readonly length: number;
  readonly #places: Int32Array;
  readonly #values: HostArray<T>;
  #full: MappedArray<T> | undefined;

  constructor(places: Int32Array, values: HostArray<T>, length: number) {
    this.dtype = values.dtype;
    this.length = length;
    this.#places = places;
    this.#values = values;
  }

  /** The addon takes only full arrays, so one is made when it is handed this one. */
  get handle(): unknown {
    if (!this.#full) {
      this.#full = MappedArray.allocate(this.dtype, this.length);
      for (const [chunk, start] of chunksOf<T>(this)) this.#full.write(start, chunk);
    }
    return this.#full.handle;
  }

  read(start = 0, count = this.length - start): Chunk<T> {
    const chunk = newChunk(this.dtype, count);
    chunk.fill(missing[this.dtype]);
    const [first, end] = [this.#countBefore(start), this.#countBefore(start + count)];
    const values = this.#values.read(first, end - first);
    for (let at = first; at < end; at++) chunk[this.#places[at]! - start] = values[at - first]!;
    return chunk;
  }

  write(): never {
    throw new Error('A dataset never changes');
  }

  #countBefore(place: number): number {
    let [low, high] = [0, this.#places.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#places[middle]! < place) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function openColumn<T extends ColumnType>(
  folder: ArrayFolder,
  file: string,
  dtype: T,
  length: number,
): HostArray<T> {
  const values = folder.open(file, dtype);
  if (!folder.has(`${file}.places`)) return values;
  const places = folder.open(`${file}.places`, 'int32').read();
  if (
    places.length !== values.length ||
    places.some((place, at) => place <= (places[at - 1] ?? -1) || place >= length)
  )
    throw new InputError(`The places of the array "${file}" are out of order.`);
  return new SparseColumn(places, values, length);
}

export function saveSparseColumn(
  folder: ArrayFolder,
  file: string,
  dtype: ColumnType,
  places: number[],
  values: number[],
): void {
  for (const [name, type, numbers] of [
    [`${file}.places`, 'int32', places],
    [file, dtype, values],
  ] as const) {
    const chunk = newChunk(type, numbers.length);
    chunk.set(numbers);
    const appender = folder.appender(name, type);
    try {
      appender.append(chunk);
    } finally {
      appender.close();
    }
  }
}

/** Stores a full column by places instead, if few have a value. */
export function packColumn(folder: ArrayFolder, file: string, dtype: ColumnType): void {
  if (folder.has(`${file}.places`)) return;
  const column = folder.open(file, dtype);
  const most = sparseLimit(column.length);
  const isGiven = dtype === 'int32' ? (code: number) => code >= 0 : (number: number) => !Number.isNaN(number);
  let given = 0;
  for (const [chunk] of chunksOf(column)) {
    for (let at = 0; at < chunk.length; at++) if (isGiven(chunk[at]!)) given++;
    if (given > most) return;
  }
  if (given > most) return;
  const [places, values]: [number[], number[]] = [[], []];
  for (const [chunk, start] of chunksOf(column)) {
    for (let at = 0; at < chunk.length; at++) {
      if (!isGiven(chunk[at]!)) continue;
      places.push(start + at);
      values.push(chunk[at]!);
    }
  }
  saveSparseColumn(folder, file, dtype, places, values);
}

import { CancelFlag } from './cancel-flag.ts';

export const chunkTypes = {
  uint8: Uint8Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float64: Float64Array,
} as const;

export type DType = keyof typeof chunkTypes;

/** A JavaScript buffer. It carries a page or a piece of a bulk array, and never the whole of a large one. */
export type Chunk<T extends DType = DType> = (typeof chunkTypes)[T]['prototype'];

/** `spare` is used in its place, if it has the length. */
export function newChunk<T extends DType>(dtype: T, length: number, spare?: Chunk<T>): Chunk<T> {
  return spare?.length === length ? spare : (new chunkTypes[dtype](length) as Chunk<T>);
}

/** A bulk array in host memory, outside the JavaScript heap. Most are mapped `.npy` files. */
export interface HostArray<T extends DType = DType> {
  readonly dtype: T;
  readonly length: number;
  /** It may fill and return `spare`, if that has the length. */
  read(start?: number, count?: number, spare?: Chunk<T>): Chunk<T>;
  write(start: number, chunk: Chunk<T>): void;
}

/** A sparse matrix or graph in host memory, with each row's columns in ascending order. */
export interface HostCsr {
  readonly rows: number;
  readonly columns: number;
  readonly entries: number;
  readonly offsets: HostArray<'int64'>;
  readonly indices: HostArray<'int32'>;
  readonly values?: HostArray<'float32'>;
}

export const CHUNK_LENGTH = 1 << 20;

/** Walks an array in pieces, yielding each with its start. */
export function* chunksOf<T extends DType>(
  array: HostArray<T>,
  cancel?: CancelFlag,
): Generator<[Chunk<T>, number]> {
  for (let start = 0; start < array.length; start += CHUNK_LENGTH) {
    cancel?.throwIfCancelled();
    yield [array.read(start, Math.min(CHUNK_LENGTH, array.length - start)), start];
  }
}

/** In ascending order, or nothing when there are more than `most`. */
export function distinctValues(values: HostArray<'float32'>, most: number): Float32Array | undefined {
  const distinct: number[] = [];
  for (const [chunk] of chunksOf(values)) {
    for (let at = 0; at < chunk.length; at++)
      if (!distinct.includes(chunk[at]!) && distinct.push(chunk[at]!) > most) return undefined;
  }
  return Float32Array.from(distinct).sort();
}

export function rowLengths({ offsets, rows }: HostCsr, start = 0, count = rows): Int32Array {
  const bounds = offsets.read(start, count + 1);
  // The low halves are enough for the differences, and far quicker than bigints.
  const low = new Int32Array(bounds.buffer, bounds.byteOffset, 2 * bounds.length);
  const lengths = new Int32Array(count);
  for (let at = 0; at < count; at++) lengths[at] = low[2 * at + 2]! - low[2 * at]!;
  return lengths;
}

export const chunkTypes = {
  uint8: Uint8Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float64: Float64Array,
} as const;

interface Chunks {
  uint8: Uint8Array;
  int32: Int32Array;
  uint32: Uint32Array;
  float32: Float32Array;
  int64: BigInt64Array;
  uint64: BigUint64Array;
  float64: Float64Array;
}

export type DType = keyof Chunks;

/** A JavaScript buffer. It carries a page or a piece of a bulk array, and never the whole of a large one. */
export type Chunk<T extends DType = DType> = Chunks[T];

export function newChunk<T extends DType>(dtype: T, length: number): Chunk<T> {
  return new chunkTypes[dtype](length) as Chunk<T>;
}

/** A bulk array in host memory, outside the JavaScript heap. Most are mapped `.npy` files. */
export interface HostArray<T extends DType = DType> {
  readonly dtype: T;
  readonly length: number;
  read(start?: number, count?: number): Chunk<T>;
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
  length = CHUNK_LENGTH,
): Generator<[Chunk<T>, number]> {
  for (let start = 0; start < array.length; start += length) {
    yield [array.read(start, Math.min(length, array.length - start)), start];
  }
}

export function rowLengths({ offsets, rows }: HostCsr, start = 0, count = rows): Int32Array {
  const bounds = offsets.read(start, count + 1);
  // The low halves are enough for the differences, and far quicker than bigints.
  const low = new Int32Array(bounds.buffer, bounds.byteOffset, 2 * bounds.length);
  const lengths = new Int32Array(count);
  for (let at = 0; at < count; at++) lengths[at] = low[2 * at + 2]! - low[2 * at]!;
  return lengths;
}

// Columns as streams of pieces, from which a new dataset is written in bounded memory.
import { chunksOf, type HostArray, type DType, type Chunk } from '../../common/arrays.ts';
import { CancelFlag } from '../../common/cancel-flag.ts';
import type { StringTable } from '../../common/dataset.ts';
import { textPages } from '../../common/datasets/text-pages.ts';

/** 1 for each value to keep. Without any, all are kept. */
export type Marks = Uint8Array | HostArray<'uint8'> | undefined;
export type Stored = 'int32' | 'float32' | 'float64';

export function* mapped<From, To>(source: Iterable<From>, change: (value: From) => To): Generator<To> {
  for (const value of source) yield change(value);
}

export function* keepMarked<T extends DType>(
  array: HostArray<T>,
  marks?: Marks,
  cancel?: CancelFlag,
): Generator<Chunk<T>> {
  for (const [chunk, start] of chunksOf(array, cancel)) {
    const keep = marks instanceof Uint8Array ? marks.subarray(start) : marks?.read(start, chunk.length);
    let length = keep ? 0 : chunk.length;
    for (let at = 0; keep && at < chunk.length; at++) {
      chunk[length] = chunk[at]!;
      length += keep[at]!;
    }
    yield chunk.subarray(0, length) as Chunk<T>;
  }
}

export function pagesOf(texts: StringTable, marks?: Uint8Array): Generator<string[]> {
  return mapped(textPages(texts), ([page, start]) =>
    marks ? page.filter((_, at) => marks[start + at]) : page,
  );
}

/** Writes the whole of one file. */
export function fill<Piece>(
  appender: { append(piece: Piece): void; close(): void },
  pieces: Iterable<Piece>,
  cancel: CancelFlag,
): void {
  try {
    for (const piece of pieces) {
      cancel.throwIfCancelled();
      appender.append(piece);
    }
  } finally {
    appender.close();
  }
}

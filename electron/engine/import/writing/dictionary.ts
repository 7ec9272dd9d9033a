import type { DType } from '../../../common/arrays.ts';
import type { DeviceArray, Resource } from '../../../common/backend/handles.ts';
import { callAddon, nativeReleaser } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';

/** Some cells of a text: `picks` says which, and `spans` holds the start and end of each. */
export interface Cells {
  bytes: Buffer;
  spans: Int32Array;
  picks: Int32Array;
}

export function cellsOf(texts: readonly string[]): Cells {
  const joined = texts.join('');
  const isAscii = Buffer.byteLength(joined) === joined.length;
  const bytes = Buffer.allocUnsafe(isAscii ? joined.length : 3 * joined.length);
  if (isAscii) bytes.write(joined, 'latin1');
  const spans = new Int32Array(2 * texts.length);
  const picks = new Int32Array(texts.length);
  for (let at = 0, end = 0; at < texts.length; at++) {
    picks[at] = at;
    spans[2 * at] = end;
    spans[2 * at + 1] = end += isAscii ? texts[at]!.length : bytes.write(texts[at]!, end);
  }
  return { bytes, spans, picks };
}

export function cellText({ bytes, spans }: Omit<Cells, 'picks'>, cell: number): string {
  return bytes.toString('utf8', spans[2 * cell], spans[2 * cell + 1]);
}

/** Numbers texts in the order in which they first appear, outside the JavaScript heap. */
export class Dictionary {
  readonly native = callAddon<Resource>('newDictionary', undefined);
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** An empty cell gets −1. */
  encode(cells: Cells): Int32Array {
    return this.#codes(cells, true);
  }

  /** An unknown text gets −1. */
  find(cells: Cells): Int32Array {
    return this.#codes(cells, false);
  }

  /** Call this once the addon has added texts by itself. */
  recount(): void {
    this.encode(cellsOf([]));
  }

  /** Writes the files that StoredStrings reads. */
  save(folder: ArrayFolder, name: string): void {
    this.#withArrays((arrays) => {
      for (const [part, array] of Object.entries(arrays)) folder.save<DType>(`${name}.${part}`, array);
    });
  }

  /** The texts that have these codes. */
  cells(codes: Int32Array): Cells {
    return this.#withArrays(({ bytes, offsets }) => {
      const starts = offsets.read();
      const spans = new Int32Array(2 * this.#size).map((_, at) => Number(starts[(at + 1) >> 1]));
      return { bytes: Buffer.from(bytes.read().buffer), spans, picks: codes };
    });
  }

  release(): void {
    nativeReleaser.release(this.native);
  }

  #withArrays<T>(body: (arrays: { bytes: MappedArray<'uint8'>; offsets: MappedArray<'int64'> }) => T): T {
    const native = callAddon<{ bytes: DeviceArray<'uint8'>; offsets: DeviceArray<'int64'> }>(
      'dictionaryArrays',
      undefined,
      {
        dictionary: this.native,
      },
    );
    try {
      return body({ bytes: new MappedArray(native.bytes), offsets: new MappedArray(native.offsets) });
    } finally {
      for (const array of Object.values(native)) nativeReleaser.release(array);
    }
  }

  #codes(cells: Cells, add: boolean): Int32Array {
    const codes = new Int32Array(cells.picks.length);
    this.#size = callAddon<number>('encodeCells', undefined, {
      ...cells,
      dictionary: this.native,
      add,
      codes,
    });
    return codes;
  }
}

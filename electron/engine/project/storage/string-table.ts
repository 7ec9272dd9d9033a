import type { HostArray } from '../../../common/arrays.ts';
import type { StringTable } from '../../../common/dataset.ts';
import { TEXT_PAGE, textPages } from '../../../common/datasets/text-pages.ts';
import type { ArrayAppender } from './array-appender.ts';
import type { ArrayFolder } from './array-folder.ts';

/** An index costs more than this many scans, and most questions look up only an id or two. */
const SCANS_BEFORE_INDEX = 16;

/** Texts as two arrays: `NAME.bytes`, all of them in UTF-8, and `NAME.offsets`, where each one begins. */
export class StoredStrings implements StringTable {
  readonly length: number;
  readonly #offsets: HostArray<'int64'>;
  readonly #bytes: HostArray<'uint8'>;
  #codes: Map<string, number>[] | undefined;
  #lookups = 0;

  constructor(folder: ArrayFolder, name: string) {
    this.#offsets = folder.open(`${name}.offsets`, 'int64');
    this.#bytes = folder.open(`${name}.bytes`, 'uint8');
    this.length = this.#offsets.length - 1;
  }

  get stored(): StringTable['stored'] {
    return { offsets: this.#offsets, bytes: this.#bytes };
  }

  get(code: number): string {
    return this.slice(code, 1)[0]!;
  }

  slice(start = 0, count = this.length - start): string[] {
    const offsets = Array.from(this.#offsets.read(start, count + 1), Number);
    const first = offsets[0]!;
    const bytes = Buffer.from(this.#bytes.read(first, offsets[count]! - first).buffer);
    return offsets.slice(1).map((end, at) => bytes.toString('utf8', offsets[at]! - first, end - first));
  }

  codeOf(text: string): number {
    if (this.#lookups++ < SCANS_BEFORE_INDEX) return this.#scan(text);
    for (const codes of (this.#codes ??= this.#index())) {
      const code = codes.get(text);
      if (code !== undefined) return code;
    }
    return -1;
  }

  #scan(text: string): number {
    const wanted = Buffer.from(text);
    for (let start = 0; start < this.length; start += TEXT_PAGE) {
      const count = Math.min(TEXT_PAGE, this.length - start);
      const offsets = this.#offsets.read(start, count + 1);
      const bytes = this.#bytes.read(Number(offsets[0]), Number(offsets[count]! - offsets[0]!));
      // The low halves of the offsets are enough for their differences, and far quicker than bigints.
      const low = new Uint32Array(offsets.buffer, offsets.byteOffset, 2 * offsets.length);
      for (let at = 0, from = 0, length; at < count; at++, from += length) {
        length = (low[2 * at + 2]! - low[2 * at]!) >>> 0;
        if (length !== wanted.length) continue;
        let same = 0;
        while (same < length && bytes[from + same] === wanted[same]) same++;
        if (same === length && this.get(start + at) === text) return start + at;
      }
    }
    return -1;
  }

  // Several maps, because one holds 2^24 keys at most.
  #index(): Map<string, number>[] {
    const maps: Map<string, number>[] = [];
    for (const [page, start] of textPages(this)) {
      if (start % 2 ** 23 === 0) maps.push(new Map());
      const codes = maps.at(-1)!;
      page.forEach((text, at) => codes.set(text, start + at));
    }
    return maps;
  }
}

export class StringAppender {
  readonly #offsets: ArrayAppender<'int64'>;
  readonly #bytes: ArrayAppender<'uint8'>;

  constructor(folder: ArrayFolder, name: string) {
    this.#offsets = folder.appender(`${name}.offsets`, 'int64');
    this.#bytes = folder.appender(`${name}.bytes`, 'uint8');
    this.#offsets.append(BigInt64Array.of(0n));
  }

  append(texts: readonly string[]): void {
    let end = this.#bytes.length;
    this.#offsets.append(BigInt64Array.from(texts, (text) => BigInt((end += Buffer.byteLength(text)))));
    this.#bytes.append(Buffer.concat(texts.map((text) => Buffer.from(text))));
  }

  close(): void {
    this.#offsets.close();
    this.#bytes.close();
  }
}

export function writeStrings(
  folder: ArrayFolder,
  name: string,
  count: number,
  textOf: (code: number) => string,
): void {
  const appender = new StringAppender(folder, name);
  try {
    for (let start = 0; start < count; start += TEXT_PAGE) {
      appender.append(
        Array.from({ length: Math.min(TEXT_PAGE, count - start) }, (_, at) => textOf(start + at)),
      );
    }
  } finally {
    appender.close();
  }
}

import type { AttributeRecord } from '../../../common/dataset.ts';
import type { ArrayFolder } from '../../storage/array-folder.ts';
import { StoredStrings } from '../../storage/string-table.ts';
import { looksMissing, plainNumber } from '../values/numbers.ts';
import { Dictionary, type Cells } from './dictionary.ts';

const PAGE = 1 << 14;

/** The numbers that the texts spell, unless one of them is no number or would lose digits, as 007 would. */
function asNumbers(texts: StoredStrings): Float64Array | undefined {
  const numbers = new Float64Array(texts.length);
  for (let start = 0; start < texts.length; start += PAGE) {
    for (const [at, text] of texts.slice(start, Math.min(PAGE, texts.length - start)).entries()) {
      const number = (numbers[start + at] = plainNumber(text));
      if (Number.isFinite(number) ? /^[-+]?(0\d|\d{16,}$)/.test(text) : !looksMissing(text)) return undefined;
    }
  }
  return numbers.some(Number.isFinite) ? numbers : undefined;
}

/** One attribute, whose values come in any order. Whether it is a number is known only when all have come. */
export class AttributeWriter {
  readonly owner: AttributeRecord['owner'];
  readonly name: string;
  /** Set for names and labels, which stay text even if they are all digits. */
  isText = false;
  readonly #texts = new Dictionary();
  readonly #pages: (Int32Array | undefined)[] = [];

  #given = 0;

  constructor(owner: AttributeRecord['owner'], name: string) {
    this.owner = owner;
    this.name = name;
  }

  /** Whether its values seldom recur, as is true of names and not of classes. */
  get isVaried(): boolean {
    return this.#texts.size > 0.8 * this.#given;
  }

  /** `place` gives the row or the code that each cell belongs to. */
  set(cells: Cells, place: (at: number) => number): void {
    this.#texts.encode(cells).forEach((code, at) => {
      if (code < 0) return;
      const index = place(at);
      this.#given++;
      (this.#pages[Math.floor(index / PAGE)] ??= new Int32Array(PAGE).fill(-1))[index % PAGE] = code;
    });
  }

  save(folder: ArrayFolder, file: string, length: number): AttributeRecord {
    this.#texts.save(folder, file);
    const numbers = this.isText ? undefined : asNumbers(new StoredStrings(folder, file));
    if (numbers) for (const part of ['bytes', 'offsets']) folder.remove(`${file}.${part}`);
    const appender = folder.appender(file, numbers ? 'float64' : 'int32');
    try {
      for (let start = 0; start < length; start += PAGE) {
        const codes = (this.#pages[start / PAGE] ?? new Int32Array(PAGE).fill(-1)).subarray(
          0,
          length - start,
        );
        appender.append(numbers ? new Float64Array(codes).map((code) => numbers[code] ?? NaN) : codes);
      }
    } finally {
      appender.close();
    }
    return { owner: this.owner, name: this.name, type: numbers ? 'number' : 'text' };
  }

  release(): void {
    this.#texts.release();
  }
}

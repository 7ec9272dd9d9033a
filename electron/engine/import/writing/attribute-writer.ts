import type { AttributeRecord } from '../../../common/dataset.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { saveSparseColumn, sparseLimit } from '../../project/storage/sparse-column.ts';
import { StoredStrings } from '../../project/storage/string-table.ts';
import { looksMissing, plainNumber } from '../values/numbers.ts';
import { Dictionary, type Cells } from './dictionary.ts';

const PAGE = 1 << 14;
/** A page with no more values than this is kept as a map from their places. */
const FEW = 256;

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

function numbersAt(codes: Int32Array, numbers: Float64Array): Float64Array {
  const values = new Float64Array(codes.length);
  for (let at = 0; at < codes.length; at++) values[at] = codes[at]! < 0 ? NaN : numbers[codes[at]!]!;
  return values;
}

/** One attribute, whose values come in any order. Whether it is a number is known only when all have come. */
export class AttributeWriter {
  readonly owner: AttributeRecord['owner'];
  readonly name: string;
  /** Set for names and labels, which stay text even if they are all digits. */
  isText = false;
  readonly texts = new Dictionary();
  readonly #pages: (Int32Array | Map<number, number> | undefined)[] = [];
  #given = 0;
  #holders: Int32Array | undefined;

  constructor(owner: AttributeRecord['owner'], name: string) {
    this.owner = owner;
    this.name = name;
  }

  /** Whether its values seldom recur, as is true of names and not of classes. */
  get isVaried(): boolean {
    return this.texts.size > 0.8 * this.#given;
  }

  /** `place` gives the row or the code that each cell belongs to. */
  set(cells: Cells, place: (at: number) => number): void {
    this.texts.encode(cells).forEach((code, at) => code < 0 || this.#put(place(at), code));
  }

  /** For the places from `first`, whose cells are among the texts already. */
  setCodes(codes: Int32Array, first: number): void {
    for (let done = 0, part: Int32Array; done < codes.length; done += part.length) {
      const place = first + done;
      part = codes.subarray(done, done + PAGE - (place % PAGE));
      if (part.includes(-1)) {
        part.forEach((code, at) => code < 0 || this.#put(place + at, code));
        continue;
      }
      const number = Math.floor(place / PAGE);
      (this.#pages[number] = this.#fullPage(number)).set(part, place % PAGE);
      this.#given += part.length;
      this.#holders = undefined;
    }
  }

  /** For each cell, the place that has it as its value: −1 if none has, or several. */
  holdersOf(cells: Cells): Int32Array {
    if (!this.#holders) {
      const holders = (this.#holders = new Int32Array(this.texts.size).fill(-1));
      for (const [place, code] of this.#entries()) holders[code] = holders[code] === -1 ? place : -2;
    }
    return this.texts.find(cells).map((code) => Math.max(-1, this.#holders![code] ?? -1));
  }

  /** Its values numbered by their places, if each of the first `length` places has one of its own. */
  asIds(length: number): Dictionary | undefined {
    const codes = new Int32Array(length).fill(-1);
    for (const [place, code] of this.#entries()) codes[place] = code;
    if (this.texts.size < length || codes.includes(-1)) return undefined;
    const ids = new Dictionary();
    ids.encode(this.texts.cells(codes));
    if (ids.size === length) return ids;
    ids.release();
    return undefined;
  }

  save(folder: ArrayFolder, file: string, length: number): AttributeRecord {
    this.texts.save(folder, file);
    const numbers = this.isText ? undefined : asNumbers(new StoredStrings(folder, file));
    if (numbers) for (const part of ['bytes', 'offsets']) folder.remove(`${file}.${part}`);
    const dtype = numbers ? 'float64' : 'int32';
    if (this.#given <= sparseLimit(length)) {
      const entries = [...this.#entries()];
      const values = entries.map(([, code]) => (numbers ? numbers[code]! : code));
      saveSparseColumn(
        folder,
        file,
        dtype,
        entries.map(([place]) => place),
        values,
      );
    } else {
      const appender = folder.appender(file, dtype);
      try {
        for (let start = 0; start < length; start += PAGE) {
          const codes = this.#fullPage(start / PAGE).subarray(0, length - start);
          appender.append(numbers ? numbersAt(codes, numbers) : codes);
        }
      } finally {
        appender.close();
      }
    }
    return { owner: this.owner, name: this.name, type: numbers ? 'number' : 'text' };
  }

  release(): void {
    this.texts.release();
  }

  #put(place: number, code: number): void {
    this.#given++;
    this.#holders = undefined;
    const number = Math.floor(place / PAGE);
    const page = (this.#pages[number] ??= new Map());
    if (page instanceof Int32Array) page[place % PAGE] = code;
    else if (page.set(place % PAGE, code).size > FEW) this.#pages[number] = this.#fullPage(number);
  }

  #fullPage(number: number): Int32Array {
    const page = this.#pages[number];
    if (page instanceof Int32Array) return page;
    const codes = new Int32Array(PAGE).fill(-1);
    for (const [at, code] of page ?? []) codes[at] = code;
    return codes;
  }

  /** The places that have a value, in order, each with its code. */
  *#entries(): Generator<[number, number]> {
    for (const [number, page = []] of this.#pages.entries()) {
      const entries = page instanceof Int32Array ? page.entries() : [...page].sort(([a], [b]) => a - b);
      for (const [at, code] of entries) if (code >= 0) yield [number * PAGE + at, code];
    }
  }
}

import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { StringTable } from '../../../common/dataset.ts';
import { textPages } from '../../../common/datasets/text-pages.ts';
import { orderByText } from './order.ts';

export const PART = 1;
export const WHOLE = 2;

/** Texts in lower case, joined a page at a time, so that a search is a few long scans and not millions of short ones. */
export class TextIndex {
  readonly #length: number;
  readonly #pages: { joined: string; starts: Int32Array; first: number }[] = [];

  constructor(texts: StringTable, cancel: CancelFlag) {
    this.#length = texts.length;
    for (const [page, first] of textPages(texts, cancel)) {
      const lower = page.map((text) => text.toLowerCase());
      const starts = new Int32Array(lower.length + 1);
      lower.forEach((text, at) => (starts[at + 1] = starts[at]! + text.length + 1));
      this.#pages.push({ joined: lower.join('\0'), starts, first });
    }
  }

  /** For each text, WHOLE if it is the one wanted, PART if it contains it, and otherwise 0. */
  find(text: string): Uint8Array {
    const wanted = text.toLowerCase();
    const marks = new Uint8Array(this.#length);
    if (wanted === '') return marks.fill(PART);
    for (const { joined, starts, first } of this.#pages) {
      for (let at = 0, found; (found = joined.indexOf(wanted, starts[at])) >= 0; at++) {
        while (starts[at + 1]! <= found) at++;
        const end = starts[at + 1]! - 1;
        if (found + wanted.length <= end)
          marks[first + at] = end - starts[at]! === wanted.length ? WHOLE : PART;
      }
    }
    return marks;
  }
}

/** Ignores case and accents, and puts "v9" before "v10". */
function naturalKey(text: string): string {
  const plain = /^[ -~]*$/.test(text) ? text : text.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return plain.toLowerCase().replace(/\d+/g, (digits) => `0${String.fromCharCode(digits.length)}${digits}`);
}

function asNumbers(texts: StringTable, cancel: CancelFlag): Float64Array | undefined {
  const numbers = new Float64Array(texts.length);
  for (const [page, start] of textPages(texts, cancel)) {
    if (!page.every((text) => /^-?\d{1,15}(\.\d+)?$/.test(text))) return undefined;
    numbers.set(page.map(Number), start);
  }
  return numbers;
}

/** A number for each text, which sorts as the text should. */
export function sortKeysOf(texts: StringTable, cancel: CancelFlag): Float64Array {
  const numbers = asNumbers(texts, cancel);
  if (numbers) return numbers;
  const keys: string[] = [];
  for (const [page] of textPages(texts, cancel)) for (const text of page) keys.push(naturalKey(text));
  const order = orderByText(keys);
  const ranks = new Float64Array(texts.length);
  order.forEach((code, rank) => (ranks[code] = rank));
  return ranks;
}

import type { CancelFlag } from '../cancel-flag.ts';
import type { StringTable } from '../dataset.ts';
import { textPages } from '../datasets/text-pages.ts';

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

/** A bar always separates values. A comma or a semicolon may be prose, so it must leave fewer distinct values. */
export function splitValues(texts: string[]): string[][] {
  for (const separator of ['|', ';', ',']) {
    if (!texts.some((text) => text.includes(separator))) continue;
    const parts = texts.map((text) => [...new Set(text.split(separator).map((part) => part.trim()))]);
    if (separator === '|' || new Set(parts.flat()).size < texts.length)
      return parts.map((values) => values.filter(Boolean));
  }
  return texts.map((text) => [text]);
}

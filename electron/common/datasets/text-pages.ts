import type { CancelFlag } from '../cancel-flag.ts';
import type { StringTable } from '../dataset.ts';

export const TEXT_PAGE = 1 << 16;

/** Walks a table of texts in pieces, yielding each with its start, as `chunksOf` does an array. */
export function* textPages(texts: StringTable, cancel?: CancelFlag): Generator<[string[], number]> {
  for (let start = 0; start < texts.length; start += TEXT_PAGE) {
    cancel?.throwIfCancelled();
    yield [texts.slice(start, Math.min(TEXT_PAGE, texts.length - start)), start];
  }
}

/** A page at a time, so that no one buffer holds them all. */
export function allTexts(texts: StringTable): string[] {
  const all: string[] = [];
  for (const [page] of textPages(texts)) for (const text of page) all.push(text);
  return all;
}

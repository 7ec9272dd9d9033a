import { orderByText } from '../../analyses/graph/vertices/order.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { exactCount, type Cells, type OpenColumn } from '../../common/conditions/columns.ts';
import type { StringTable } from '../../common/dataset.ts';
import { textPages } from '../../common/datasets/text-pages.ts';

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
function keysOfTexts(texts: StringTable, cancel: CancelFlag): Float64Array {
  const numbers = asNumbers(texts, cancel);
  if (numbers) return numbers;
  const keys: string[] = [];
  for (const [page] of textPages(texts, cancel)) for (const text of page) keys.push(naturalKey(text));
  const order = orderByText(keys);
  const ranks = new Float64Array(texts.length);
  order.forEach((code, rank) => (ranks[code] = rank));
  return ranks;
}

/** Gives the counts that were rounded new keys, which are in their true order and equal only where they are. */
function setRoundedApart(column: OpenColumn, keys: Cells): void {
  const large: { code: number; count: bigint }[] = [];
  for (let code = 0; code < keys.length; code++) {
    const count = exactCount(column, keys[code]!, code);
    if (count !== undefined) large.push({ code, count });
  }
  large.sort((a, b) => Number(a.count - b.count));
  let key = 2 ** 53;
  large.forEach(({ code, count }, at) => (keys[code] = count === large[at - 1]?.count ? key : (key += 2)));
}

/** A number for each cell, which sorts as the cell should. NaN for a missing one. */
export function sortKeysOf(column: OpenColumn, length: number, cancel: CancelFlag): Cells {
  const cells = column.read(0, length);
  if (column.exact) setRoundedApart(column, cells);
  if (!column.texts) return cells;
  const [ofTexts, keys] = [keysOfTexts(column.texts, cancel), new Float64Array(length)];
  for (let at = 0; at < length; at++) keys[at] = cells[at]! < 0 ? NaN : ofTexts[cells[at]!]!;
  return keys;
}

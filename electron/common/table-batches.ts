// A table's batches come as rows or as columns, and each writer takes the form that suits it.
import type { StringTable } from './dataset.ts';
import type { Batch, Cell, CodedTexts, ColumnBatch, ColumnCells, Row } from './table.ts';

/** Enough to keep every core busy, and few enough to look for a cancel often. */
export const BATCH_CELLS = 1 << 19;
const PAGE_BITS = 12;

const decodedPages = new WeakMap<StringTable, string[][]>();

function textAt({ codes, texts, otherwise }: CodedTexts, row: number): string | null {
  const code = codes[row]!;
  if (code < 0) return otherwise ? textAt(otherwise, row) : null;
  const pages = decodedPages.get(texts) ?? decodedPages.set(texts, []).get(texts)!;
  const first = (code >> PAGE_BITS) << PAGE_BITS;
  const page = (pages[code >> PAGE_BITS] ??= texts.slice(
    first,
    Math.min(1 << PAGE_BITS, texts.length - first),
  ));
  return page[code - first]!;
}

export function plainCells(cells: ColumnCells): ArrayLike<Cell> {
  if ('codes' in cells) {
    const texts: Cell[] = [];
    for (let row = 0; row < cells.codes.length; row++) texts.push(textAt(cells, row));
    return texts;
  }
  return cells instanceof Uint8Array ? Array.from(cells, Boolean) : cells;
}

export function asRows(batch: Batch): readonly Row[] {
  if (!('columns' in batch)) return batch;
  const columns = batch.columns.map(plainCells);
  return Array.from({ length: batch.length }, (_, row) => columns.map((cells) => cells[row]!));
}

export function asColumns(batch: Batch, width: number): ColumnBatch {
  if ('columns' in batch) return batch;
  const columns = Array.from({ length: width }, (_, column) => batch.map((row) => row[column] ?? null));
  return { length: batch.length, columns };
}

function part(cells: ColumnCells, start: number, end: number): ColumnCells {
  if (!('codes' in cells)) return 'subarray' in cells ? cells.subarray(start, end) : cells.slice(start, end);
  const otherwise = cells.otherwise && (part(cells.otherwise, start, end) as CodedTexts);
  return { texts: cells.texts, codes: cells.codes.subarray(start, end), otherwise };
}

/** The batch in pieces, each of at most as many rows as `rows` then says. */
export function* piecesOf({ length, columns }: ColumnBatch, rows: () => number): Generator<ColumnBatch> {
  for (let start = 0, end: number; start < length; start = end) {
    end = Math.min(length, start + rows());
    yield { length: end - start, columns: columns.map((cells) => part(cells, start, end)) };
  }
}

/** For a writer that makes an object of each row, and so should hold few at once. */
export async function* rowBatches(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
): AsyncGenerator<readonly Row[]> {
  for await (const batch of batches) {
    if (!('columns' in batch)) yield batch;
    else
      for (const piece of piecesOf(batch, () => Math.ceil(2 ** 16 / batch.columns.length)))
        yield asRows(piece);
  }
}

export function pickCodes(table: Int32Array, places: Int32Array): Int32Array {
  const codes = new Int32Array(places.length);
  for (let at = 0; at < codes.length; at++) codes[at] = table[places[at]!]!;
  return codes;
}

import { cellsOf, cellText } from '../writing/dictionary.ts';
import { filledWidth, type Batch, type TextRow } from './table.ts';

/** native/core/text/split_rows.h sets all but the last two. */
export const rowFlags = {
  blank: 1,
  marked: 2,
  short: 4,
  long: 8,
  openQuote: 16,
  manyLines: 32,
  malformed: 64,
  /** Only the id of a list or of a row of a matrix, which is a vertex even if it has no edges. */
  lone: 128,
} as const;

export const BATCH_CELLS = 1 << 18;

export function textRow(batch: Batch, row: number): TextRow {
  const first = batch.firstCells[row]!;
  return {
    cells: Array.from({ length: batch.firstCells[row + 1]! - first }, (_, at) => cellText(batch, first + at)),
    line: batch.firstLine + batch.lines[row]!,
    marked: (batch.flags[row]! & rowFlags.marked) !== 0,
  };
}

export type ParsedRow = TextRow & { malformed?: boolean };

function flagsOf(row: ParsedRow): number {
  return row.malformed ? rowFlags.malformed : filledWidth(row) === 0 ? rowFlags.blank : 0;
}

/** Overwrites some rows of a batch whose rows are one line each, and all of one width. */
export function withRows(batch: Batch, rows: ParsedRow[]): Batch {
  if (rows.length === 0) return batch;
  const { bytes, spans } = cellsOf(rows.flatMap(({ cells }) => cells));
  let next = 0;
  for (const row of rows) {
    const at = row.line - batch.firstLine;
    const own = batch.spans.subarray(2 * batch.firstCells[at]!, 2 * batch.firstCells[at + 1]!).fill(0);
    for (let end = 0; end < 2 * row.cells.length; end++) own[end] = batch.bytes.length + spans[next++]!;
    batch.flags[at] = flagsOf(row);
  }
  return { ...batch, bytes: Buffer.concat([batch.bytes, bytes.subarray(0, spans.at(-1) ?? 0)]) };
}

/** For formats whose parser gives strings. */
export async function* batchesOf(groups: AsyncIterable<ParsedRow[]>, width: number): AsyncGenerator<Batch> {
  for await (const group of groups) {
    const most = Math.ceil(BATCH_CELLS / (width || group[0]?.cells.length || 1));
    for (let start = 0; start < group.length; start += most) {
      const rows = group.slice(start, start + most);
      const texts: string[] = [];
      const flags = new Uint8Array(rows.length);
      const firstCells = new Int32Array(rows.length + 1);
      rows.forEach((row, at) => {
        const filled = filledWidth(row);
        flags[at] = flagsOf(row);
        for (let column = 0; column < (width || filled || 1); column++) texts.push(row.cells[column] ?? '');
        firstCells[at + 1] = texts.length;
      });
      const firstLine = rows[0]!.line;
      yield {
        ...cellsOf(texts),
        rows: rows.length,
        firstCells,
        flags,
        firstLine,
        lines: new Int32Array(rows.map(({ line }) => line - firstLine)),
      };
    }
  }
}

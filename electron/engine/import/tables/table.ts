import type { Resource } from '../../../common/backend/handles.ts';
import { InputError } from '../../../common/errors.ts';
import { limits } from '../limits.ts';
import type { Source } from '../source/source.ts';
import { looksMissing, looksNumeric } from '../values/numbers.ts';
import { looksLikeDate } from '../values/times.ts';

export const SAMPLE_ROWS = 1000;

export interface TextRow {
  cells: string[];
  line: number;
  /** Begins with a comment's mark, outside quotes. */
  marked?: boolean;
}

/** Rows whose cells are spans of one UTF-8 text, so that none needs a JavaScript string. */
export interface Batch {
  rows: number;
  bytes: Buffer;
  spans: Int32Array;
  /** Each row's first cell, and one more entry for the end. */
  firstCells: Int32Array;
  flags: Uint8Array;
  /** A row's line is `firstLine + lines[row]`. */
  firstLine: number;
  lines: Int32Array;
}

export interface Dialect {
  /** Any text, or "tab", or "space" for runs of spaces and tabs. */
  separator: string;
  quotes: boolean;
}

export interface DelimitedText extends Dialect {
  source: Source;
}

export interface TypedChunks {
  /** Each time it is given, a scan of the addon's holds the next chunks: at most as many as `room` then says. */
  scans(threads: number, room: () => number): Iterable<{ scan: Resource; chunks: number }>;
}

export interface Table {
  /** The first rows, titles and all, to guess from. */
  sample: TextRow[];
  /** Set where the sample was cut short of `SAMPLE_ROWS`, because its lines are long. */
  isPartial?: boolean;
  /** Column names that the format gives apart from the rows. */
  names?: string[];
  /** As the `separator` option spells it. */
  separator?: string;
  /** What the batches are made of, where the addon can read that by itself. */
  contents?: DelimitedText | TypedChunks;
  sheets?: { all: string[]; chosen: string };
  /** All the rows from the start, each with at least `width` cells; with 0, each as it is. A batch is valid until the next. */
  batches(width: number): AsyncIterable<Batch>;
}

/** The cells up to the last that is not empty. */
export function filledWidth({ cells }: TextRow): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

/** The commonest width. A tie goes to the first row that has a number, since a title seldom does. */
export function usualWidth(
  rows: TextRow[],
  widthOf: (row: TextRow) => number,
): { width: number; rows: number } {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(widthOf(row), (counts.get(widthOf(row)) ?? 0) + 1);
  const most = Math.max(0, ...counts.values());
  const usual = rows.filter((row) => counts.get(widthOf(row)) === most);
  const first = usual.find((row) => row.cells.some((cell) => /^\d/.test(cell))) ?? usual.at(-1);
  return { width: first ? widthOf(first) : 0, rows: most };
}

export function isMeasure(cell: string): boolean {
  return /\d/.test(cell) && (looksNumeric(cell) || looksLikeDate(cell));
}

/** Whether most of the cells that hold anything pass the test. */
export function mostly(cells: string[], test: (cell: string) => boolean, share = 0.5): boolean {
  const present = cells.slice(0, 200).filter((cell) => !looksMissing(cell));
  return present.length > 0 && present.filter(test).length >= share * present.length;
}

export function columnOf(rows: TextRow[], column: number): string[] {
  return rows.map(({ cells }) => cells[column] ?? '');
}

/** Whether the cells go 0, 1, 2… or 1, 2, 3… */
export function countsRows(cells: string[]): boolean {
  const first = Number(cells[0] !== '0');
  return cells.every((cell, at) => cell === String(first + at));
}

export function checkColumnCount(file: string, columns: number): void {
  if (columns > limits.columns)
    throw new InputError(`${file} has more than ${limits.columns} columns, which is the limit.`);
}

export async function sampleOf(groups: AsyncIterable<TextRow[]>): Promise<TextRow[]> {
  const sample: TextRow[] = [];
  for await (const rows of groups) {
    sample.push(...rows.slice(0, SAMPLE_ROWS - sample.length));
    if (sample.length === SAMPLE_ROWS) break;
  }
  return sample;
}

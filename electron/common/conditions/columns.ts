// The columns that conditions test and tables show, and how a name finds one.
import type { StringTable } from '../dataset.ts';
import { asTyped } from '../datasets/float32.ts';
import { formatTime } from '../datasets/profile.ts';
import { InputError } from '../errors.ts';
import { formatCount, formatScore } from '../format.ts';

const MOST_LISTED = 40;

export interface ColumnInfo {
  /** Names the column in requests. It stays the same while its dataset and its run exist. */
  key: string;
  title: string;
  /** The title, with the run's name if there is one. */
  fullTitle: string;
  /** What the file called it, if that is not its title. */
  heading?: string | undefined;
  type: 'text' | 'integer' | 'number';
  /** Its values name groups, and are not amounts: colour them apart, and never size by them. */
  categorical: boolean;
  /** Hidden in a table until it is asked for. */
  minor?: boolean;
  /** The run that computed it. Such numbers are scores, and all others are as the user gave them. */
  runId?: string;
  /** Its numbers are seconds since 1970. */
  isMoment?: boolean;
  /** It belongs to this end of a row, and is called `item.year` or the like. */
  end?: string;
  /** It describes these, and each cell is a set of values: "Drama|Crime" has two, and a missing cell has none. */
  setsOf?: 'user' | 'item';
}

export type Cells = Int32Array | Float32Array | Float64Array;

export interface OpenColumn extends ColumnInfo {
  /** A missing number is NaN. A text column gives codes of `texts`, and −1 for none. */
  read(start: number, count: number): Cells;
  texts?: StringTable;
  /** For a column of counts, which `read` rounds past 2^53. */
  exact?(row: number): bigint;
}

/** Null where the row has none. A count past 2^53 is in decimal. */
export type CellValue = string | number | null;

/** A run's name is added only where two columns would otherwise be called the same. */
export function distinctTitles(columns: readonly ColumnInfo[]): string[] {
  const uses = new Map<string, number>();
  for (const { title } of columns) uses.set(title, (uses.get(title) ?? 0) + 1);
  return columns.map(({ title, fullTitle }) => (uses.get(title) === 1 ? title : fullTitle));
}

/** By its title in any case, or else by its key, which `#` may mark, or its heading. A title that several share means the last. */
export function findColumn(columns: readonly ColumnInfo[], name: string): ColumnInfo | undefined {
  const lower = name.toLowerCase();
  return (
    columns.findLast(({ fullTitle }) => fullTitle === name) ??
    columns.findLast(({ title, fullTitle }) =>
      [title, fullTitle].some((one) => one.toLowerCase() === lower),
    ) ??
    columns.find(({ key }) => key === lower || `#${key}` === name) ??
    columns.find(({ heading }) => heading?.toLowerCase() === lower)
  );
}

export function listSome(names: string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return (names.slice(0, MOST_LISTED).join(', ') || 'none') + more;
}

export function listColumns(columns: readonly ColumnInfo[]): string {
  return listSome(distinctTitles(columns).map((title) => `"${title}"`));
}

export function requireColumn(columns: readonly ColumnInfo[], name: string): ColumnInfo {
  const found = findColumn(columns, name.trim());
  if (found) return found;
  throw new InputError(`There is no column called "${name.trim()}". There are: ${listColumns(columns)}.`);
}

/** The count that a cell stands for, if `read` had to round it. */
export function exactCount({ exact }: OpenColumn, cell: number, row: number): bigint | undefined {
  return cell > Number.MAX_SAFE_INTEGER ? exact?.(row) : undefined;
}

export function numberValue(column: OpenColumn, cell: number, row: number): CellValue {
  return Number.isNaN(cell) ? null : (exactCount(column, cell, row)?.toString() ?? cell);
}

export function valuesAt(column: OpenColumn, rows: Iterable<number>): CellValue[] {
  return Array.from(rows, (row) => {
    const cells = column.read(row, 1);
    const cell = cells[0]!;
    if (column.texts) return cell < 0 ? null : column.texts.get(cell);
    return numberValue(column, cells instanceof Float32Array && !column.runId ? asTyped(cell) : cell, row);
  });
}

export function formatCell(value: CellValue, { type, runId, isMoment }: ColumnInfo): string {
  if (value === null) return '–';
  if (type === 'integer') return formatCount(value);
  if (typeof value === 'string') return value;
  return isMoment ? formatTime(value) : runId ? formatScore(value) : String(value);
}

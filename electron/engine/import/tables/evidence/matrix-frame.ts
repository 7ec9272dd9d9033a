// Where the cells of a table would lie if it were a matrix: below which names, and beside which.
import type { ImportOptions } from '../../../../common/import/options.ts';
import { looksMissing, looksNumeric, roughNumber } from '../../values/numbers.ts';
import { isKnownName } from '../column-names.ts';
import { columnOf, countsRows, filledWidth, mostly, type TextRow } from '../table.ts';

export interface MatrixFrame {
  header?: TextRow;
  /** The sample's rows of cells. */
  body: TextRow[];
  rowIds: boolean;
  /** Where the rows have their ids, if they do. */
  idColumn: number;
  /** All the cells of a row, ids and remarks included. */
  width: number;
  /** Those that hold values. Absent names are numbers from 0. */
  columns: { name: string; position: number }[];
}

/** NaN for an empty cell, and undefined for one that no matrix would hold. */
export function valueOf(cell = ''): number | undefined {
  if (/^\d+$/.test(cell)) return Number(cell);
  if (looksMissing(cell)) return NaN;
  if (/^(true|false)$/i.test(cell)) return Number(cell.length === 4);
  return looksNumeric(cell) ? roughNumber(cell) : undefined;
}

export function isText(cell: string | undefined): boolean {
  return valueOf(cell) === undefined;
}

/** Whether an empty cell comes before a filled one. */
export function hasHole(row: TextRow): boolean {
  return row.cells.lastIndexOf('', filledWidth(row) - 1) > 0;
}

/** Also the name of the values, which pandas repeats above the names of the columns. */
function isTitle({ cells }: TextRow, width: number): boolean {
  const words = cells.filter(Boolean);
  // Some files begin with their size.
  if (words.length < Math.min(3, width) && cells.length < width && words.at(-1) === String(width))
    return true;
  if (isText(cells[0]) && 2 * cells.length <= width) return true;
  return width > 2 && words.every(isText) && new Set(cells.slice(1).filter(Boolean)).size < 2;
}

function isHeader(row: TextRow, below: TextRow[], width: number): boolean {
  const [corner, ...names] = row.cells.slice(0, Math.min(200, filledWidth(row)));
  // R leaves out the corner.
  const lacksCorner = row.cells.length === width - 1 && below.every(({ cells }) => cells.length === width);
  if (names.some(isText) || lacksCorner) return true;
  if (filledWidth(row) < width || names.includes('') || new Set(names).size < names.length) return false;
  const firsts = columnOf(below, 0);
  if (names.some((name) => valueOf(name)! % 1 > 0)) return false;
  if (corner === '') return !firsts.includes('');
  const rises =
    names.length > 3 && names.every((name, at) => at === 0 || Number(name) > Number(names[at - 1]));
  if (isText(corner)) return rises || !mostly(firsts, isText) || isKnownName(corner!) || below.every(hasHole);
  // pandas numbers the columns of a frame that has no names.
  return width > 3 && countsRows(row.cells) && !below.some(({ cells }) => new Set(cells).size === width);
}

function beginWithIds(rows: TextRow[], header: TextRow | undefined, width: number): boolean {
  const firsts = columnOf(rows, 0);
  if (header && (header.cells[0] === '' || header.cells.length < width)) return true;
  if (mostly(firsts, isText) || (header && isKnownName(header.cells[0]!))) return true;
  if (new Set(firsts).size < firsts.length || !firsts.every((cell) => /^\d+$/.test(cell))) return false;
  if (header) return isText(header.cells[0]) || rows.length > 3;
  return rows.length > 3 && countsRows(firsts) && rows.length !== width;
}

/** `rows` are the filled rows that are not comments. */
export function frameMatrix(rows: TextRow[], options: ImportOptions): MatrixFrame {
  const filled = rows.reduce((most, row) => Math.max(most, filledWidth(row)), 0);
  const titles = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row, filled)),
  );
  const [top, ...below] = rows.slice(titles);
  if (!top) return { body: [], rowIds: false, idColumn: 0, width: 0, columns: [] };
  const header = (options.header ?? isHeader(top, below, filled)) ? top : undefined;
  // The last columns of a sparse matrix may be empty throughout the sample.
  const width = !header && rows.some(hasHole) ? Math.max(filled, top.cells.length) : filled;
  // Under two rows of names, pandas gives the name of its index a row of its own.
  const namesIndex =
    titles > 0 && below.length > 1 && filledWidth(below[0]!) === 1 && rows[0]!.cells[0] === '';
  const body = header ? below.slice(Number(namesIndex)) : [top, ...below];
  // Beside the values there may be a column of names or remarks.
  const edges = header && width > 4 ? [1, width - 1] : [];
  const worded = edges.filter((column) => mostly(columnOf(body, column), isText));
  const isMark = (column: number): boolean => columnOf(body, column).every((cell) => cell.length < 2);
  const asides = worded.filter((column) => !isMark(column));
  const hasFirst = beginWithIds(body, header, width);
  const rowIds = options.rowIds ?? (hasFirst || asides.length > 0);
  const idColumn = hasFirst ? 0 : (asides[0] ?? 0);
  const names = header && (header.cells.length < width ? ['', ...header.cells] : header.cells);
  const columns = [...Array<number>(width).keys()]
    .filter((position) => !asides.includes(position) && !(rowIds && position === idColumn))
    .map((position, at) => ({ name: names?.[position] || String(at), position }));
  return { header, body, rowIds, idColumn, width, columns };
}

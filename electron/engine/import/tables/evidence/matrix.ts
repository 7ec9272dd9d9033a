// Whether a table is a matrix, with a row for each user or source and a column for each item or target.
import type { ImportOptions } from '../../../../common/import/options.ts';
import { looksMissing, looksNumeric, roughNumber } from '../../values/numbers.ts';
import { isKnownName, namesBothEnds } from '../column-names.ts';
import { countsRows, filledWidth, mostly, type TextRow } from '../table.ts';
import type { Support } from './lists.ts';

export interface MatrixFound {
  support: Support;
  header?: TextRow;
  firstLine: number;
  rowIds: boolean;
  /** Without the column of row ids. Absent names are numbers from 0. */
  columns: string[];
  /** Whether its rows and columns, as far as they are seen, have the same names or none. */
  namesAgree: boolean;
  /** Whether its cells are as those of a graph: symmetric, only 0 and 1, or with an empty diagonal. */
  isLikeGraph: boolean;
  /** Whether its cells hold numbers, and not only marks such as True or x. */
  hasValues: boolean;
  /** Whether absent pairs are left empty, so that a 0 is a value. */
  leavesBlanks: boolean;
}

/** Cells are judged in the top left corner. */
const CORNER = 150;
const WIDE = 8;

/** NaN for an empty cell, and undefined for one that no matrix would hold. */
function valueOf(cell = ''): number | undefined {
  if (/^\d+$/.test(cell)) return Number(cell);
  if (looksMissing(cell)) return NaN;
  if (/^(true|false)$/i.test(cell)) return Number(cell.length === 4);
  return looksNumeric(cell) ? roughNumber(cell) : undefined;
}

function isText(cell: string | undefined): boolean {
  return valueOf(cell) === undefined;
}

function share(values: (number | undefined)[], test: (value: number) => boolean): number {
  return values.filter((value) => value !== undefined && test(value)).length / (values.length || 1);
}

function isHeader({ cells }: TextRow, below: TextRow[], width: number): boolean {
  const names = cells.slice(1, CORNER);
  if (names.some(isText) || (cells.length === width - 1 && below.every((row) => row.cells.length === width)))
    return true;
  if (names.includes('') || new Set(names).size < names.length) return false;
  const firsts = below.map((row) => row.cells[0]!);
  if (cells[0] === '') return !firsts.includes('');
  if (isText(cells[0]))
    return (
      !mostly(firsts, isText) || isKnownName(cells[0]!) || below.every((row) => row.cells.some(looksMissing))
    );
  // pandas numbers the columns of a frame that has no names.
  return width > 3 && countsRows(cells) && !below.some((row) => new Set(row.cells).size === width);
}

function beginWithIds(rows: TextRow[], header: TextRow | undefined, width: number): boolean {
  const firsts = rows.map(({ cells }) => cells[0]!);
  if (header && (header.cells[0] === '' || header.cells.length < width)) return true;
  if (mostly(firsts, isText)) return true;
  if (new Set(firsts).size < firsts.length || !firsts.every((cell) => /^\d+$/.test(cell))) return false;
  if (header) return isText(header.cells[0]) || rows.length > 3;
  return rows.length > 3 && countsRows(firsts) && rows.length !== width;
}

/** `rows` are the filled rows that are not comments, and `isWhole` if the file has no more. */
export function weighMatrix(rows: TextRow[], isWhole: boolean, options: ImportOptions): MatrixFound {
  // A title, or the name of the values that pandas puts above the names of the columns.
  const isTitle = (row: TextRow): boolean =>
    row.cells.every((cell) => cell === '' || isText(cell)) &&
    new Set(row.cells.slice(1).filter(Boolean)).size < 2;
  const widest = rows.reduce((most, row) => Math.max(most, filledWidth(row)), 0);
  const start =
    widest < 3
      ? 0
      : rows.findIndex((row) => !isTitle(row) && (2 * row.cells.length > widest || !isText(row.cells[0])));
  const [top = { cells: [''], line: Infinity }, ...below] = rows.slice(Math.max(0, start));
  const width = Math.max(
    filledWidth(top),
    ...below.map(filledWidth),
    Math.min(top.cells.length, below.at(-1)?.cells.length ?? 0) * Number(!top.cells.some(isText)),
  );
  const header = (options.header ?? isHeader(top, below, width)) ? top : undefined;
  // pandas gives the name of its index a row of its own.
  const body = header
    ? below.slice(
        Number(
          start > 0 && below.length > 1 && filledWidth(below[0]!) === 1 && isKnownName(below[0]!.cells[0]!),
        ),
      )
    : [top, ...below];
  const rowIds = options.rowIds ?? beginWithIds(body, header, width);
  const skip = Number(rowIds);
  const names = header?.cells.slice(header.cells.length < width ? 0 : skip, width);
  const columns = Array.from({ length: Math.max(0, width - skip) }, (_, at) => names?.[at] || String(at));

  const seen = Math.min(CORNER, columns.length);
  const grid = body
    .slice(0, CORNER)
    .map(({ cells }) => Array.from({ length: seen }, (_, at) => valueOf(cells[skip + at])));
  const values = grid.flat();
  const isAbsent = (value: number): boolean => !value;
  const isBit = (value: number): boolean => !value || value === 1;
  const side = Math.min(grid.length, seen);
  const diagonal = grid.slice(0, side).map((row, at) => row[at]);
  const isSymmetric = grid
    .slice(0, side)
    .every((row, a) => row.slice(0, side).every((value, b) => (value || 0) === (grid[b]![a] || 0)));
  const labels = body.map(({ cells }) => cells[0]!);
  const known = new Set(columns);
  const namesAgree = !header || !rowIds || labels.every((label) => known.has(label));
  const areBits = share(values, isBit) === 1;
  const blanks = share(values, Number.isNaN);

  const support = ((): Support => {
    const isEven =
      body.every(({ cells }) => cells.length >= width) ||
      (header !== undefined && body.some(({ cells }) => cells.slice(0, -1).includes('')));
    if (body.length < 2 || columns.length < 2 || !isEven || share(values, () => true) < 0.98) return 'no';
    if (header && namesBothEnds(header.cells.slice(0, 4))) return 'no';
    if (rowIds && new Set(labels).size < 0.9 * labels.length) return 'no';
    const isSquare = isWhole ? body.length === columns.length : body.length < columns.length;
    const isAdjacency =
      isSquare && columns.length > 2 && (areBits || (isSymmetric && share(diagonal, isAbsent) === 1));
    if (
      header &&
      rowIds &&
      namesAgree &&
      isSquare &&
      (isAdjacency || columns.length > 4 || labels.some(isText))
    )
      return 'yes';
    if (isAdjacency && !rowIds) return 'yes';

    // Read as rows, the first two columns would be ids, and ids are not mostly absent, fractions or repeats.
    const second = body.map(({ cells }) => valueOf(cells[1]));
    const pairs = new Set(body.map(({ cells }) => `${cells[0]} ${cells[1]}`)).size;
    const isUnlikeIds = share(second, isAbsent) >= 0.25 || share(second, (value) => value % 1 > 0) >= 0.25;
    const isSparse = share(values, isAbsent) >= 0.25;
    const isSmall = share(values, (value) => !(Math.abs(value) > 10)) === 1;
    if (columns.length === 2)
      return header && rowIds && (areBits || share(second, Number.isNaN) >= 0.25) ? 'maybe' : 'no';
    if (rowIds && header && isSparse && (isUnlikeIds || areBits || blanks >= 0.25)) return 'yes';
    if (width > 3 && (areBits || blanks >= 0.25)) return isUnlikeIds || areBits ? 'yes' : 'maybe';
    if (width >= WIDE && (isUnlikeIds || isSmall) && (rowIds || pairs < 0.8 * body.length || isSparse))
      return 'yes';
    if (width >= WIDE && (isUnlikeIds || isSmall)) return 'maybe';
    if (rowIds)
      return (header || body.length > 3) &&
        isSmall &&
        (body.length > 10 || labels.some(isText) || isKnownName(header?.cells[0] ?? ''))
        ? 'maybe'
        : 'no';
    if (header) return areBits ? 'yes' : isSmall && isSparse && isUnlikeIds ? 'maybe' : 'no';
    return width > 3 &&
      isSmall &&
      (share(values, isAbsent) >= 0.3 || (body.length >= 10 && pairs < body.length / 2))
      ? 'maybe'
      : 'no';
  })();

  return {
    support,
    header,
    firstLine: body[0]?.line ?? Infinity,
    rowIds,
    columns,
    namesAgree,
    isLikeGraph:
      areBits ||
      isSymmetric ||
      share(diagonal, isAbsent) === 1 ||
      (!!header && rowIds && labels.some(isText)),
    hasValues: body.some(({ cells }) => cells.slice(skip).some(looksNumeric)),
    leavesBlanks: !areBits && 10 * blanks > share(values, (value) => value === 0),
  };
}

// Whether a first row is a header, when its types are those of the rows below and so cannot tell.
import { looksNumeric } from '../values/numbers.ts';
import { isKnownName, isSureName, twinColumns } from './column-names.ts';
import { columnOf, countsRows, isMeasure, type TextRow } from './table.ts';

/** The user is warned of what is only likely, and asked about what is unknown. */
export type Verdict = 'header' | 'likely-header' | 'unknown' | 'likely-data' | 'data';

const LETTER_NAMES = /^(u,[impv]|i,[uj]|s,[td])(,[a-z])*$/i;
const NUMBERED_NAME = /^(col|column|field|var|_c|spalte)[ _]?\d+$/i;
const ROWS_TO_ASK = 10;

/** The ids of the rows, but for those that repeat `row`. */
function idsBeside(row: TextRow, rows: TextRow[]): string[] {
  return rows
    .filter(({ cells }) => cells.join() !== row.cells.join())
    .flatMap(({ cells }) => cells.slice(0, 2));
}

export function shapeOf(cell: string): string {
  return cell.replace(/\d+/g, '0');
}

/** Whether the row's cells, or others like them, are ids in the rows below. */
export function resemblesData(row: TextRow, below: TextRow[]): boolean {
  const shapes = new Set(idsBeside(row, below).map(shapeOf));
  return row.cells.slice(0, 2).some((cell) => cell !== '' && shapes.has(shapeOf(cell)));
}

/** Such as `u,i,r` or `u v`. */
export function hasLetterNames({ cells }: TextRow): boolean {
  return LETTER_NAMES.test(cells.filter(Boolean).join());
}

/** For a row of names that headers use, which may be ids all the same, as `start` and `end` may. */
export function judgeKnownNames(row: TextRow, below: TextRow[]): Verdict {
  if (!resemblesData(row, below)) return 'header';
  if (row.cells.some((cell) => /\d/.test(cell))) return 'data';
  const [names, ids] = [row.cells.slice(0, 2), idsBeside(row, below)];
  if (names.every(isSureName)) return 'header';
  return names.every((name) => ids.includes(name)) ? 'likely-data' : 'likely-header';
}

/** pandas numbers the columns of a frame that has no names. */
function numbersTheColumns({ cells }: TextRow, below: TextRow[]): boolean {
  if (!cells.slice(cells[0] === '' ? 1 : 0).every((cell, at) => cell === String(at))) return false;
  const isUnlike = (cell: string, column: number): boolean =>
    column === 0 ? !looksNumeric(cell) : column > 1 && below.length > 1 && /\.0$|^\d{9}/.test(cell);
  // A program that writes 4.0 would have written 2.0, and no time is 3.
  const differs = (column: number): boolean => {
    const others = columnOf(below, column);
    return (
      others.every((cell) => isUnlike(cell, column) || (column > 1 && cell.includes('.'))) &&
      others.some((cell) => isUnlike(cell, column))
    );
  };
  return cells[0] === '' || cells.slice(0, 32).some((_, column) => differs(column));
}

export function judgeFirstRow(first: TextRow, below: TextRow[]): Verdict {
  const { cells } = first;
  if (below.length === 0)
    return cells.length > 2 && twinColumns(cells).length > 0 && !cells.some(isMeasure) ? 'header' : 'data';
  if (numbersTheColumns(first, below)) return 'header';
  // Whoever numbers users from 0 gives that user more than one row.
  const mayNumber = cells.length > 2 && cells[0] === '0' && countsRows(cells);
  if (mayNumber && !columnOf(below, 0).includes('0'))
    return below.length >= ROWS_TO_ASK ? 'unknown' : 'likely-data';
  if (cells.some(isMeasure)) return 'data';
  if (cells.every(isKnownName)) return judgeKnownNames(first, below);
  if (resemblesData(first, below)) return 'data';
  if (twinColumns(cells).some(({ from }) => /\p{L}{3}/u.test(cells[from]!))) return 'header';
  if (cells.some(isKnownName) && cells.every(Boolean)) return 'likely-header';
  if (cells.every((cell) => NUMBERED_NAME.test(cell))) return 'header';

  const ids = below.flatMap((row) => row.cells.slice(0, 2));
  if (below.length >= 3 && ids.every((id) => /\d/.test(id)) && !/\d/.test(cells.join(''))) return 'header';
  const idsAreLetters = ids.every((id) => id.length === 1);
  if (hasLetterNames(first)) {
    // Ids that go on through the alphabet, as in `u,i` and `v,j`, or `u v` and `w x`.
    const runsOn = cells.slice(0, 2).some((cell) => ids[0]!.charCodeAt(0) === cell.charCodeAt(0) + 1);
    return !idsAreLetters ? 'header' : runsOn ? 'likely-data' : 'likely-header';
  }
  if (idsAreLetters && cells.every((cell) => cell.length === 1)) return 'data';
  if (idsAreLetters && below.length > 1 && cells.every((cell) => cell.length > 2)) return 'likely-header';
  const distinct = new Set(ids).size;
  if (distinct === ids.length || ids.includes(cells[0]!)) return 'data';
  return below.length >= ROWS_TO_ASK && distinct <= 0.7 * ids.length ? 'unknown' : 'likely-data';
}

// Signs that a table which was read without fault is not what it was taken for.
import type { PlannedTable } from '../open-table.ts';
import { quoted, type ReportBuilder } from '../report-builder.ts';
import { looksNumeric } from '../values/numbers.ts';
import { columnOf, countsRows, mostly, type TextRow } from './table.ts';

const MATRIX_COLUMNS = 8;
const ROWS_TO_TELL = 3;
/** Quotes of another kind, a spreadsheet's ="007", or a remark after the id. */
const WRAPPED = /^('.*'|“.*”|=".*")$|\s[#%]\s/;

/** `last` holds the ids of the last row that was stored. */
export function warnOfFooter({ layout, roles }: PlannedTable, last: TextRow, report: ReportBuilder): void {
  const others = layout.rows.filter(({ line }) => line < last.line);
  const breaksNumbering = (column: number, side: number): boolean =>
    !/\d/.test(last.cells[side]!) && columnOf(others, column).every((id) => /\d/.test(id));
  if (others.length >= ROWS_TO_TELL && [roles.from, roles.to].some(breaksNumbering))
    report.warn(
      `line ${last.line} (${quoted(last.cells.join(', '))}) was read as data, but may be a footer.`,
    );
}

/** `rows` is how many were stored. */
export function warnOfSuspicions(
  { table, layout, roles }: PlannedTable,
  rows: number,
  report: ReportBuilder,
): void {
  const ids = [roles.from, roles.to].flatMap((column) => columnOf(layout.rows, column));
  const rewritten = ids.find((id) => /^\d([.,]\d+)?E\+\d\d$/i.test(id));
  if (rewritten)
    report.warn(
      `the id ${quoted(rewritten)} looks like a number that a program rewrote, so different ids may have become one.`,
    );
  const float = ids.find((id) => /^\d+\.0$/.test(id));
  if (float)
    report.warn(
      `ids are kept as typed, so ${quoted(float)} is not the same id as ${quoted(float.slice(0, -2))}.`,
    );

  const wrapped = ids.find((id) => WRAPPED.test(id));
  if (wrapped) report.warn(`ids are kept as typed, so all of ${quoted(wrapped)} is the id.`);

  const { names } = layout;
  const holdsNumbers = (column: number): boolean => mostly(columnOf(layout.rows, column), looksNumeric);
  const isWide =
    names.length >= MATRIX_COLUMNS &&
    !/\D/.test(names.slice(1).join('')) &&
    [...names.keys()].slice(1, MATRIX_COLUMNS).every(holdsNumbers);
  const isSquareOfBits =
    names.length > 2 &&
    names.length === layout.rows.length &&
    layout.rows.every((row) => row.cells.every((cell) => /^[01]$/.test(cell)));
  if (isWide || isSquareOfBits)
    report.warn('it looks like a matrix, but was read as a list with one pair of ids in each row.');

  const { cells, line } = layout.rows[0]!;
  // pandas numbers the columns of a frame that has no names.
  if (
    roles.kind === 'ratings' &&
    !layout.header &&
    cells.length > 2 &&
    cells[0] === '0' &&
    countsRows(cells) &&
    !table.names
  )
    report.warn(`line ${line} was read as data, but may be a header that numbers the columns.`);
  const counts = (cell: string | undefined, count: number): boolean => cell === String(count);
  // In a small graph, any edge may happen to name the count of the others.
  const countsVertices = counts(
    cells[0],
    new Set(layout.rows.slice(1).flatMap((row) => row.cells.slice(0, 2))).size,
  );
  if (
    roles.kind === 'graph' &&
    !layout.header &&
    /^\d+$/.test(cells[0]!) &&
    counts(cells[1], rows - 1) &&
    (rows > 10 || countsVertices)
  )
    report.warn(
      `line ${line} was read as an edge, but may count the vertices and the edges. If so, skip it.`,
    );
}

// Signs that a table which was read without fault is not what it was taken for.
import type { PlannedTable } from '../open-table.ts';
import { quoted, type ReportBuilder } from '../report-builder.ts';
import { looksNumeric } from '../values/numbers.ts';
import { columnOf, mostly } from './layout.ts';

const MATRIX_COLUMNS = 8;

/** `rows` is how many were stored. */
export function warnOfSuspicions({ layout, roles }: PlannedTable, rows: number, report: ReportBuilder): void {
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

  const { names } = layout;
  const holdsNumbers = (column: number): boolean => mostly(columnOf(layout.rows, column), looksNumeric);
  if (
    names.length >= MATRIX_COLUMNS &&
    !/\D/.test(names.slice(1).join('')) &&
    [...names.keys()].slice(1, MATRIX_COLUMNS).every(holdsNumbers)
  )
    report.warn('it looks like a matrix, but was read as a list with one pair of ids in each row.');

  const { cells, line } = layout.rows[0]!;
  if (
    roles.kind === 'graph' &&
    !layout.header &&
    rows > 10 &&
    /^\d+$/.test(cells[0]!) &&
    cells[1] === String(rows - 1)
  )
    report.warn(
      `line ${line} was read as an edge, but may count the vertices and the edges. If so, skip it.`,
    );
}

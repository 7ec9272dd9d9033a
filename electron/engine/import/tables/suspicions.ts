// Signs, once all of a table has been read, that some of it is not what it was taken for.
import { AmbiguousInput, type ImportOptions } from '../../../common/import/options.ts';
import type { PlannedTable } from '../open-table.ts';
import { quoted, type ReportBuilder } from '../report-builder.ts';
import type { DatasetWriter } from '../writing/dataset-writer.ts';
import { loneValue, type Extremes } from './evidence/lone-value.ts';
import { columnOf, type TextRow } from './table.ts';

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

export function warnOfOddIds({ layout, roles }: PlannedTable, report: ReportBuilder): void {
  const ids = [roles.from, roles.to].flatMap((column) => columnOf(layout.rows, column));
  const rewritten = ids.find((id) => /^\d([.,]\d{1,17})?E\+\d\d$/i.test(id));
  if (rewritten)
    report.warn(
      `the id ${quoted(rewritten)} looks like a number that a program rewrote, so different ids may have become one.`,
    );
  const float = ids.find((id) => /^\d+\.0$/.test(id));
  if (float)
    report.warn(
      `ids are kept as typed, so ${quoted(float)} is not the same id as ${quoted(float.slice(0, -2))}.`,
    );

  const several = ids.find((id) => /^\d+( \d+)+$/.test(id));
  if (several) report.warn(`${quoted(several)} was read as one id. If it is several, check the separator.`);
  const wrapped = ids.find((id) => WRAPPED.test(id));
  if (wrapped) report.warn(`ids are kept as typed, so all of ${quoted(wrapped)} is the id.`);
}

/** Many edge lists begin with their numbers of vertices and of edges. */
export function askAboutCounts(
  { layout }: PlannedTable,
  read: { rows: number; vertices: number },
  { skipLines, header }: ImportOptions,
  file: string,
): void {
  const { cells, line } = layout.rows[0]!;
  const [vertices, edges] = cells.map(Number) as [number, number];
  // The line has added up to two vertices of its own. In a small graph, an edge may match by chance.
  const others = new Set(layout.rows.slice(1).flatMap((row) => row.cells.slice(0, 2))).size;
  const fits =
    read.rows > 10 ? vertices >= read.vertices - 2 : vertices === others && cells.length === 2 && edges > 2;
  if (layout.header || (skipLines ?? header) !== undefined || edges !== read.rows - 1 || !fits) return;
  throw new AmbiguousInput({
    message: `${file}: line ${line} could be an edge, but its numbers are also those of the vertices and the edges. Which is it?`,
    option: 'skipLines',
    choices: [
      { label: 'The counts, to be skipped', value: line },
      { label: 'An edge', value: line - 1 },
    ],
  });
}

export function askAboutCurrencies({ roles }: PlannedTable, writer: DatasetWriter): void {
  const attributes = writer.attributes.filter(({ owner }) => owner === 'rows');
  for (const { column, question } of roles.currencies)
    if ((attributes[roles.attributes.indexOf(column)]?.texts.size ?? 0) > 1)
      throw new AmbiguousInput(question);
}

export function askAboutLoneValue(extremes: Extremes, file: string): void {
  const lone = loneValue(extremes);
  if (!lone) return;
  const { value, scale } = lone;
  throw new AmbiguousInput({
    message: `${file}: some ratings are ${value}, and all the others ${scale[0] === scale[1] ? `are ${scale[0]}` : `lie between ${scale.join(' and ')}`}. Does ${value} mean "not rated"?`,
    option: 'unrated',
    choices: [
      { label: 'Yes: leave those rows out', value },
      { label: 'No: it is a rating like the others', value: null },
    ],
  });
}

// Gathers the evidence on a table's columns, has it weighed, and reports the outcome.
import type { DatasetKind } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, type ImportOptions, type ImportQuestion } from '../../../common/import/options.ts';
import { endpointOptions } from '../../../common/import/preview.ts';
import type { ReportBuilder } from '../report-builder.ts';
import { Columns } from './columns.ts';
import { ID_COLUMNS } from './evidence/ends.ts';
import { profileColumns, withSurvey, type ColumnProfile } from './evidence/profile.ts';
import { surveyColumns } from './evidence/survey.ts';
import { weighRoles, worthSurveying, type Evidence, type Given } from './evidence/weigh-roles.ts';
import { kindOfOptions, type ShapedTable } from './shape.ts';
import { SAMPLE_ROWS } from './table.ts';

const LONG_TEXT = 100;
/** Lists have nothing but their ids to tell their kind by, so more of them are surveyed. */
const SURVEYED_CELLS = { rows: 1 << 17, lists: 1 << 20 };

/** Columns count from 0. */
export interface Roles {
  kind: DatasetKind;
  from: number;
  to: number;
  value?: number;
  time?: number;
  /** The times of day that go with the time's dates. It may be an attribute too. */
  clock?: number;
  attributes: number[];
  /** A doubt that has to be settled before these roles can be used. */
  question?: ImportQuestion;
  /** What to ask if a column of currencies, which has one in the sample, turns out to have several. */
  currencies: { column: number; question: ImportQuestion }[];
}

type Positions = { [Role in Exclude<keyof Given, 'kind'>]?: number | null };

/** The user's choices come before those of the layout. */
function givenPositions(columns: Columns, { unfolded }: ShapedTable, options: ImportOptions): Positions {
  const { user, item, source, target } = options;
  const isGraph = kindOfOptions(options) === 'graph';
  let from = columns.given(isGraph ? (source ?? user) : (user ?? source));
  let to = columns.given(isGraph ? (target ?? item) : (item ?? target));
  const [value, time] = [options.value, options.time].map((wanted) => wanted && columns.given(wanted));
  if (unfolded) {
    const open = unfolded.ends.filter((column) => column !== from && column !== to);
    from ??= columns.take(open.shift());
    to ??= columns.take(open.shift());
  }
  return { from, to, value, time } as Positions;
}

function noColumnFor(file: string, kind: DatasetKind, side: number): InputError {
  const needs =
    kind === 'ratings' ? 'Ratings need a user and an item' : 'An edge needs a source and a target';
  return new InputError(
    `${file} has no column for the ${endpointOptions[kind][side]}. ${needs}; if the columns were not told apart, give --separator, or split them in the workbook.`,
  );
}

/** Arrows, row numbers, empty dictionaries and long texts make no useful attributes. */
function isWorthKeeping(column: ColumnProfile): boolean {
  const { content, name, position } = column;
  const isIndex = column.countsRows && !name && position === 0;
  return (
    content !== 'marks' &&
    !(content === 'empty' && column.isInBraces) &&
    !isIndex &&
    column.meanLength <= LONG_TEXT
  );
}

export async function findRoles(
  shaped: ShapedTable,
  options: ImportOptions,
  report: ReportBuilder,
): Promise<Roles> {
  const { table, layout, unfolded } = shaped;
  const columns = new Columns(report.file, layout);
  const positions = givenPositions(columns, shaped, options);
  const kept = options.attributes?.map((column) => columns.given(column)!);
  const { free } = columns;
  const remarks = table.sample.filter((row) => row.marked).map(({ cells }) => cells.join(' '));
  const weighable = (profiles: ColumnProfile[]): [Evidence, Given] => [
    {
      // The names of an unfolded table are ours, and prove nothing.
      columns: free.map((column) => (unfolded ? { ...profiles[column]!, name: '' } : profiles[column]!)),
      kept: kept?.map((column) => profiles[column]!),
      hasNames: columns.hasNames && !unfolded,
      areLists: unfolded !== undefined,
      saysGraph: remarks.some((text) => /\b(graph|nodes|edges|a?sym)\b/i.test(text)),
      separator: table.separator,
    },
    {
      ...Object.fromEntries(
        Object.entries(positions).map(([role, at]) => [role, at === null ? null : profiles[at]]),
      ),
      kind: kindOfOptions(options) ?? unfolded?.kind,
    },
  ];

  let profiles = profileColumns(layout.names, layout.rows);
  const doubtful = worthSurveying(...weighable(profiles)).slice(0, ID_COLUMNS);
  if (doubtful.length > 0 && (unfolded || table.sample.length >= SAMPLE_ROWS || table.isPartial))
    profiles = withSurvey(
      profiles,
      await surveyColumns(
        table,
        layout,
        doubtful.map(({ position }) => position),
        unfolded ? SURVEYED_CELLS.lists : SURVEYED_CELLS.rows,
      ),
    );
  const {
    kind,
    from,
    to,
    value,
    time,
    clock,
    currencies = [],
    warnings,
    question,
  } = weighRoles(...weighable(profiles));
  if (!from || !to) throw noColumnFor(report.file, kind, from ? 1 : 0);

  const roles = { from: from.position, to: to.position, value: value?.position, time: time?.position };
  const others = free.filter((column) => !Object.values(roles).includes(column));
  const attributes = kept ?? others.filter((column) => isWorthKeeping(profiles[column]!));
  const left = others.filter((column) => !attributes.includes(column));
  if (left.length > 0) report.note(`${left.map((column) => columns.describe(column)).join(', ')} not kept.`);
  for (const warning of warnings) report.warn(warning);
  const open = shaped.question ?? question;
  const ofFile = (asked: ImportQuestion): ImportQuestion => ({
    ...asked,
    message: `${report.file}: ${asked.message}`,
  });
  return {
    kind,
    ...roles,
    clock: clock?.position,
    attributes,
    question: open && ofFile(open),
    currencies: currencies.map((one) => ({ column: one.column.position, question: ofFile(one.question) })),
  };
}

export function requireSettled({ question }: Roles): void {
  if (question) throw new AmbiguousInput(question);
}

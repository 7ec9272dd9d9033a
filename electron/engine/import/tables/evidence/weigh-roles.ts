// From the profiles of a table's columns to their roles, or to the question that would settle them. It reads no file.
import type { DatasetKind } from '../../../../common/dataset.ts';
import type { ImportQuestion } from '../../../../common/import/options.ts';
import { endpointOptions, roleNames } from '../../../../common/import/preview.ts';
import { quoted } from '../../report-builder.ts';
import { nameRank, wordsOf } from '../column-names.ts';
import { isIdLike, isNamed, named, namedEnds, weighEnds, type Ends } from './ends.ts';
import { determines, isNumeric, isUnique, kinshipOf, mayHoldIds, type ColumnProfile } from './profile.ts';

type Column = ColumnProfile;

/** What the user or the layout has settled. A null leaves the role empty. */
export interface Given extends Pick<Ends, 'kind' | 'from' | 'to'> {
  value?: Column | null;
  time?: Column | null;
}

export interface Evidence {
  /** Those that have no role yet. */
  columns: Column[];
  /** Whether a header gave them words for names. */
  hasNames: boolean;
  /** Whether the ends are the head and the members of lists. */
  areLists?: boolean;
  /** Whether a comment speaks of a graph. */
  saysGraph?: boolean;
  separator?: string;
}

export interface Weighed {
  kind: DatasetKind;
  from?: Column;
  to?: Column;
  value?: Column;
  time?: Column;
  warnings: string[];
  question?: ImportQuestion;
}

type Finding = { column?: Column; question?: ImportQuestion; warning?: string };

function describe({ name, position }: Column): string {
  return name ? quoted(name) : `column ${position + 1}`;
}

function whichColumn(option: ImportQuestion['option'], message: string, columns: Column[]): ImportQuestion {
  const choices = columns.slice(0, 20).map(({ name, position, example }) => ({
    label: `${name || `column ${position + 1}`}, such as ${quoted(example)}`,
    value: position + 1,
  }));
  const none = option === 'value' ? [{ label: 'None of them', value: null }] : [];
  return { message, option, choices: [...choices, ...none] };
}

export function whichKind(why: string): ImportQuestion {
  return {
    message: `${why}, so it could hold ratings or a graph. Which is it?`,
    option: 'kind',
    choices: [
      { label: 'Users and their items', value: 'ratings' },
      { label: 'Vertices and their neighbours', value: 'graph' },
    ],
  };
}

function isNamedAsId(column: Column): boolean {
  return isNamed(column, 'key') || /id$/i.test(column.name);
}

function hasWord({ name }: Column, meaning: 'value' | 'time' | 'measure'): boolean {
  return wordsOf(name).some((word) => word.length > 1 && nameRank(word, meaning) >= 0);
}

function findTime(columns: Column[]): Column | undefined {
  return columns.find(
    (column) =>
      column.content === 'dates' ||
      (column.content === 'moments' && !isNamedAsId(column) && !hasWord(column, 'value')),
  );
}

function valueByPosition(columns: Column[], kind: DatasetKind, separator: string | undefined): Finding {
  const numeric = columns.filter(
    (column) => column.numbers.length > 0 || (column.content === 'empty' && column.example !== ''),
  );
  const column =
    kind === 'ratings' || numeric.length === 1 || numeric[0] === columns[0] ? numeric[0] : undefined;
  const next = column && columns.find(({ position }) => position === column.position + 1);
  const isHalves = next?.numbers.includes(5) && next.numbers.every((digit) => digit === 0 || digit === 5);
  if (separator !== ',' || !isHalves || (next!.distinct === 1 && next!.rows === next!.codes.length))
    return { column };
  const message = `${describe(next!)} holds only 0 and 5, as if a decimal comma had split ${describe(column!)}. If so, put such numbers in quotes. If not, which column is the ${roleNames[kind].value}?`;
  return { column, question: whichColumn('value', message, numeric) };
}

/** Under a header that has none of the usual names for a rating or a weight. */
function valueByContent(columns: Column[], kind: DatasetKind, ends: Column[]): Finding {
  const numeric = columns.filter(
    (column) =>
      isNumeric(column) &&
      !isNamedAsId(column) &&
      !hasWord(column, 'time') &&
      !(column.countsRows && column.rows > 5),
  );
  if (kind === 'graph') {
    const amounts = numeric.filter((column) => !isNamed(column, 'label') && !/^year$/i.test(column.name));
    const tests = [
      () => true,
      ({ name }: Column) => /amount/i.test(name),
      (column: Column) => hasWord(column, 'value'),
    ];
    return { column: tests.map((test) => amounts.filter(test)).find((found) => found.length === 1)?.[0] };
  }
  const column = numeric.find((one) => !hasWord(one, 'measure') || hasWord(one, 'value'));
  if (!column) return {};
  const described = ends.find((end) => determines(end, column));
  const doubt =
    numeric.length > 1
      ? 'several columns hold numbers, and their names do not tell'
      : described &&
        `${describe(column)} is the same wherever ${describe(described)} is, as a price or an age would be`;
  if (doubt) return { column, question: whichColumn('value', `${doubt}. Which is the rating?`, numeric) };
  return {
    column,
    warning: `${describe(column)} was taken as the rating, being the only other column of numbers.`,
  };
}

/** For ends that neither the user nor the header has told the kind of. */
function kindByIds(from: Column, to: Column, others: Column[], evidence: Evidence): DatasetKind | undefined {
  if (evidence.saysGraph || others[0]?.isInBraces || (others.length === 0 && !evidence.areLists))
    return 'graph';
  const { verdict, isClosed } = kinshipOf(from, to);
  if (verdict === 'same') return 'graph';
  if (evidence.areLists) return verdict === 'apart' ? 'ratings' : isClosed ? 'graph' : undefined;
  if (others[0]!.numbers.length > 0) return 'ratings';
  const isLog = verdict === 'apart' && !(isUnique(from) && isUnique(to));
  return isLog && others.some((column) => column.numbers.length > 0 || column.content === 'dates')
    ? 'ratings'
    : 'graph';
}

/** The columns whose ids the verdict would rest on, if the sample alone should not be trusted with it. */
export function worthSurveying({ columns, areLists }: Evidence, given: Given): Column[] {
  const { from, to, kind } = namedEnds(columns, given);
  if (from && to) return kind ? [] : [from, to];
  const ids = [...new Set([from ?? [], to ?? [], columns.filter(mayHoldIds)].flat())];
  const likely = ids.filter((column, at) => at < 2 || isIdLike(column));
  return likely.length > 2 || (!given.kind && (areLists || columns.length > 2)) ? likely : [];
}

export function weighRoles(evidence: Evidence, given: Given): Weighed {
  const { hasNames } = evidence;
  let { columns } = evidence;
  const take = <T extends Column | undefined>(column: T): T => {
    columns = columns.filter((other) => other !== column);
    return column;
  };
  const known = namedEnds(columns, given);
  const unnamedEnds = [take(known.from), take(known.to)].filter((end) => !end).length;
  const namedValue = columns.length > unnamedEnds ? named(columns, 'value') : undefined;
  // "note" and "value" may as well name a column of words.
  const isValue =
    namedValue &&
    (namedValue.content !== 'words' || /\d/.test(namedValue.example) || /^rating/i.test(namedValue.name));
  let value = given.value === undefined && isValue ? take(namedValue) : given.value;
  let time = given.time === undefined ? take(named(columns, 'time')) : given.time;

  const candidates = columns;
  const ends = weighEnds(columns, known, given.kind);
  const [from, to] = [take(ends.from), take(ends.to)];
  if (!from || !to) return { kind: ends.kind ?? 'graph', from, to, warnings: [] };
  const measures = [value ?? [], time ?? [], columns].flat().toSorted((a, b) => a.position - b.position);
  const foundKind = given.kind ?? ends.kind ?? kindByIds(from, to, measures, evidence);
  const kind = foundKind ?? 'graph';
  const questions = foundKind
    ? []
    : [whichKind('the ids in its lists are partly those that begin the lines')];
  const warnings: string[] = [];
  if (ends.doubt) {
    const { side, column, objection } = ends.doubt;
    const option = endpointOptions[kind][side];
    const message = `${describe(column)} ${objection}, so it may not be the ${option}. Which column is?`;
    questions.push(
      whichColumn(
        option,
        message,
        candidates.filter((other) => side === 0 || other !== from),
      ),
    );
  } else if (hasNames && unnamedEnds === 1) {
    const [side, column] = known.from ? [1, to] : [0, from];
    if (
      isNamed(column, 'value')
        ? column.name.length > 1
        : candidates.length > 1 && kinshipOf(from, to).verdict !== 'same'
    )
      warnings.push(
        `${describe(column)} was taken as the ${endpointOptions[kind][side]} for its position alone.`,
      );
  }

  if (time === undefined) time = take(findTime(columns));
  // A row's id stands before the ends.
  const later = columns.filter(
    (column) =>
      column.position > from.position ||
      (hasNames && !isUnique(column)) ||
      column.content === 'fractions' ||
      unnamedEnds === 0,
  );
  if (value === undefined) {
    const found = hasNames
      ? valueByContent(later, kind, [from, to])
      : valueByPosition(later, kind, evidence.separator);
    value = found.column;
    if (found.question) questions.push(found.question);
    if (found.warning) warnings.push(found.warning);
  }
  return {
    kind,
    from,
    to,
    value: value ?? undefined,
    time: time ?? undefined,
    warnings,
    question: questions[0],
  };
}

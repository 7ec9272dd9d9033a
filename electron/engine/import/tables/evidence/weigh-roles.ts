// From the profiles of a table's columns to their roles, or to the question that would settle them. It reads no file.
import type { DatasetKind } from '../../../../common/dataset.ts';
import type { ImportQuestion } from '../../../../common/import/options.ts';
import { endpointOptions } from '../../../../common/import/preview.ts';
import { namesArc } from '../column-names.ts';
import { weighEnds } from './ends.ts';
import {
  findCurrencies,
  findTime,
  isClockOf,
  valueByContent,
  valueByPosition,
  type Currencies,
} from './measures.ts';
import { isNamed, named, namedEnds, type Ends } from './named-ends.ts';
import { isIdLike, isUnique, kinshipOf, mayHoldIds, type ColumnProfile as Column } from './profile.ts';
import { describe, whichColumn, whichKind } from './questions.ts';

/** What the user or the layout has settled. A null leaves the role empty. */
export interface Given extends Pick<Ends, 'kind' | 'from' | 'to'> {
  value?: Column | null;
  time?: Column | null;
}

export interface Evidence {
  /** Those that have no role yet. */
  columns: Column[];
  /** Those that the user keeps as attributes. One may still give the times of day. */
  kept?: Column[];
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
  clock?: Column;
  currencies?: Currencies[];
  warnings: string[];
  question?: ImportQuestion;
}

/** For ends that neither the user nor the header has told the kind of. */
function kindByIds(from: Column, to: Column, others: Column[], evidence: Evidence): DatasetKind | undefined {
  if (evidence.saysGraph || others[0]?.isInBraces || (others.length === 0 && !evidence.areLists))
    return 'graph';
  if (namesArc(from.name, to.name) || namesArc(to.name, from.name)) return 'graph';
  const { verdict, isClosed, overlap, loops } = kinshipOf(from, to);
  if (verdict === 'same') return 'graph';
  if (evidence.areLists) return verdict === 'apart' ? 'ratings' : isClosed ? 'graph' : undefined;
  // Messages and purchases both have a time and no value.
  if (others[0]!.content === 'moments' && overlap >= 0.5 && loops === 0 && from.rows > 3) return undefined;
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
  const timeParts = [given.time ?? [], columns, evidence.kept ?? []].flat();
  const dayOf = (clock: Column): Column | undefined => timeParts.find((day) => isClockOf(clock, day));
  const dated = columns.filter(({ partOfTime }) => partOfTime !== 'clock');
  let time =
    given.time === undefined
      ? take(named(dated, 'time'))
      : given.time && take(dayOf(given.time) ?? given.time);
  columns = columns.filter((column) => !dayOf(column));

  const candidates = columns;
  const ends = weighEnds(columns, known, given.kind);
  const [from, to] = [take(ends.from), take(ends.to)];
  if (!from || !to) return { kind: ends.kind ?? 'graph', from, to, warnings: [] };
  const measures = [value ?? [], time ?? [], columns].flat().toSorted((a, b) => a.position - b.position);
  const foundKind = given.kind ?? ends.kind ?? kindByIds(from, to, measures, evidence);
  const kind = foundKind ?? 'graph';
  const questions = foundKind
    ? []
    : [whichKind('the same ids stand on both sides of its pairs, perhaps by chance')];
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
    const hadRivals = candidates.length > 1 && kinshipOf(from, to).verdict !== 'same';
    if (hadRivals || (isNamed(column, 'value') && column.name.length > 1))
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
      (unnamedEnds === 0 && !column.countsRows),
  );
  if (value === undefined) {
    const found = hasNames
      ? valueByContent(later, kind, [from, to])
      : valueByPosition(later, kind, evidence.separator, evidence.areLists ? undefined : [from, to]);
    value = found.column;
    if (found.question) questions.push(found.question);
    if (found.warning) warnings.push(found.warning);
  }
  const currencies =
    kind === 'graph' && value ? findCurrencies(value, [...columns, ...(evidence.kept ?? [])]) : [];
  const mixed = given.value ? undefined : currencies.find(({ column }) => column.distinct > 1);
  const isBackward =
    kind === 'graph' &&
    !given.from &&
    !given.to &&
    namesArc(to.name, from.name) &&
    !namesArc(from.name, to.name);
  return {
    kind,
    ...(isBackward ? { from: to, to: from } : { from, to }),
    value: value ?? undefined,
    time: time ?? undefined,
    clock: timeParts.find((clock) => time && isClockOf(clock, time)),
    currencies,
    warnings,
    question: questions[0] ?? mixed?.question,
  };
}

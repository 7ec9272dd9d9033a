// Conditions on a pattern's vertices and edges, in the grammar that all filters share. Each column of the dataset is
// offered once for each part of the pattern, as `a.country` or `e2.amount`.
import { z } from 'zod';
import type { ColumnInfo } from '../../../common/conditions/columns.ts';
import { parseCondition, type Condition, type Test } from '../../../common/conditions/grammar.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { storedColumns } from '../../../common/datasets/table-columns.ts';
import { readDuration } from '../../../common/duration.ts';
import { InputError } from '../../../common/errors.ts';
import { MOST_EDGES, MOST_VERTICES } from '../../../common/backend/row-search-ops.ts';
import type { Pattern } from './pattern.ts';

export const EVERY_EDGE = 'e';

export const windowSchema = z.union([
  z.number().min(0),
  z
    .string()
    .refine(
      (text) => readDuration(text) !== undefined,
      'must be a number, or a time such as 90s, 5m, 2h or 7d',
    ),
]);

export interface Asked {
  where?: string[];
  inOrder?: boolean;
  within?: number | string;
}

/** A vertex or an edge of the pattern, by its position. */
export interface Part {
  of: 'vertices' | 'rows';
  at: number;
}

/** One of the dataset's columns, as a part has it. Without `at`, every edge has it. */
export interface PartColumn extends ColumnInfo {
  of: Part['of'];
  at?: number;
  stored: ColumnInfo;
}

export interface Comparison {
  left: Part & { column: ColumnInfo };
  right: Part & { column: ColumnInfo };
  test: Test;
  factor: number;
  /** If it compares two vertices, the edges that join them. */
  along: number[];
}

/** The conditions are on the dataset's own columns. */
export interface PatternConditions {
  /** Rows that fail these take no part at all. */
  everyEdge: Condition[];
  /** For each vertex, and each edge. */
  own: Record<Part['of'], Condition[][]>;
  comparisons: Comparison[];
  inOrder: boolean;
  within?: number;
  /** A match is then a set of rows, and not of vertices and edges. */
  relatesRows: boolean;
}

export function edgeName(at: number): string {
  return `${EVERY_EDGE}${at + 1}`;
}

/** The columns of a row, with the value and the time under the names that the file gave them. */
export function rowColumns(record: DatasetRecord): ColumnInfo[] {
  return storedColumns(record, 'rows').map((column) => {
    const title = column.heading ?? (column.key === 'value' ? 'Value' : column.title);
    return column.title === title ? column : { ...column, title, fullTitle: title };
  });
}

function columnsOfPart(
  name: string,
  of: Part['of'],
  at: number | undefined,
  all: ColumnInfo[],
): PartColumn[] {
  return all.map((stored) => {
    const own = /^(attribute\/|.*\/attribute\/)/.test(stored.key)
      ? stored.fullTitle
      : stored.fullTitle.toLowerCase();
    const title = `${name}.${own}`;
    return { ...stored, key: `${name}.${stored.key}`, title, fullTitle: title, end: name, of, at, stored };
  });
}

/** Where a vertex is called `e`, `e.value` is still every edge's, since the last of two names counts. */
export function patternColumns(record: DatasetRecord, { vertices, edges }: Pattern): PartColumn[] {
  const [ofVertices, ofRows] = [storedColumns(record, 'vertices'), rowColumns(record)];
  return [
    ...vertices.flatMap(({ name }, at) => columnsOfPart(name, 'vertices', at, ofVertices)),
    ...edges.flatMap((_, at) => columnsOfPart(edgeName(at), 'rows', at, ofRows)),
    ...columnsOfPart(EVERY_EDGE, 'rows', undefined, ofRows),
  ];
}

/** The name before the dot that a condition begins with. */
export function subjectOf(condition: string): string | undefined {
  return /^\s*[["]?([\p{L}\p{M}\p{N}_]+)\./u.exec(condition)?.[1];
}

/** Any other condition is on the dataset's rows, as a filter's is. */
export function namesPart({ vertices }: Pattern, condition: string): boolean {
  const subject = subjectOf(condition)?.toLowerCase();
  return /^e\d*$/.test(subject ?? '') || vertices.some(({ name }) => name.toLowerCase() === subject);
}

export function readWindow({ name, plainTimes }: DatasetRecord, within: number | string): number {
  if (plainTimes && /[smhd]/.test(String(within)))
    throw new InputError(
      `The times of ${name} are plain numbers and not dates, so give the window as a number too, and not as ${within}.`,
    );
  return typeof within === 'number' ? within : readDuration(within)!;
}

export function requireTimes({ name, hasTime }: DatasetRecord, what: string): void {
  if (!hasTime)
    throw new InputError(
      `${name} has no times, which ${what} needs. Import it again, and choose its column of times.`,
    );
}

export function joins({ from, to }: { from: number; to: number }, a: number, b: number): boolean {
  return (from === a && to === b) || (from === b && to === a);
}

function addCondition(found: PatternConditions, pattern: Pattern, condition: Condition): void {
  const { test, other } = condition;
  const [left, right] = [condition.column as PartColumn, (other ?? condition).column as PartColumn];
  const stored = { ...condition, column: left.stored, other: other && { ...other, column: right.stored } };
  if (left.at === undefined && right.at === undefined) return void found.everyEdge.push(stored);
  const present = pattern.edges.flatMap(({ absent }, at) => (absent ? [] : at));
  for (const each of left.at === undefined || right.at === undefined ? present : [0]) {
    const [one, two] = [left, right].map(({ of, at = each, stored: column }) => ({ of, at, column }));
    if (one!.of === two!.of && one!.at === two!.at) {
      found.own[one!.of][one!.at]!.push(stored);
      continue;
    }
    const absent = [one!, two!].find(({ of, at }) => of === 'rows' && pattern.edges[at]!.absent);
    if (absent) throw new InputError(`${edgeName(absent.at)} must be absent, so it has no row to compare.`);
    const hasRow = one!.of === 'rows' || two!.of === 'rows';
    const along = hasRow ? [] : present.filter((at) => joins(pattern.edges[at]!, one!.at, two!.at));
    found.comparisons.push({ left: one!, right: two!, test, factor: other!.factor, along });
    found.relatesRows ||= hasRow;
  }
}

/** Throws an error that names whatever does not fit the dataset or the pattern. */
export function readConditions(record: DatasetRecord, pattern: Pattern, asked: Asked): PatternConditions {
  const { where = [], inOrder = false, within } = asked;
  if (inOrder) requireTimes(record, 'an order in time');
  if (within !== undefined) requireTimes(record, 'a window');
  const found: PatternConditions = {
    everyEdge: [],
    own: { vertices: pattern.vertices.map(() => []), rows: pattern.edges.map(() => []) },
    comparisons: [],
    inOrder,
    within: within === undefined ? undefined : readWindow(record, within),
    relatesRows: inOrder || within !== undefined,
  };
  for (const text of where) {
    if (!namesPart(pattern, text))
      found.everyEdge.push(parseCondition(text, withAliases(rowColumns(record))));
    else addCondition(found, pattern, parseCondition(text, withAliases(columnsNear(record, pattern, text))));
  }
  const edges = pattern.edges.filter(({ absent }) => !absent).length;
  if (edges === 0 && (where.length > 0 || found.relatesRows))
    throw new InputError('Conditions need a pattern with an edge. The vertex table filters single vertices.');
  if (needsRowSearch(found) && (pattern.vertices.length > MOST_VERTICES || edges > MOST_EDGES))
    throw new InputError(
      `With an order, a window or a comparison, a pattern may have ${MOST_VERTICES} vertices and ${MOST_EDGES} edges.`,
    );
  return found;
}

/** Those of the parts that the text names, so that a refusal lists few. All of them, if it names none that exists. */
function columnsNear(record: DatasetRecord, pattern: Pattern, text: string): PartColumn[] {
  const all = patternColumns(record, pattern);
  const named = new Set(
    Array.from(text.toLowerCase().matchAll(/([\p{L}\p{M}\p{N}_]+)\./gu), ([, name]) => name),
  );
  const subject = subjectOf(text)!;
  if (!all.some(({ end }) => end!.toLowerCase() === subject.toLowerCase()))
    throw new InputError(
      `The pattern has no ${subject}. Its edges are e1 to ${edgeName(pattern.edges.length - 1)}.`,
    );
  return all.filter(({ end }) => named.has(end!.toLowerCase()));
}

/** A row's value is also its weight, as in a filter. */
function withAliases<Column extends ColumnInfo>(columns: Column[]): Column[] {
  const aliases = columns
    .filter(({ key }) => /^(e\d*\.)?value$/.test(key))
    .map((column) => {
      const title = column.key.replace('value', 'weight');
      return { ...column, title, fullTitle: title };
    })
    .filter(({ title }) => !columns.some((column) => column.title.toLowerCase() === title));
  return [...aliases, ...columns];
}

/** Otherwise the conditions only narrow the graph. */
export function needsRowSearch({ relatesRows, comparisons }: PatternConditions): boolean {
  return relatesRows || comparisons.some(({ along }) => along.length === 0);
}

export function hasOwnConditions({ own, comparisons }: PatternConditions): boolean {
  return [...own.vertices, ...own.rows, comparisons].some(({ length }) => length > 0);
}

/** The message of the InputError that `check` throws, if it throws one. */
export function refusalOf(check: () => unknown): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** "in order", "within 7d" and the conditions, for a title. */
export function describeAsked({ where = [], inOrder, within }: Asked): string[] {
  return [...where, ...(inOrder ? ['in order'] : []), ...(within === undefined ? [] : [`within ${within}`])];
}

// Decides which rows and ids a filter keeps.
import { taskOf } from '../../analyses/recommenders/recommenders.ts';
import { chunksOf, type HostArray } from '../../common/arrays.ts';
import type { Scope } from '../../common/backend/scope.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { sieveOf } from '../../common/conditions/evaluate.ts';
import { parseCondition, type Condition } from '../../common/conditions/grammar.ts';
import type { Dataset } from '../../common/dataset.ts';
import { conditionsOf, type DatasetFilter } from '../../common/datasets/filter.ts';
import { openStoredColumn, storedColumns } from '../../common/datasets/table-columns.ts';
import type { Host } from '../devices/native/host.ts';
import { MappedArray } from '../devices/native/mapped-array.ts';
import { groupRows, pairsOf, simpleGraph } from '../devices/native/pair-list.ts';
import { feedbackOf } from '../../analyses/recommenders/feedback.ts';

export interface Selector {
  host: Host;
  scope: Scope;
  cancel: CancelFlag;
}

function marksOf(dataset: Dataset, conditions: Condition[], { scope, cancel }: Selector): HostArray<'uint8'> {
  const sieve = sieveOf(conditions, (column) => openStoredColumn(dataset, 'rows', column), cancel);
  const kept = scope.own(MappedArray.allocate('uint8', dataset.record.rows));
  for (const [marks, start] of chunksOf(kept)) {
    sieve(marks.fill(1), start);
    kept.write(start, marks);
  }
  return kept;
}

/** Unmarks every row of a pair whose last row, among those `inTime`, is unmarked. */
function dropReplaced(
  dataset: Dataset,
  kept: HostArray<'uint8'>,
  inTime: HostArray<'uint8'>,
  { host, scope }: Selector,
): void {
  const values = scope.own(MappedArray.allocate('float32', kept.length));
  for (const [marks, start] of chunksOf(kept)) values.write(start, Float32Array.from(marks));
  const pairs = { ...pairsOf(dataset), values };
  const matrix = scope.own(groupRows(host, pairs, 'last', { parts: inTime, part: 1 }));
  const lastMarks = scope.own(host.array<'float32'>('valuesAt', { ...pairs, matrix }));
  for (const [marks, start] of chunksOf(kept)) {
    const last = lastMarks.read(start, marks.length);
    kept.write(
      start,
      marks.map((mark, at) => mark & last[at]!),
    );
  }
}

/** A range of times asks how things stood then, so a rating from outside it replaces nothing. */
function isPeriod({ column, test, values }: Condition): boolean {
  return column.key === 'time' && test !== '!=' && values.length > 0;
}

/**
 * 1 for each row that passes the conditions. A rating that a later one replaced goes with that one, but counts and
 * amounts add up, and so each is judged alone.
 */
export function rowsPassing(dataset: Dataset, filter: DatasetFilter, selector: Selector): HostArray<'uint8'> {
  const { record } = dataset;
  const conditions = conditionsOf(filter).map((text) => parseCondition(text, storedColumns(record, 'rows')));
  const kept = marksOf(dataset, conditions, selector);
  const hasRepeats = record.kind === 'ratings' && record.summary.ratings < record.rows;
  if (hasRepeats && !conditions.every(isPeriod) && taskOf(feedbackOf(dataset)) === 'rating')
    dropReplaced(dataset, kept, marksOf(dataset, conditions.filter(isPeriod), selector), selector);
  return kept;
}

/**
 * Unmarks the rows of ids that have too few partners among the marked rows, until all that stay have enough.
 * Users and items are the two sides of one graph, with the items numbered after the users.
 */
export function keepActive(
  dataset: Dataset,
  filter: DatasetFilter,
  kept: HostArray<'uint8'>,
  { host, scope, cancel }: Selector,
): void {
  const pairs = pairsOf(dataset);
  const shift = dataset.record.kind === 'graph' ? 0 : pairs.rows;
  const vertices = shift + pairs.columns;

  // An unmarked row becomes a self-loop, which the graph leaves out.
  const ends = scope.own(MappedArray.allocate('int32', kept.length));
  for (const [marks, start] of chunksOf(kept, cancel)) {
    const [from, to] = [pairs.from.read(start, marks.length), pairs.to.read(start, marks.length)];
    for (let at = 0; at < to.length; at++) to[at] = marks[at] ? shift + to[at]! : from[at]!;
    ends.write(start, to);
  }
  const adjacency = scope.own(
    simpleGraph(host, { rows: vertices, columns: vertices, from: pairs.from, to: ends }).adjacency,
  );
  const least = {
    split: shift,
    below: filter.minUserRatings ?? 0,
    above: filter.minItemRatings ?? filter.minDegree ?? 0,
  };
  const core = scope.own(host.array<'uint8'>('peel', { adjacency, ...least })).read();
  for (const [marks, start] of chunksOf(kept, cancel)) {
    const [from, to] = [pairs.from.read(start, marks.length), pairs.to.read(start, marks.length)];
    for (let at = 0; at < marks.length; at++) marks[at]! &= core[from[at]!]! & core[shift + to[at]!]!;
    kept.write(start, marks);
  }
}

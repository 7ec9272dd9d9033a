// Each user's own figures on held-out rows, and what follows from them: intervals, and paired differences.
import type { ArrayStore } from '../../analysis.ts';
import { bootstrap, type Interval, type UserTerms } from './bootstrap.ts';

export const LIST_METRICS = ['precision', 'recall', 'ndcg', 'map', 'hitRate'] as const;
export const ERROR_METRICS = ['rmse', 'mae'] as const;
export type ListMetric = (typeof LIST_METRICS)[number];
export type UserMetric = ListMetric | (typeof ERROR_METRICS)[number];

export interface UserFigures {
  /** Codes, in ascending order. */
  users: Int32Array;
  /** The held-out rows that each was measured on. */
  rows: Int32Array;
  /** Errors or list metrics, and not both. */
  values: Partial<Record<UserMetric, Float32Array>>;
}

export interface Difference extends Interval {
  /** How many were measured on both sides. Over folds, a user counts once for each. */
  users: number;
}

/** An error is a mean over rows, and lower is better. A list's metric is a mean over users. */
export function isError(metric: UserMetric): boolean {
  return metric === 'rmse' || metric === 'mae';
}

export function metricsIn({ values }: UserFigures): UserMetric[] {
  return Object.keys(values) as UserMetric[];
}

/** What the metric is a mean over. */
function weightsOf({ rows }: UserFigures, metric: UserMetric): Float64Array {
  return isError(metric) ? new Float64Array(rows) : new Float64Array(rows.length).fill(1);
}

/** What it is a mean of. */
function termsOf({ rows, values }: UserFigures, metric: UserMetric): Float64Array {
  const terms = new Float64Array(values[metric]!);
  const squares = metric === 'rmse';
  if (isError(metric))
    for (let at = 0; at < terms.length; at++) terms[at]! *= rows[at]! * (squares ? terms[at]! : 1);
  return terms;
}

function figureOf(metric: UserMetric, sum: number, weight: number): number {
  return metric === 'rmse' ? Math.sqrt(sum / weight) : sum / weight;
}

/** Each metric with its 95% interval, over the users of all the sets together. Empty without users. */
export function intervalsOf(...sets: UserFigures[]): Partial<Record<UserMetric, Interval>> {
  if (sets.every(({ users }) => users.length === 0)) return {};
  const metrics = metricsIn(sets[0]!);
  const intervals = bootstrap(
    sets.map((set) => ({
      users: set.users,
      columns: [weightsOf(set, metrics[0]!), ...metrics.map((metric) => termsOf(set, metric))],
    })),
    metrics.map((metric, at) => (sumOf) => figureOf(metric, sumOf(at + 1), sumOf(0))),
  );
  return Object.fromEntries(metrics.map((metric, at) => [metric, intervals[at]!]));
}

/** The figures at these places, in this order. */
export function pickUsers({ users, rows, values }: UserFigures, places: Int32Array): UserFigures {
  const pick = <T extends Int32Array | Float32Array>(from: T): T =>
    from.subarray(0, places.length).map((_, at) => from[places[at]!]!) as T;
  const picked = Object.entries(values).map(([metric, column]) => [metric, pick(column)] as const);
  return { users: pick(users), rows: pick(rows), values: Object.fromEntries(picked) };
}

function pairedTerms(first: UserFigures, second: UserFigures, metric: UserMetric): UserTerms {
  const places = [first, second].map(({ users }) => new Int32Array(users.length));
  let common = 0;
  for (let one = 0, other = 0; one < first.users.length && other < second.users.length;) {
    const order = first.users[one]! - second.users[other]!;
    if (order === 0) {
      places[0]![common] = one;
      places[1]![common++] = other;
    }
    if (order <= 0) one++;
    if (order >= 0) other++;
  }
  const sides = [first, second].map(({ users, rows, values }, side) => {
    const own = { users, rows, values: { [metric]: values[metric] } };
    return common === users.length ? own : pickUsers(own, places[side]!.subarray(0, common));
  });
  return {
    users: sides[0]!.users,
    columns: sides.flatMap((side) => [termsOf(side, metric), weightsOf(side, metric)]),
  };
}

/**
 * The first's figure less the second's, over the users that both have. Both must come from the same held-out rows.
 * Give a pair for each fold. Undefined when they have no user in common.
 */
export function pairedDifference(
  metric: UserMetric,
  ...pairs: [UserFigures, UserFigures][]
): Difference | undefined {
  const parts = pairs.map(([first, second]) => pairedTerms(first, second, metric));
  const users = parts.reduce((count, part) => count + part.users.length, 0);
  if (users === 0) return undefined;
  const [difference] = bootstrap(parts, [
    (sumOf) => figureOf(metric, sumOf(0), sumOf(1)) - figureOf(metric, sumOf(2), sumOf(3)),
  ]);
  return { ...difference!, users };
}

/** A model of ratings has `test` for its errors, and `lists` for its lists. */
export type FigureSet = 'test' | 'validation' | 'lists';

/** `values` must have every metric of their kind. */
export function saveFigures(arrays: ArrayStore, set: FigureSet, { users, rows, values }: UserFigures): void {
  const count = users.length;
  if (count === 0) return;
  const tested = arrays.create(`${set}-users`, 'int32', [2, count]);
  [users, rows].forEach((row, at) => tested.write(at * count, row));
  const metrics = values.rmse ? ERROR_METRICS : LIST_METRICS;
  const figures = arrays.create(`${set}-figures`, 'float32', [metrics.length, count]);
  metrics.forEach((metric, at) => figures.write(at * count, values[metric]!));
}

/** Undefined for a run without such rows, and for one from a format-1 project. */
export function readFigures(arrays: ArrayStore, set: FigureSet): UserFigures | undefined {
  if (!arrays.has(`${set}-users`)) return undefined;
  const [tested, figures] = [arrays.open(`${set}-users`, 'int32'), arrays.open(`${set}-figures`, 'float32')];
  const count = tested.length / 2;
  const metrics = figures.length === count * ERROR_METRICS.length ? ERROR_METRICS : LIST_METRICS;
  return {
    users: tested.read(0, count),
    rows: tested.read(count, count),
    values: Object.fromEntries(metrics.map((metric, at) => [metric, figures.read(at * count, count)])),
  };
}

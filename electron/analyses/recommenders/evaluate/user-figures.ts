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

/** The numerators and the denominators of the metric. */
function termsOf({ rows, values }: UserFigures, metric: UserMetric): Float64Array[] {
  const terms = new Float64Array(values[metric]!);
  if (!isError(metric)) return [terms, new Float64Array(rows.length).fill(1)];
  const squares = metric === 'rmse';
  for (let at = 0; at < terms.length; at++) terms[at]! *= rows[at]! * (squares ? terms[at]! : 1);
  return [terms, new Float64Array(rows)];
}

function figureOf(metric: UserMetric, sums: number[], at: number): number {
  const mean = sums[2 * at]! / sums[2 * at + 1]!;
  return metric === 'rmse' ? Math.sqrt(mean) : mean;
}

/** Each metric with its 95% interval, over the users of all the sets together. Empty without users. */
export function intervalsOf(...sets: UserFigures[]): Partial<Record<UserMetric, Interval>> {
  if (sets.every(({ users }) => users.length === 0)) return {};
  const metrics = metricsIn(sets[0]!);
  const intervals = bootstrap(
    sets.map((set) => ({ users: set.users, columns: metrics.flatMap((metric) => termsOf(set, metric)) })),
    (sums) => metrics.map((metric, at) => figureOf(metric, sums, at)),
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
    if (order === 0) [places[0]![common], places[1]![common++]] = [one, other];
    if (order <= 0) one++;
    if (order >= 0) other++;
  }
  const sides = [first, second].map(({ users, rows, values }, side) => {
    const own = { users, rows, values: { [metric]: values[metric] } };
    return common === users.length ? own : pickUsers(own, places[side]!.subarray(0, common));
  });
  return { users: sides[0]!.users, columns: sides.flatMap((side) => termsOf(side, metric)) };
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
  const [difference] = bootstrap(parts, (sums) => [figureOf(metric, sums, 0) - figureOf(metric, sums, 1)]);
  return { ...difference!, users };
}

/** A model of ratings has `test` for its errors, and `lists` for its lists. */
export type FigureSet = 'test' | 'validation' | 'lists';

const arrayName = (set: FigureSet, column: string): string => `${set}-by-user-${column.toLowerCase()}`;

export function saveFigures(arrays: ArrayStore, set: FigureSet, { users, rows, values }: UserFigures): void {
  if (users.length === 0) return;
  for (const [name, column] of Object.entries({ codes: users, rows }))
    arrays.create(arrayName(set, name), 'int32', [users.length]).write(0, column);
  for (const [name, column] of Object.entries(values))
    arrays.create(arrayName(set, name), 'float32', [users.length]).write(0, column);
}

/** Undefined for a run without such rows, and for one from a format-1 project. */
export function readFigures(arrays: ArrayStore, set: FigureSet): UserFigures | undefined {
  if (!arrays.has(arrayName(set, 'codes'))) return undefined;
  const stored = [...ERROR_METRICS, ...LIST_METRICS].filter((metric) => arrays.has(arrayName(set, metric)));
  return {
    users: arrays.open(arrayName(set, 'codes'), 'int32').read(),
    rows: arrays.open(arrayName(set, 'rows'), 'int32').read(),
    values: Object.fromEntries(
      stored.map((metric) => [metric, arrays.open(arrayName(set, metric), 'float32').read()]),
    ),
  };
}

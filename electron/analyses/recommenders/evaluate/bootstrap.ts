// A 95% percentile bootstrap over users, for any statistic of sums over them. Users must be independent of each other.
// Past `MOST_GROUPS` they are dealt at random into that many groups, and whole groups are drawn. The groups are
// independent too, so their sums spread as the users' would, and the draws cost the same for any number of users.
import { randomWord } from '../../../common/random-word.ts';

const MOST_GROUPS = 1024;
const DRAWS = 1000;
const TAIL = 0.025;
/** Fixed, so that the same figures always give the same interval. */
const SEED = 0x5eed;

export interface Interval {
  /** The statistic of the users as they are. */
  mean: number;
  low: number;
  high: number;
}

/** Terms of one user, or of one user in one fold. All that a user has is drawn together. */
export interface UserTerms {
  users: Int32Array;
  /** Each has a term for each of `users`. */
  columns: Float64Array[];
}

/** A place for each user, unless there are too many. */
function ownPlaces(parts: UserTerms[]): Map<number, number> | undefined {
  const places = new Map<number, number>();
  for (const { users } of parts)
    for (const user of users)
      if (!places.has(user) && places.set(user, places.size).size > MOST_GROUPS) return undefined;
  return places;
}

/** A row for each column, with its sum in each group. */
function groupSums(parts: UserTerms[]): Float64Array[] {
  const places = ownPlaces(parts);
  const sums = parts[0]!.columns.map(() => new Float64Array(places?.size ?? MOST_GROUPS));
  for (const { users, columns } of parts) {
    const groups = users.map((user) => places?.get(user) ?? randomWord(SEED, user) % MOST_GROUPS);
    columns.forEach((terms, column) => {
      const sum = sums[column]!;
      for (let at = 0; at < groups.length; at++) sum[groups[at]!]! += terms[at]!;
    });
  }
  return sums;
}

function weightedSum(values: Float64Array, times: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at]! * times[at]!;
  return sum;
}

/** Returns how often each group is drawn, anew at each call. */
function drawer(groups: number): () => Int32Array {
  const times = new Int32Array(groups);
  let state = SEED;
  return () => {
    times.fill(0);
    let word = state;
    for (let at = 0; at < groups; at++) {
      word = (Math.imul(word, 1664525) + 1013904223) | 0;
      // The high bits of such a generator are the good ones.
      times[((word >>> 12) * groups) >>> 20]!++;
    }
    state = word;
    return times;
  };
}

/** `statistics` takes the sum of each column, and gives any number of figures. There must be a user. */
export function bootstrap(parts: UserTerms[], statistics: (sums: number[]) => number[]): Interval[] {
  const sums = groupSums(parts);
  const groups = sums[0]!.length;
  const figuresOf = (times: Int32Array): number[] => statistics(sums.map((sum) => weightedSum(sum, times)));
  const draw = drawer(groups);
  const drawn = Array.from({ length: DRAWS }, () => figuresOf(draw()));
  return figuresOf(new Int32Array(groups).fill(1)).map((mean, figure) => {
    const sorted = Float64Array.from(drawn, (figures) => figures[figure]!).sort();
    const cut = Math.round(TAIL * DRAWS);
    return { mean, low: Math.min(sorted[cut - 1]!, mean), high: Math.max(sorted[DRAWS - cut]!, mean) };
  });
}

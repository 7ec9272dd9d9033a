// A 95% percentile bootstrap over users, for any statistic of sums over them. Users must be independent of each other.
// Past `MOST_GROUPS` they are dealt at random into that many groups, and whole groups are drawn. The groups are
// independent too, so their sums spread as the users' would, and the draws cost the same for any number of users.
import { randomWord } from '../../../common/random-word.ts';

const MOST_GROUPS = 1 << 10;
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

function groupsOf(users: Int32Array, places: Map<number, number> | undefined): Int32Array {
  const groups = new Int32Array(users.length);
  for (let at = 0; at < users.length; at++)
    groups[at] = places ? places.get(users[at]!)! : randomWord(SEED, users[at]!) & (MOST_GROUPS - 1);
  return groups;
}

function addToGroups(sums: Float64Array, groups: Int32Array, terms: Float64Array): void {
  for (let at = 0; at < groups.length; at++) sums[groups[at]!]! += terms[at]!;
}

/** A row for each column, with its sum in each group. */
function groupSums(parts: UserTerms[]): Float64Array[] {
  const places = ownPlaces(parts);
  const sums = parts[0]!.columns.map(() => new Float64Array(places?.size ?? MOST_GROUPS));
  for (const { users, columns } of parts) {
    const groups = groupsOf(users, places);
    columns.forEach((terms, column) => addToGroups(sums[column]!, groups, terms));
  }
  return sums;
}

let lastDraws: Uint8Array = new Uint8Array();

/** A row for each draw, with how often it takes each group. They depend only on the number of groups. */
function drawsOf(groups: number): Uint8Array {
  if (lastDraws.length === DRAWS * groups) return lastDraws;
  const times = (lastDraws = new Uint8Array(DRAWS * groups));
  let word = SEED;
  for (let row = 0; row < times.length; row += groups) {
    for (let at = 0; at < groups; at++) {
      word = (Math.imul(word, 1664525) + 1013904223) | 0;
      // The high bits of such a generator are the good ones.
      times[row + (((word >>> 12) * groups) >>> 20)]!++;
    }
  }
  return times;
}

/** Four draws at a time, so that no addition waits for the one before. */
function drawnSums(sums: Float64Array, times: Uint8Array): Float64Array {
  const groups = sums.length;
  const drawn = new Float64Array(DRAWS);
  for (let draw = 0; draw < DRAWS; draw += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let group = 0, at = draw * groups; group < groups; group++, at++) {
      a += sums[group]! * times[at]!;
      b += sums[group]! * times[at + groups]!;
      c += sums[group]! * times[at + 2 * groups]!;
      d += sums[group]! * times[at + 3 * groups]!;
    }
    drawn.set([a, b, c, d], draw);
  }
  return drawn;
}

/** Each statistic is given the sum of each column, by its place. There must be a user. */
export function bootstrap(
  parts: UserTerms[],
  statistics: ((sumOf: (column: number) => number) => number)[],
): Interval[] {
  const sums = groupSums(parts);
  const times = drawsOf(sums[0]!.length);
  const drawn = sums.map((column) => drawnSums(column, times));
  const cut = Math.round(TAIL * DRAWS);
  return statistics.map((statistic) => {
    const mean = statistic((column) => sums[column]!.reduce((sum, term) => sum + term));
    const sorted = drawn[0]!.map((_, draw) => statistic((column) => drawn[column]![draw]!)).sort();
    return { mean, low: Math.min(sorted[cut - 1]!, mean), high: Math.max(sorted[DRAWS - cut]!, mean) };
  });
}

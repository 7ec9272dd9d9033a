import type { HostCsr } from '../../../common/arrays.ts';
import type { TopLists } from '../../../common/backend/als-ops.ts';
import type { Session } from '../../analysis.ts';
import { hasSignal, type ListFilter, type Scorer, type SeenItems } from '../model.ts';
import { popularModel } from '../models/popular/model.ts';
import type { RatingsProfile } from '../split/views.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import { entryPages, RowReader } from './entries.ts';
import { listSpread } from './list-spread.ts';
import { RankingTally, type ListOutcome } from './ranking-metrics.ts';
import type { ImplicitResult, Ranking } from './results.ts';
import { LIST_METRICS, type UserFigures } from './user-figures.ts';

/** The history's metrics come from at most this many users, since ranking can cost more than training. */
const HISTORY_USERS = 5000;
/** The final metrics come from a sample too where users × items pass this, but from no fewer users than the next. */
const MOST_SCORES = 2 ** 36;
const LEAST_RANKED_USERS = 100_000;

export function mostRankedUsers(items: number): number {
  return Math.max(LEAST_RANKED_USERS, Math.floor(MOST_SCORES / items));
}

export function evenSample(users: Int32Array, most: number): Int32Array {
  if (users.length <= most) return users;
  return new Int32Array(most).map((_, at) => users[Math.floor((at * users.length) / most)]!);
}

export interface MeasureOptions {
  /** Other lengths of list to give figures for. */
  cutoffs?: number[];
  /** Narrows the items that the model may list. */
  allowed?: Uint8Array;
  visit?(user: number, outcome: ListOutcome, relevant: Int32Array): void;
}

export interface Measured {
  ranking: Ranking;
  figures: UserFigures;
  atK: NonNullable<ImplicitResult['atK']>;
}

/** Held-out rows to rank against. Rows of items that were never trained are dropped, since no list can hold them. */
export class RankingTest {
  /** Rows whose user or item was never trained. */
  readonly coldRows: number;
  /** The trained users with a row left, and those who were never trained. */
  readonly users: Int32Array;
  readonly coldUsers: Int32Array;
  /** Evenly spread samples of the former, for the final metrics and for the history's. */
  readonly rankedUsers: Int32Array;
  readonly historyUsers: Int32Array;
  /** Training ratings of each user and each item. */
  readonly userCounts: Int32Array;
  readonly itemCounts: Int32Array;
  readonly popular: Scorer;
  readonly #fallbackOf: (scorer: Scorer) => Scorer;
  readonly #rows: RowReader;
  readonly #k: number;
  readonly #filter: ListFilter;
  readonly #trainedUsers: number;

  /** `skip` holds each user's own items, unless lists may hold them. */
  constructor(session: Session, heldOut: HostCsr, k: number, profile: RatingsProfile, skip?: SeenItems) {
    const userCounts = (this.userCounts = profile.userCounts.read());
    const itemCounts = (this.itemCounts = profile.itemCounts.read());
    this.popular = popularModel(session.backend, userCounts.length, itemCounts);
    this.#fallbackOf = ({ fallbackScores = itemCounts }: { fallbackScores?: Float32Array | Int32Array }) =>
      popularModel(session.backend, userCounts.length, fallbackScores);
    this.#rows = new RowReader(heldOut);
    this.#k = k;
    this.#filter = { allowed: new Uint8Array(itemCounts.map(Math.sign)), skip };
    this.#trainedUsers = userCounts.reduce((users, count) => users + Math.sign(count), 0);
    const [users, coldUsers]: [number[], number[]] = [[], []];
    let [coldRows, last] = [0, -1];
    for (const { rows, columns } of entryPages(heldOut)) {
      for (let at = 0; at < rows.length; at++) {
        const user = rows[at]!;
        if (!userCounts[user] || !itemCounts[columns[at]!]) coldRows++;
        if (user !== last && itemCounts[columns[at]!])
          (userCounts[user] ? users : coldUsers).push((last = user));
      }
    }
    this.coldRows = coldRows;
    this.users = new Int32Array(users);
    this.coldUsers = new Int32Array(coldUsers);
    this.rankedUsers = evenSample(this.users, mostRankedUsers(itemCounts.length));
    this.historyUsers = evenSample(this.users, HISTORY_USERS);
  }

  async score(scorer: Scorer, users: Int32Array): Promise<Ranking> {
    return (await this.measure(scorer, users)).ranking;
  }

  /** `users` ascend. One whom the model says nothing of gets its fallback, as in any list. */
  measure(scorer: Scorer, users: Int32Array, options: MeasureOptions = {}): Promise<Measured> {
    return this.#tally(users, options, async (length, add) => {
      /** Returns the places of the users without a signal. */
      const rank = async (by: Scorer, places: Int32Array, filter: ListFilter): Promise<Int32Array> => {
        const silent: number[] = [];
        let done = 0;
        for await (const { items, scores } of by.topK(
          places.map((place) => users[place]!),
          length,
          filter,
        )) {
          for (let at = 0; at < items.length; at += length) {
            const place = places[done++]!;
            if (!hasSignal(by, items[at]!, scores[at]!)) silent.push(place);
            else
              add(place, {
                items: items.subarray(at, at + length),
                scores: scores.subarray(at, at + length),
              });
          }
        }
        return new Int32Array(silent);
      };
      const { allowed = this.#filter.allowed } = options;
      const silent = await rank(
        scorer,
        users.map((_, place) => place),
        { ...this.#filter, allowed },
      );
      if (silent.length > 0) await rank(this.#fallbackOf(scorer), silent, this.#filter);
    });
  }

  /** The users who were never trained all get the fallback. They are sampled as thinly as the others are. */
  measureCold(scorer: Scorer): Promise<Measured> {
    const share = this.users.length ? this.rankedUsers.length / this.users.length : 1;
    const users = evenSample(this.coldUsers, Math.ceil(share * this.coldUsers.length));
    if (scorer.listsNewUsers) return this.measure(scorer, users);
    return this.#tally(users, {}, async (length, add) => {
      for await (const list of this.#fallbackOf(scorer).topK(Int32Array.of(0), length, {
        allowed: this.#filter.allowed,
      }))
        users.forEach((_, place) => add(place, list));
    });
  }

  /** `listAll` gives `add` a list of `length` for each place in `users`. */
  async #tally(
    users: Int32Array,
    { cutoffs = [], visit }: MeasureOptions,
    listAll: (length: number, add: (place: number, list: TopLists) => void) => Promise<void>,
  ): Promise<Measured> {
    const { itemCounts } = this;
    const lengths = [...new Set([this.#k, ...cutoffs])];
    const tallies = lengths.map((k) => new RankingTally(k, itemCounts.length));
    const rows = new Int32Array(users.length);
    const columns = LIST_METRICS.map(() => new Float32Array(users.length));
    const isTrained = (item: number): boolean => itemCounts[item]! > 0;
    await listAll(Math.min(Math.max(...lengths) + 1, MAX_LIST_LENGTH), (place, list) => {
      const held = this.#rows.columnsOf(users[place]!);
      const relevant = held.every(isTrained) ? held : held.filter(isTrained);
      const outcome = tallies[0]!.add(list, relevant);
      for (let other = 1; other < tallies.length; other++) tallies[other]!.add(list, relevant);
      rows[place] = relevant.length;
      if (outcome.hitRate) LIST_METRICS.forEach((metric, at) => (columns[at]![place] = outcome[metric]));
      visit?.(users[place]!, outcome, relevant);
    });
    const spread = users.length
      ? listSpread(tallies[0]!.listed, itemCounts, this.#trainedUsers)
      : { coverage: null };
    return {
      ranking: { ...tallies[0]!.result(), ...spread },
      figures: { users, rows, values: Object.fromEntries(LIST_METRICS.map((one, at) => [one, columns[at]])) },
      atK: lengths.map((k, at) => ({ k, ...tallies[at]!.result() })).sort((a, b) => a.k - b.k),
    };
  }
}

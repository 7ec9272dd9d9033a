import type { HostCsr } from '../../../common/arrays.ts';
import type { TopLists } from '../../../common/backend/als-ops.ts';
import type { Session } from '../../analysis.ts';
import { hasSignal, type ListFilter, type Scorer, type SeenItems } from '../model.ts';
import { popularModel } from '../models/popular/model.ts';
import type { RatingsProfile } from '../split/views.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import { entryPages, RowReader, type EntryPage } from './entries.ts';
import { listSpread } from './list-spread.ts';
import { RankingTally } from './ranking-metrics.ts';
import type { ImplicitResult, Ranking } from './results.ts';
import type { UserFigures } from './user-figures.ts';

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
  /** Is told the share of the users that is done. */
  report?(done: number): void;
}

export interface Measured {
  ranking: Ranking;
  figures: UserFigures;
  atK: NonNullable<ImplicitResult['atK']>;
  /** For each item: the rows that it was tested on, and its hits. */
  byItem: { wanted: Int32Array; found: Int32Array };
}

/** Takes the list of the user at a place, which begins at `start` of a page. */
type AddList = (place: number, page: TopLists, start: number) => void;

const REPORTED_USERS = 4096;

/** Marks the users who have a row of a trained item, and counts the rows with an untrained side. */
function markTested(
  { rows, columns }: EntryPage,
  isKnown: Uint8Array,
  isTrained: Uint8Array,
  marks: Uint8Array,
): number {
  let warmRows = 0;
  for (let at = 0; at < rows.length; at++) {
    marks[rows[at]!]! |= isTrained[columns[at]!]!;
    warmRows += isKnown[rows[at]!]! & isTrained[columns[at]!]!;
  }
  return rows.length - warmRows;
}

/** A flag for each of `length` codes, of which the last may have no count. */
function flagsOf(counts: Int32Array, length = counts.length): Uint8Array {
  const flags = new Uint8Array(length);
  for (let code = 0; code < counts.length; code++) if (counts[code]! > 0) flags[code] = 1;
  return flags;
}

function usersMarked(marks: Uint8Array, isKnown: Uint8Array, known: 0 | 1): Int32Array {
  const users = new Int32Array(marks.length);
  let count = 0;
  for (let user = 0; user < marks.length; user++)
    if (marks[user] && isKnown[user] === known) users[count++] = user;
  return users.slice(0, count);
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
  readonly #isTrained: Uint8Array;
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
    const isKnown = flagsOf(userCounts, Math.max(heldOut.rows, userCounts.length));
    this.#isTrained = flagsOf(itemCounts, Math.max(heldOut.columns, itemCounts.length));
    this.#filter = { allowed: this.#isTrained.slice(0, itemCounts.length), skip };
    this.#trainedUsers = isKnown.reduce((users, flag) => users + flag, 0);
    const marks = new Uint8Array(heldOut.rows);
    let coldRows = 0;
    for (const page of entryPages(heldOut)) coldRows += markTested(page, isKnown, this.#isTrained, marks);
    this.coldRows = coldRows;
    this.users = usersMarked(marks, isKnown, 1);
    this.coldUsers = usersMarked(marks, isKnown, 0);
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
        const some = places.map((place) => users[place]!);
        for await (const page of by.topK(some, length, filter)) {
          for (let at = 0; at < page.items.length; at += length) {
            const place = places[done++]!;
            if (hasSignal(by, page.items[at]!, page.scores[at]!)) add(place, page, at);
            else silent.push(place);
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
        users.forEach((_, place) => add(place, list, 0));
    });
  }

  /** `listAll` gives `add` a list of `length` for each place in `users`. */
  async #tally(
    users: Int32Array,
    { cutoffs, report }: MeasureOptions,
    listAll: (length: number, add: AddList) => Promise<void>,
  ): Promise<Measured> {
    const { itemCounts } = this;
    const tally = new RankingTally(this.#k, itemCounts.length, cutoffs);
    const length = Math.min(tally.lengths.at(-1)! + 1, MAX_LIST_LENGTH);
    const rows = new Int32Array(users.length);
    const column = (): Float32Array => new Float32Array(users.length);
    const values = {
      precision: column(),
      recall: column(),
      ndcg: column(),
      map: column(),
      hitRate: column(),
    };
    let done = 0;
    await listAll(length, (place, page, start) => {
      if (done++ % REPORTED_USERS === 0) report?.(done / users.length);
      rows[place] = tally.expect(this.#rows.columnsOf(users[place]!), this.#isTrained);
      const { precision, recall, ndcg, map, hitRate } = tally.addList(page, start, length);
      values.precision[place] = precision;
      values.recall[place] = recall;
      values.ndcg[place] = ndcg;
      values.map[place] = map;
      values.hitRate[place] = hitRate;
    });
    const spread = users.length
      ? listSpread(tally.listed, itemCounts, this.#trainedUsers)
      : { coverage: null };
    return {
      ranking: { ...tally.result(), ...spread },
      figures: { users, rows, values },
      atK: tally.lengths.map((k) => ({ k, ...tally.result(k) })),
      byItem: { wanted: tally.wanted, found: tally.found },
    };
  }
}

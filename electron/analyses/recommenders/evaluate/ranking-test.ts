import type { HostCsr } from '../../../common/arrays.ts';
import type { Session } from '../../analysis.ts';
import { hasSignal, type ListFilter, type Scorer, type SeenItems } from '../model.ts';
import { popularModel } from '../models/popular/model.ts';
import type { RatingsProfile } from '../split/views.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import { entryPages, offsetsOf } from './entries.ts';
import { RankingTally, type ListOutcome } from './ranking-metrics.ts';
import type { Ranking } from './results.ts';

/** The history's metrics come from at most this many users, since ranking can cost more than training. */
const HISTORY_USERS = 5000;
/** The final metrics come from a sample too where users × items pass this, but from no fewer users than the next. */
const MOST_SCORES = 2 ** 36;
const LEAST_RANKED_USERS = 100_000;

function evenSample(users: Int32Array, most: number): Int32Array {
  if (users.length <= most) return users;
  return Int32Array.from({ length: most }, (_, at) => users[Math.floor((at * users.length) / most)]!);
}

type ListVisitor = (user: number, outcome: ListOutcome, relevant: Int32Array) => void;

/** Held-out rows to rank against. Rows of users or items that were never trained are dropped and counted. */
export class RankingTest {
  readonly coldRows: number;
  /** Those with a row left. */
  readonly users: Int32Array;
  /** Evenly spread samples of them, for the final metrics and for the history's. */
  readonly rankedUsers: Int32Array;
  readonly historyUsers: Int32Array;
  /** Training ratings of each user and each item. */
  readonly userCounts: Int32Array;
  readonly itemCounts: Int32Array;
  readonly popular: Scorer;
  readonly #heldOut: HostCsr;
  readonly #offsets: Float64Array;
  readonly #k: number;
  readonly #filter: ListFilter;

  /** `skip` holds each user's own items, unless lists may hold them. */
  constructor(session: Session, heldOut: HostCsr, k: number, profile: RatingsProfile, skip?: SeenItems) {
    const userCounts = (this.userCounts = profile.userCounts.read());
    const itemCounts = (this.itemCounts = profile.itemCounts.read());
    this.popular = popularModel(session.backend, userCounts.length, itemCounts);
    this.#heldOut = heldOut;
    this.#offsets = offsetsOf(heldOut);
    this.#k = k;
    this.#filter = { allowed: Uint8Array.from(itemCounts, Math.sign), skip };
    const users: number[] = [];
    let coldRows = 0;
    for (const { rows, columns } of entryPages(heldOut)) {
      for (let at = 0; at < rows.length; at++) {
        if (!userCounts[rows[at]!] || !itemCounts[columns[at]!]) coldRows++;
        else if (users[users.length - 1] !== rows[at]) users.push(rows[at]!);
      }
    }
    this.coldRows = coldRows;
    this.users = Int32Array.from(users);
    this.rankedUsers = evenSample(
      this.users,
      Math.max(LEAST_RANKED_USERS, Math.floor(MOST_SCORES / itemCounts.length)),
    );
    this.historyUsers = evenSample(this.users, HISTORY_USERS);
  }

  /** A user whom the model says nothing of gets the most popular items, as in any list. */
  async score(scorer: Scorer, users: Int32Array, visit?: ListVisitor): Promise<Ranking> {
    const { itemCounts } = this;
    const tally = new RankingTally(this.#k, itemCounts.length);
    const length = Math.min(this.#k + 1, MAX_LIST_LENGTH);
    /** Returns the users without a signal. */
    const rank = async (by: Scorer, some: Int32Array): Promise<Int32Array> => {
      const silent: number[] = [];
      let done = 0;
      for await (const { items, scores } of by.topK(some, length, this.#filter)) {
        for (let at = 0; at < items.length; at += length) {
          const user = some[done++]!;
          if (!hasSignal(by, items[at]!, scores[at]!)) {
            silent.push(user);
            continue;
          }
          const start = this.#offsets[user]!;
          const relevant = this.#heldOut.indices
            .read(start, this.#offsets[user + 1]! - start)
            .filter((item) => itemCounts[item]);
          const list = { items: items.subarray(at, at + length), scores: scores.subarray(at, at + length) };
          const outcome = tally.add(list, relevant);
          visit?.(user, outcome, relevant);
        }
      }
      return Int32Array.from(silent);
    };
    const silent = await rank(scorer, users);
    if (silent.length > 0) await rank(this.popular, silent);
    return tally.result(itemCounts.filter((count) => count > 0).length);
  }
}

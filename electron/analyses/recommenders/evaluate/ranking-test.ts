import type { HostCsr } from '../../../common/arrays.ts';
import type { FactorModel } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { MAX_LIST_LENGTH } from '../least-squares/parameters.ts';
import type { Ranking } from './results.ts';
import { InputError } from '../../../common/errors.ts';
import { hasSignal, popularityModel, topLists } from '../factors/top-lists.ts';
import { entryPages, offsetsOf } from './entries.ts';
import { RankingTally } from './ranking-metrics.ts';

/** The history's metrics come from at most this many users, since ranking can cost more than training. */
const HISTORY_USERS = 5000;

export interface Catalogue {
  /** Training ratings of each user and each item. */
  userCounts: Int32Array;
  itemCounts: Int32Array;
  /** Flags the items that have any. */
  trained: DeviceArray<'uint8'>;
}

export type ListVisitor = (user: number, hits: number[], relevant: Int32Array) => void;

/** Held-out rows to rank against. Rows of users or items that were never trained are dropped and counted. */
export class RankingTest {
  readonly coldRows: number;
  /** Those with a row left. */
  readonly users: Int32Array;
  /** An evenly spread sample of them. */
  readonly historyUsers: Int32Array;
  readonly #heldOut: HostCsr;
  readonly #offsets: Float64Array;
  readonly #seen: DeviceCsr | undefined;
  readonly #catalogue: Catalogue;

  /** `seen` holds each user's own items, unless lists may hold them. */
  constructor(heldOut: HostCsr, seen: DeviceCsr | undefined, catalogue: Catalogue) {
    this.#heldOut = heldOut;
    this.#offsets = offsetsOf(heldOut);
    this.#seen = seen;
    this.#catalogue = catalogue;
    const users: number[] = [];
    let coldRows = 0;
    for (const { rows, columns } of entryPages(heldOut)) {
      for (let at = 0; at < rows.length; at++) {
        if (!catalogue.userCounts[rows[at]!] || !catalogue.itemCounts[columns[at]!]) coldRows++;
        else if (users[users.length - 1] !== rows[at]) users.push(rows[at]!);
      }
    }
    this.coldRows = coldRows;
    this.users = Int32Array.from(users);
    const length = Math.min(users.length, HISTORY_USERS);
    this.historyUsers = Int32Array.from(
      { length },
      (_, at) => users[Math.floor((at * users.length) / length)]!,
    );
  }

  /** A user whom the model says nothing of gets the most popular items, as in any list. Without a model, all do. */
  async score(
    backend: Backend,
    model: FactorModel | undefined,
    k: number,
    users: Int32Array,
    visit?: ListVisitor,
  ): Promise<Ranking> {
    const { userCounts, itemCounts, trained } = this.#catalogue;
    const tally = new RankingTally(k, itemCounts.length);
    const length = Math.min(k + 1, MAX_LIST_LENGTH);
    /** Returns the users without a signal. */
    const rank = async (by: FactorModel, some: Int32Array): Promise<Int32Array> => {
      const silent: number[] = [];
      const request = { model: by, users: some, k: length, skip: this.#seen, allowed: trained };
      for await (const page of topLists(backend, request)) {
        page.users.forEach((user, at) => {
          const place = [at * length, (at + 1) * length];
          const list = { items: page.items.subarray(...place), scores: page.scores.subarray(...place) };
          if (by === model && !hasSignal(list.scores[0]!)) return silent.push(user);
          const start = this.#offsets[user]!;
          const relevant = this.#heldOut.indices
            .read(start, this.#offsets[user + 1]! - start)
            .filter((item) => itemCounts[item]);
          const hits = tally.add(list, relevant);
          visit?.(user, hits, relevant);
        });
      }
      return Int32Array.from(silent);
    };
    const left = model ? await rank(model, users) : users;
    if (left.length > 0) {
      await withScope(backend, async (scope) =>
        rank(await popularityModel(backend, scope, userCounts.length, itemCounts), left),
      );
    }
    return tally.result(itemCounts.filter((count) => count > 0).length);
  }
}

/** Undefined if no user has a row left to rank against, which early stopping cannot do without. */
export function usableValidation(
  validation: RankingTest | undefined,
  earlyStopping: boolean,
): RankingTest | undefined {
  if (validation?.users.length) return validation;
  if (earlyStopping)
    throw new InputError(
      'Every validation row has a new user or item, so there is nothing to stop early on.',
    );
  return undefined;
}

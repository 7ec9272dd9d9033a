import type { HostCsr } from '../../../common/arrays.ts';
import type { FactorModel } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import type { Ranking } from '../../../common/descriptors/recommender-results.ts';
import { InputError } from '../../../common/errors.ts';
import { topLists } from '../top-lists.ts';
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

export type ListVisitor = (user: number, list: Int32Array, relevant: Int32Array) => void;

/** Held-out rows to rank against. Rows of users or items that were never trained are dropped and counted. */
export class RankingTest {
  readonly coldRows: number;
  /** Those with a row left. */
  readonly users: Int32Array;
  /** An evenly spread sample of them. */
  readonly historyUsers: Int32Array;
  readonly #heldOut: HostCsr;
  readonly #offsets: Float64Array;
  readonly #seen: DeviceCsr;
  readonly #catalogue: Catalogue;

  /** `seen` holds each user's own items, which are not ranked. */
  constructor(heldOut: HostCsr, seen: DeviceCsr, catalogue: Catalogue) {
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

  async score(
    backend: Backend,
    model: FactorModel,
    k: number,
    users: Int32Array,
    visit?: ListVisitor,
  ): Promise<Ranking> {
    const { itemCounts, trained } = this.#catalogue;
    const tally = new RankingTally(k, itemCounts.length);
    for await (const page of topLists(backend, { model, users, k, skip: this.#seen, allowed: trained })) {
      page.users.forEach((user, at) => {
        const start = this.#offsets[user]!;
        const relevant = this.#heldOut.indices
          .read(start, this.#offsets[user + 1]! - start)
          .filter((item) => itemCounts[item]);
        const list = page.items.subarray(at * k, (at + 1) * k);
        tally.add(list, relevant);
        visit?.(user, list, relevant);
      });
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

// What a model that scores from a history is given: a weight for each of a user's items, and a factor for each item's
// score. Neither enters what the model learns. A run saves them, so that a question need not split the dataset again.
import type { HostCsr } from '../../../common/arrays.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import { rowOf, type History, type StoredRun, type UserRow, type Users } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import type { RatingsSplit } from '../split/views.ts';
import type { ChosenTimes, RecencyChoice } from '../time/parameters.ts';
import { itemTrends, type ItemTrends } from '../time/trend.ts';
import { openMatrix, saveChunk, saveMatrix } from './stored-matrix.ts';

const HISTORIES = { name: 'history', values: 'weights' };
const BOOSTS = 'item-boosts';
const TREND = 'item-trend';

export interface WeightedHistories extends ItemTrends {
  /** The known users. Without values, every weight is 1. */
  matrix: HostCsr;
  /** A new user's item weighs this to the power of its steps from the end. */
  recency: number;
}

export function weighHistories(
  session: Session,
  split: RatingsSplit,
  choice: RecencyChoice,
): { histories: WeightedHistories; chosen: ChosenTimes } {
  const { recency } = choice;
  const { chosen, ...trends } = itemTrends(session, split, choice);
  const matrix =
    recency < 1
      ? session.views.times(session.dataset, split).stepped(recency)
      : { ...split.train, values: undefined };
  return { histories: { matrix, recency, ...trends }, chosen };
}

export function saveTrends(arrays: ArrayStore, { boosts, fallbackScores }: ItemTrends): void {
  if (boosts) saveChunk(arrays, BOOSTS, 'float32', boosts);
  if (fallbackScores) saveChunk(arrays, TREND, 'float32', fallbackScores);
}

export function openTrends(arrays: ArrayStore): ItemTrends {
  const [boosts, fallbackScores] = [BOOSTS, TREND].map((name) =>
    arrays.has(name) ? arrays.open(name, 'float32').read() : undefined,
  );
  return { boosts, fallbackScores };
}

export function saveHistories(arrays: ArrayStore, histories: WeightedHistories): void {
  saveMatrix(arrays, HISTORIES, histories.matrix);
  saveTrends(arrays, histories);
}

export function openHistories({ session, arrays }: StoredRun, recency: number): WeightedHistories {
  return {
    matrix: openMatrix(arrays, HISTORIES, session.dataset.ids('items').length),
    recency,
    ...openTrends(arrays),
  };
}

/** A user's items, with their weights for values. The code −1 has none. */
export function weightedRow({ matrix, recency }: WeightedHistories, user: number | History): UserRow {
  if (typeof user === 'number') return user < 0 ? { items: new Int32Array() } : rowOf(matrix, user);
  return {
    items: user.items,
    values: user.steps && Float32Array.from(user.steps, (later) => recency ** later),
  };
}

/** Some rows of a matrix, or of a few rows that stand for one. */
export interface ChosenRows {
  left: HostCsr | UserRow[];
  rows: Int32Array;
}

/** A single user is read from their own row, which saves checking the whole matrix, unless rows to skip go by codes. */
export function chooseRows(histories: WeightedHistories, users: Users, skips: boolean): ChosenRows {
  if (users instanceof Int32Array && (skips || users.some((user) => user !== users[0])))
    return { left: histories.matrix, rows: users };
  const distinct = [...new Set<number | History>(users)];
  const places = new Map(distinct.map((user, row) => [user, row]));
  return {
    left: distinct.map((user) => weightedRow(histories, user)),
    rows: countingTo(users.length).map((at) => places.get(users[at]!)!),
  };
}

/** Each item as the whole history of a user. */
export function eachAlone(items: Int32Array, weights?: Float32Array): ChosenRows {
  return {
    left: Array.from(items, (item) => ({
      items: Int32Array.of(item),
      values: weights?.slice(item, item + 1),
    })),
    rows: countingTo(items.length),
  };
}

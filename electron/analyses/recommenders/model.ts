// A model is whatever can score. Evaluation, baselines, questions and exports know nothing else of it. Users and items
// go by their codes, and every call takes a batch, so that a model can keep its work in one kernel.
import type { HostCsr } from '../../common/arrays.ts';
import type { PredictionErrors, TopLists } from '../../common/backend/als-ops.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import type { Scope } from '../../common/backend/scope.ts';
import type { RunRecord } from '../../common/run.ts';
import type { ArrayStore, Session } from '../analysis.ts';
import type { UserRow } from './sparse-products.ts';

export type ModelSide = 'users' | 'items';

export type { UserRow };

/** What a new user says of some items, all of which the model trained. */
export interface History extends Required<UserRow> {
  /** How many of the user's items came after each. Without this, all are equally recent. */
  steps?: Int32Array;
}

export type Users = Int32Array | History[];

/** Users by items, for a model that computes on the host or on the device. */
export interface SeenItems {
  matrix: HostCsr;
  onDevice(): Promise<DeviceCsr>;
}

export interface ListFilter {
  /** A flag for each item. */
  allowed: Uint8Array;
  /** What each known user may not be given. */
  skip?: SeenItems;
}

/** Ratings on the device, with the users and items that were never trained marked as unknown. */
export type RatedPart = Pick<PredictionErrors, 'matrix' | 'userMap' | 'itemMap' | 'predictions'>;

/** The part of a model that is measured while it trains, when it need only answer for known users. */
export interface Scorer<Who extends Users = Int32Array> {
  /** A list for each user, in order, a page at a time. It may leave out items that score 0. `k` is at most `MAX_LIST_LENGTH`. */
  topK(users: Who, k: number, filter: ListFilter): AsyncIterable<TopLists>;
  /** One score for each user and the item beside it. The code −1 stands for one that was never trained. */
  score(users: Who, items: Int32Array): Promise<Float32Array>;
  /** It is given the code of a user or an item without training ratings too, and −1 only for one that the dataset lacks. */
  readonly scoresUntrained?: boolean;
  /** A list whose best score is smaller than this says nothing, and gives way to the most popular items. */
  readonly leastSignal?: number;
  /** A score for each item, from a model that knows what is trending. Its fallback lists go by these. */
  readonly fallbackScores?: Float32Array;
  /** `topK` takes test users who were never trained, so they need no fallback. */
  readonly listsNewUsers?: boolean;
  /** The sums of the errors of `score`, from a model that has a faster way to them. */
  errorSums?(part: RatedPart): Promise<{ squared: number; absolute: number }>;
}

export interface ScoreParts {
  base: number;
  contributions: number[];
}

/** Splits one user's scores into a base, and a contribution from each item of `history`. */
export interface Explainer {
  history: UserRow;
  partsOf(item: number): ScoreParts | Promise<ScoreParts>;
}

export interface Embedding {
  factors: Float32Array;
  bias: number;
}

export interface Model extends Scorer<Users> {
  explain?(user: number | History): Promise<Explainer>;
  /** As `topK`, with cosines for scores. An item may be in its own list. */
  similar?(items: Int32Array, k: number, allowed: Uint8Array): AsyncIterable<TopLists>;
  /** A row for each item, all of one length. */
  itemVectors?(items: Int32Array): Float32Array;
  userVector?(history: History): Promise<Embedding>;
}

/** What a model is loaded from, for the length of one session. */
export interface StoredRun<Parameters = unknown> {
  readonly session: Session;
  readonly run: RunRecord;
  readonly arrays: ArrayStore;
  readonly parameters: Parameters;
  /** The training ratings of each; 0 for one that the run never trained. */
  counts(side: ModelSide): Promise<Int32Array>;
  /** The ratings that the model knows its users by. It repeats the split, and so reads the whole dataset. */
  trainingRatings(): HostCsr;
  /** Kept for later questions to the same run. */
  resident<T>(slot: string, build: (scope: Scope) => Promise<T> | T, key?: unknown): Promise<T>;
}

export function rowOf(matrix: HostCsr, user: number): UserRow {
  const [begin, end] = Array.from(matrix.offsets.read(user, 2), Number) as [number, number];
  return { items: matrix.indices.read(begin, end - begin), values: matrix.values?.read(begin, end - begin) };
}

/** What `score` is given for a code, which may be none of the dataset's. `counts` are the training ratings of its side. */
export function scoredCode(
  { scoresUntrained }: Pick<Scorer, 'scoresUntrained'>,
  counts: Int32Array,
  code: number,
): number {
  return (scoresUntrained ? code < counts.length : counts[code]) ? code : -1;
}

export function hasSignal(
  { leastSignal }: Pick<Scorer, 'leastSignal'>,
  item: number,
  score: number,
): boolean {
  return leastSignal === undefined || (item >= 0 && Math.abs(score) >= leastSignal);
}

import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';
import type { MergeRule, SplitParameters } from './parameters.ts';

export type SplitChoice = SplitParameters & {
  merge: MergeRule;
  seed: number;
  /** The length of a ranking model's lists. A model of ratings has none. */
  top?: number;
  cutoffs?: number[];
  includeSeen?: boolean;
};

export interface RatingsProfile {
  /** Entries in each row and in each column. */
  userCounts: HostArray<'int32'>;
  itemCounts: HostArray<'int32'>;
  mean: number;
  deviation: number;
}

/**
 * Matrices of users by items. A test dataset's ids have the training dataset's codes, and those that only
 * the test dataset has come after them.
 */
export interface RatingsSplit {
  /** Equal for equal splits. */
  key: unknown;
  train: HostCsr;
  profile: RatingsProfile;
  validation?: HostCsr;
  test?: HostCsr;
  /** The training and the validation entries together. */
  known: HostCsr;
  /** What lists leave out: each of those two, with the pairs that it lacks only because they were not chosen. */
  seen: Record<KnownPart, HostCsr>;
  /** The test pairs that are also seen. `test` has them only if lists may hold seen items. */
  repeatRows: number;
  /** The pairs of a test dataset of ratings that are also known. They are repeats, unless it has no others. */
  sharedRatings: number;
  /** The part of each of the dataset's rows, where they were cut by time. */
  rowParts?: HostArray<'uint8'>;
  /** No part is the dataset's whole matrix. */
  isCut: boolean;
  /** In a ranking, the pairs that are in no part because their value is 0 or less. */
  unchosenPairs: number;
}

export type SplitPart = 'train' | 'validation' | 'test';
export type KnownPart = 'train' | 'known';

/** A run whose model another goes on from. */
export interface Ancestor {
  dataset: Dataset;
  choice: SplitChoice;
}

export interface Confidence {
  alpha: number;
  confidence: 'log' | 'linear';
}

export interface RatingsViews {
  /** Users by items, with repeated pairs merged. */
  ratings(dataset: Dataset, merge: MergeRule): HostCsr;
  /** One user's items in ascending order, found without building that matrix. */
  itemsOf(dataset: Dataset, user: number): Int32Array;
  split(dataset: Dataset, choice: SplitChoice, testDataset: Dataset | undefined): RatingsSplit;
  /** The dataset's own rows in a part, in order. One whose pair is in no part, such as a return, counts as training. */
  rowsOfPart(dataset: Dataset, choice: SplitChoice, part: SplitPart): Int32Array;
  /** The held-out rows that are no secret: the shared ratings, and any that an ancestor trained on. */
  leakedRows(dataset: Dataset, split: RatingsSplit, ancestors: Ancestor[]): number;
  /** As native/core/views/error_groups.h describes. Returns the cold rows. */
  addErrorGroups(
    page: RatingsProfile & {
      ratings: HostCsr;
      first: number;
      predicted: Float32Array;
      edges: Float64Array;
      table: Float64Array;
    },
  ): number;
  /** Adds each user's squared and absolute errors among the predictions for the entries from `first`. */
  addUserErrors(page: {
    ratings: HostCsr;
    first: number;
    predicted: Float32Array;
    squared: Float64Array;
    absolute: Float64Array;
  }): void;
  /** The training matrix, with each value turned into its confidence less 1. */
  confidenceWeights(split: RatingsSplit, confidence: Confidence): HostCsr;
  /** Nearly the largest singular value of those confidences. A λ above it shrinks every factor to 0. */
  leadingStrength(split: RatingsSplit, confidence: Confidence): number;
  /**
   * Items by users, of the split's training matrix or its weights, which `key` tells apart. It is for data too large
   * to hold twice, so the dataset's whole matrix is first let go if the split has no more need of it.
   */
  transposed(
    dataset: Dataset,
    merge: MergeRule,
    split: Pick<RatingsSplit, 'isCut'>,
    matrix: HostCsr,
    key: unknown,
  ): HostCsr;
  /** One row an item: uniform in [0, scale), or 0 for an item with nothing to train on. */
  randomItemFactors(split: RatingsSplit, factors: number, scale: number, seed: number): HostArray<'float32'>;
}

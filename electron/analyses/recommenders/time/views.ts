import type { HostCsr } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';
import type { KnownPart, RatingsSplit } from '../split/views.ts';

/**
 * When the rows of one part of a ranking's split took place, in the dataset's own units. A row is as old as it is
 * earlier than the latest, and weighs 2^(−age / halfLife). Without a half-life, or without times, each weighs 1.
 */
export interface PartTimes {
  /** From the first row to the latest, but for stray times. */
  span(): number;
  /** The weights of each item's rows, summed. */
  itemActivity(halfLife?: number): Float64Array;
  /** The part's matrix, with the weights of each pair's rows summed. */
  decayed(halfLife?: number): HostCsr;
  /** The part's matrix, with ratio^n for an item that n others of the user's came after. */
  stepped(ratio: number): HostCsr;
  /** Of that matrix's confidences less 1: the same, with each confidence times that weight. */
  steppedConfidences(ratio: number, confidences: HostCsr): HostCsr;
  /** Each user's rows in order, with their repeats; and items by users, with each row's place in that order. */
  sequences(): { timeline: HostCsr; places: HostCsr };
}

export interface TimeViews {
  times(dataset: Dataset, split: RatingsSplit, part?: KnownPart): PartTimes;
}

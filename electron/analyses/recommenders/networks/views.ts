import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { KnownPart, RatingsProfile, RatingsSplit } from '../split/views.ts';

/** Some entries of a ratings matrix, in order of user. */
export interface Ratings {
  users: Int32Array;
  items: Int32Array;
  values: Float32Array;
}

/** A ratings matrix that answers for a batch of entries in the time that the batch takes. An answer lasts until the next. */
export interface RatingsTable extends RatingsProfile {
  key: unknown;
  matrix: HostCsr;
  /** One of an epoch's batches, which together hold each rating once. With no more steps than ratings, none is empty. */
  batch(steps: number, step: number, epochSeed: number): Ratings;
  /** For each of the batch, its item, and then this many random `candidates` that its user lacks. */
  drawAgainst(batch: Ratings, candidates: Int32Array, negatives: number, seed: number): Int32Array;
}

/** How many edges each node has, in all and at each level. */
export type Counted = Record<'degrees' | 'counts', Int32Array>;

export type GraphSides = 'users' | 'items' | 'both';

/** Ratings as a graph whose nodes are the users and then the items. */
export interface RatingGraph {
  /** For each node of the chosen sides, a row for each rating level. There is a column for every node. */
  lists: HostCsr;
  /** Takes these ratings off the counts, and gives their entries in `lists`, which last until the next call. */
  leaveOut(ratings: Ratings, edges: Counted): Float64Array;
  /** The same entries with one row a node, and the level of each as its type. */
  byNode(): { matrix: HostCsr; types: HostArray<'int32'> };
}

export interface RatingGraphViews {
  ratingsTable(split: RatingsSplit, part: KnownPart): RatingsTable;
  /** A rating's level is the number of `bounds` that it is above. */
  ratingGraph(split: RatingsSplit, part: KnownPart, bounds: Float32Array, sides: GraphSides): RatingGraph;
}

// What may be asked of a trained recommender, and what comes back. Users and items go by their ids as typed.
import { z } from 'zod';
import { conditionsSchema } from '../../../common/conditions/schema.ts';
import { formatFloat32 } from '../../../common/datasets/profile.ts';
import type { Nouns } from '../../../common/datasets/words.ts';
import { formatQuantity } from '../../../common/format.ts';

export const USUAL_LIST_LENGTH = 10;

/** An item must pass every part. */
export const restrictionSchema = z.object({
  where: conditionsSchema.optional(),
  allow: z.array(z.string()).optional(),
  deny: z.array(z.string()).optional(),
  minRatings: z.int().min(0).optional(),
});
export type Restriction = z.infer<typeof restrictionSchema>;

export const givenRatingSchema = z.object({ item: z.string(), value: z.float32() });
export type GivenRating = z.infer<typeof givenRatingSchema>;

export const listRequestSchema = z.object({
  top: z.int().min(1).default(USUAL_LIST_LENGTH),
  /** Replaces the whole of the one that the dataset keeps. */
  restriction: restrictionSchema.optional(),
  explain: z.boolean().optional(),
  /** Lets a list hold the user's own items. By default it does if the run was tested so. */
  includeSeen: z.boolean().optional(),
});
export type ListRequest = z.infer<typeof listRequestSchema>;

/** A user or an item. */
export interface Named {
  id: string;
  name: string;
  /** How many of its ratings the run trained on. */
  ratings: number;
  /** The value of its first categorical attribute, such as a genre. */
  about?: string;
}

/** score = base + the contributions of `because` + others + remainder. */
export interface Explanation {
  /** The mean with the user's and the item's bias, or 0 without biases. */
  base: number;
  /** The rated items that add the most. */
  because: { id: string; name: string; value: number | null; contribution: number }[];
  /** The contributions of all the other rated items. */
  others: number;
  /** How far training left the user from the exact solution for the final items; in LightGCN, their own embedding's part. */
  remainder: number;
}

export interface ScoredItem extends Named {
  score: number;
  /** The run never trained it, so its score follows the cold rule. */
  untrained?: true;
  explanation?: Explanation;
}

const NAMED_REASONS = 3;
const LOW_SHARE = 0.7;
/** Beside the largest contribution, one below this share of it is not worth naming. */
const MINOR_SHARE = 0.15;

/** Nor is one below this share of the score: a fiftieth of a star, or so. */
const NEGLIGIBLE_SHARE = 0.005;

/**
 * The user's items behind a score, each with the rating or the count that they gave it. None when the biases alone would
 * have scored the item as high.
 */
export function mainReasons({ id: own, score, explanation }: ScoredItem, { isLog, event }: Nouns): string[] {
  if (!explanation || score <= explanation.base) return [];
  const { because } = explanation;
  const least = Math.max(MINOR_SHARE * (because[0]?.contribution ?? 0), NEGLIGIBLE_SHARE * Math.abs(score));
  const given = (value: number): string => {
    const text = formatFloat32(value);
    if (!isLog) return ` (rated ${text})`;
    if (value === 1) return '';
    return Number.isInteger(value) && event !== 'purchase' && event !== 'interaction'
      ? ` (${formatQuantity(value, event)})`
      : ` (×${text})`;
  };
  // A rating far under the user's usual ones speaks for the items that are unlike it.
  const isDislike = (value: number | null): boolean =>
    !isLog && (value ?? Infinity) < LOW_SHARE * explanation.base;
  return because
    .slice(0, NAMED_REASONS)
    .filter(({ contribution }) => contribution >= least)
    .map(
      ({ id, name, value }) =>
        (id === own ? 'choosing it before' : isDislike(value) ? `disliking ${name}` : name) +
        (value === null ? '' : given(value)),
    );
}

export type FallbackReason = 'unknown-user' | 'untrained-user' | 'no-ratings' | 'no-signal';

export const fallbackCauses: Record<FallbackReason, string> = {
  'unknown-user': 'The dataset has no such user',
  'untrained-user': 'The run trained on none of this user’s ratings',
  'no-ratings': 'No item that the run trained on has been rated',
  'no-signal': 'This user’s items say nothing of any other item',
};

export interface Recommendations {
  user?: Named;
  items: ScoredItem[];
  /** Present when these are just the popular items. A score is then the item's number of ratings. */
  fallback?: FallbackReason;
  /** The fallback is the trending items instead, each scored by its trend. */
  trending?: true;
  /** In a rating model's default list, items with fewer ratings than this come only after all the others. */
  wellRatedFrom?: number;
}

export function fallbackTitle({ trending }: Recommendations): string {
  return `Fallback: the ${trending ? 'trending' : 'most popular'} items.`;
}

/** A score learnt from fewer ratings than this is mostly luck. */
export const FEW_RATINGS = 5;

export function restsOnFewRatings({ items, fallback }: Recommendations): boolean {
  return !fallback && items.filter(({ ratings }) => ratings < FEW_RATINGS).length > items.length / 3;
}

export interface NewUserRecommendations extends Recommendations {
  /** The user's vector, in a model that has one. */
  factors?: number[];
  bias?: number;
  /** Rated items that the run never trained, and that so say nothing of a taste. */
  ignored: string[];
}

export interface HistoryRow extends Named {
  value: number | null;
  /** In the test or the validation part. */
  heldOut: boolean;
  /** Of the user's latest row of this item. */
  time?: number;
}

export interface SimilarItems {
  item: Named;
  /** A score is a cosine. Empty if the run never trained the item. */
  items: ScoredItem[];
  /** Items with fewer ratings than this come only after all the others. */
  wellKnownFrom: number;
}

export type Facet = { name: string } & (
  | { type: 'text'; values: { value: string; items: number }[]; multiValued: boolean }
  | { type: 'number'; least: number; most: number }
);

export interface ModelOverview {
  /** The item attributes that can restrict a list or colour the map. */
  facets: Facet[];
  /** Absent without a value column. */
  scale?: { least: number; most: number; median: number; step: number };
}

export interface MapPoint extends Named {
  /** Both from −1 to 1. */
  x: number;
  y: number;
  /** One for each of the overview's facets. */
  facets: (string[] | number)[];
}

export interface ItemMap {
  /** The most rated first. */
  points: MapPoint[];
  trainedItems: number;
}

export interface ItemList {
  /** The file's name, without its folder. */
  file: string;
  ids: string[];
  /** What to tell the user of rows that name no item. */
  notices: string[];
}

export interface ScoredPair {
  user: string;
  item: string;
  userName: string;
  itemName: string;
  score: number;
  /** The side that the run never trained. */
  cold: 'user' | 'item' | 'both' | null;
}

export interface PairScores {
  /** The first of them, in the file's order. */
  pairs: ScoredPair[];
  rows: number;
  coldRows: number;
  notices: string[];
}

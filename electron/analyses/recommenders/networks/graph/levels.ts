import { chunksOf, distinctValues, type HostArray } from '../../../../common/arrays.ts';

/** Enough for half stars, and for a scale from 0 to 10. */
export const MOST_LEVELS = 11;
const QUANTILE_SAMPLE = 1 << 16;

export function levelOf(bounds: ArrayLike<number>, rating: number): number {
  let level = 0;
  while (level < bounds.length && rating > bounds[level]!) level++;
  return level;
}

function quantiles(ratings: HostArray<'float32'>): Float32Array {
  const stride = Math.ceil(ratings.length / QUANTILE_SAMPLE);
  const taken: number[] = [];
  for (const [chunk] of chunksOf(ratings))
    for (let at = 0; at < chunk.length; at += stride) taken.push(chunk[at]!);
  const sorted = Float32Array.from(taken).sort();
  const cuts = Array.from(
    { length: MOST_LEVELS - 1 },
    (_, at) => sorted[Math.floor(((at + 1) * sorted.length) / MOST_LEVELS)]!,
  );
  return Float32Array.from(new Set(cuts));
}

/** What divides ratings into levels: one for each value when there are few, and else ranges of about equal share. */
export function levelBounds(ratings: HostArray<'float32'>): Float32Array {
  const distinct = distinctValues(ratings, MOST_LEVELS);
  return distinct?.slice(1).map((rating, below) => (rating + distinct[below]!) / 2) ?? quantiles(ratings);
}

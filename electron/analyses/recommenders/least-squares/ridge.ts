// The regularisation of a run that was given no λ. It comes from the training part alone, in closed form, so that a
// default run costs no more than any other.
import { TYPICAL_LAMBDA, type Ridge } from './parameters.ts';
import type { Session } from '../../analysis.ts';
import type { Confidence, RatingsProfile, RatingsSplit } from '../split/views.ts';

/**
 * A ridge removes the factors that are weaker than itself. Weighted by √n, pure noise gives factors of about the same
 * strength on data of any size and density, in proportion to its deviation. So one multiple of that suits them all.
 */
const NOISE_EXPONENT = 0.5;
const LAMBDA_PER_DEVIATION = 1.4;
const BIAS_LAMBDA = 3;

/** Under a flat ridge the most used items take nearly all the factors, and the rest are left with none. */
const FREQUENCY_EXPONENT = 0.5;
/** On smaller data λ is this share of the strongest factor, and so can never remove that one. */
const STRENGTH_SHARE = 0.1;
/** A user with fewer items than this cannot be placed along many factors, so a larger λ leaves fewer of them. */
const AMPLE_ITEMS = 16;

/** The ratings of the row that a random rating lies in, as a geometric mean of the two sides. */
function typicalCount({ userCounts, itemCounts }: RatingsProfile): number {
  const [ofUser, ofItem] = [userCounts, itemCounts].map((side) => {
    const counts = side.read();
    let [sum, squares] = [0, 0];
    for (let at = 0; at < counts.length; at++) {
      sum += counts[at]!;
      squares += counts[at]! ** 2;
    }
    return squares / sum;
  });
  return Math.sqrt(ofUser! * ofItem!);
}

/** To three digits, so that the figure shown repeats the run. */
function rounded(lambda: number): number {
  return Number(lambda.toPrecision(3));
}

export function ratingRidge(given: Partial<Ridge> & { biases: boolean }, profile: RatingsProfile): Ridge {
  const { lambda, biases } = given;
  // Without biases the factors carry the mean too, which a ridge of √n would take from the rows with few ratings.
  const { ridgeExponent = lambda === undefined && biases ? NOISE_EXPONENT : 1 } = given;
  const { biasLambda = lambda === undefined ? BIAS_LAMBDA : undefined } = given;
  const chosen = (): number =>
    LAMBDA_PER_DEVIATION *
    (profile.deviation || 1) *
    typicalCount(profile) ** (NOISE_EXPONENT - ridgeExponent);
  return {
    lambda: lambda ?? rounded(chosen()),
    ridgeExponent,
    ...(biases && biasLambda !== undefined && { biasLambda }),
  };
}

function medianCount({ userCounts }: RatingsProfile): number {
  // Only a median below AMPLE_ITEMS matters, so larger counts share a place.
  const [counts, users] = [userCounts.read(), new Float64Array(AMPLE_ITEMS + 1)];
  for (let user = 0; user < counts.length; user++) users[Math.min(counts[user]!, AMPLE_ITEMS)]!++;
  let left = (counts.length - users[0]!) >> 1;
  return users.findIndex((some, count) => count > 0 && (left -= some) < 0);
}

export function rankingRidge(
  { views }: Session,
  split: RatingsSplit,
  given: Confidence & Partial<Ridge>,
): Ridge {
  if (given.lambda !== undefined) return { lambda: given.lambda, ridgeExponent: given.ridgeExponent ?? 0 };
  const plenty = medianCount(split.profile) / AMPLE_ITEMS;
  // Of a user with few items, little is known but what is popular, which a flat ridge favours.
  const { ridgeExponent = Math.floor(10 * FREQUENCY_EXPONENT * plenty) / 10 } = given;
  const usual = Math.min(TYPICAL_LAMBDA.ranking, STRENGTH_SHARE * views.leadingStrength(split, given));
  return {
    lambda: rounded(usual / Math.sqrt(plenty) / typicalCount(split.profile) ** ridgeExponent),
    ridgeExponent,
  };
}

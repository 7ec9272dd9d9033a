// Whether a table's values are ratings to predict, or counts to rank by.
import type { Dataset } from '../../common/dataset.ts';
import { sampleOf } from '../../common/datasets/sample-values.ts';
import { nounsOf, plural } from '../../common/datasets/words.ts';
import { formatCount, formatPercent } from '../../common/format.ts';

export interface FeedbackAdvice {
  analysis: 'als' | 'implicit-als';
  reason: string;
}

/** Half stars from 0 to 10. */
const MOST_RATING_LEVELS = 21;
/** In a long tail, the largest value is at least this many times the median. */
const TAIL_RATIO = 10;
/** No rating scale has this share of its rows on its lowest step. */
const FLOOR_SHARE = 0.5;
/** No shop has more of its rows returned. */
const RETURNS_SHARE = 0.2;

function short(value: number): string {
  return Number.isInteger(value) ? formatCount(value) : String(Number(value.toPrecision(4)));
}

/** `values` are the table's, or an even sample of them; undefined when it has no such column. */
export function adviseOnFeedback(values: Float32Array | undefined): FeedbackAdvice {
  const implicit = (reason: string): FeedbackAdvice => ({ analysis: 'implicit-als', reason });
  const explicit = (reason: string): FeedbackAdvice => ({ analysis: 'als', reason });
  if (!values?.length)
    return implicit('There is no value column, so each row only says that a user chose an item.');

  const sorted = values.toSorted();
  const [least, median, most] = [sorted[0]!, sorted[sorted.length >> 1]!, sorted.at(-1)!];
  const levels = new Set(sorted).size;
  const range = `from ${short(least)} to ${short(most)}`;
  if (least < 0) {
    const negatives = sorted.findLastIndex((value) => value < 0) + 1;
    const bought = sorted.filter((value) => value > 0);
    const others = bought[0] !== bought.at(-1) && adviseOnFeedback(bought);
    // A scale that runs through 0 has about as many rows there as below it.
    const zeros = sorted.length - negatives - bought.length;
    const areReturns =
      negatives < RETURNS_SHARE * sorted.length && zeros < negatives / 2 + sorted.length / 100;
    if (areReturns && others && others.analysis === 'implicit-als')
      return implicit(
        `${others.reason} About ${formatPercent(negatives / sorted.length)} are negative, as returns are.`,
      );
    return explicit(`The values run ${range}, like a rating scale with a negative side.`);
  }
  if (levels === 1) return implicit(`Every value is ${short(least)}, so there is no rating to predict.`);
  if (levels === 2 && least === 0)
    return explicit(`The values are 0 or ${short(most)}, like dislikes and likes.`);

  const positive = sorted.subarray(sorted.findIndex((value) => value > 0));
  if (most >= TAIL_RATIO * positive[positive.length >> 1]!)
    return implicit(
      `The values have a long tail, as counts do: half are ${short(median)} or less, and some reach ${short(most)}.`,
    );
  const floorShare = (sorted.lastIndexOf(1) + 1) / sorted.length;
  if (levels > 2 && floorShare > FLOOR_SHARE && sorted.every(Number.isInteger))
    return implicit(
      `The values look like counts: whole numbers, of which ${Math.round(100 * floorShare)}% are no more than 1.`,
    );
  if (levels <= MOST_RATING_LEVELS)
    return explicit(`The values take ${levels} levels ${range}, like a rating scale.`);
  return explicit(`The values run ${range} with no long tail, like scores.`);
}

/** What the dataset's rows are said to be comes before what its values look like. */
export function feedbackOf({ value, record }: Dataset): FeedbackAdvice {
  const advice = adviseOnFeedback(value && sampleOf(value));
  const { isLog, row } = nounsOf(record);
  const analysis = isLog ? 'implicit-als' : 'als';
  if (!value || !record.words || analysis === advice.analysis) return advice;
  return { analysis, reason: `Its rows are ${plural(row)}.` };
}

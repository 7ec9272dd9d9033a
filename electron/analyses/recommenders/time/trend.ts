// An item's trend is the sum of its training rows, each of which counts half for every half-life of its age.
import { DAY } from '../../../common/datasets/dates.ts';
import type { Session } from '../../analysis.ts';
import type { KnownPart, RatingsSplit } from '../split/views.ts';
import { HALF_LIVES_IN_SPAN, type ChosenTimes, type RecencyChoice } from './parameters.ts';
import type { PartTimes } from './views.ts';

/** The times of a split, with half-lives in the user's unit. */
export class Clock {
  readonly times: PartTimes;
  readonly timeUnit: ChosenTimes['timeUnit'];
  /** That unit in the dataset's. */
  readonly unit: number;

  constructor({ views, dataset }: Session, split: RatingsSplit, part?: KnownPart) {
    this.times = views.times(dataset, split, part);
    [this.timeUnit, this.unit] = dataset.record.plainTimes ? ['step', 1] : ['day', DAY];
  }

  usualHalfLife(kind: keyof typeof HALF_LIVES_IN_SPAN): number {
    return Number((this.times.span() / this.unit / HALF_LIVES_IN_SPAN[kind]).toPrecision(2)) || 1;
  }

  trend(halfLife: number): Float64Array {
    return this.times.itemActivity(halfLife * this.unit);
  }
}

const sumOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/** What a model with a trend has for each item. */
export interface ItemTrends {
  /** Its recent share of the rows over its all-time share, to the power `trend`, which multiplies its scores. */
  boosts?: Float32Array;
  /** The trend itself, for users whom the model knows nothing of. */
  fallbackScores?: Float32Array;
}

export function itemTrends(
  session: Session,
  split: RatingsSplit,
  { trend, trendHalfLife: given }: RecencyChoice,
): ItemTrends & { chosen: ChosenTimes } {
  if (trend === 0) return { chosen: {} };
  const clock = new Clock(session, split);
  const trendHalfLife = given ?? clock.usualHalfLife('trend');
  const [recent, ever] = [clock.trend(trendHalfLife), clock.times.itemActivity()];
  const scale = sumOf(ever) / sumOf(recent);
  return {
    boosts: Float32Array.from(recent, (sum, item) => ((scale * sum) / ever[item]! || 0) ** trend),
    fallbackScores: Float32Array.from(recent),
    chosen: { trendHalfLife, timeUnit: clock.timeUnit },
  };
}

// What the specs of the models that heed time have in common.
import { z } from 'zod';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { phrase } from '../../../common/format.ts';
import type { MemoryQuestion } from '../../../common/memory/need.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { DataShape, Entry } from '../search-space.ts';

/** A half-life that is not given is the span of the training rows over one of these. */
export const HALF_LIVES_IN_SPAN = { trend: 60, own: 2 };

type HalfLife = z.ZodOptional<z.ZodNumber>;

export function halfLifeParameter(
  kind: keyof typeof HALF_LIVES_IN_SPAN,
  title: string,
  what: string,
  advanced = false,
): HalfLife {
  return parameter(z.number().positive().max(1e18).optional(), {
    title,
    help: `The age at which ${what} counts half: in days, or in steps if the times are not dates. By default, the time that the training rows span ÷ ${HALF_LIVES_IN_SPAN[kind]}.`,
    fromData: true,
    typical: kind === 'trend' ? 7 : 180,
    advanced,
  });
}

export const trendHalfLife = halfLifeParameter('trend', 'Trend half-life', 'a row in an item’s trend', true);

/** For any model that scores from a history. */
export const recencyParameters = {
  recency: parameter(z.number().positive().max(1).default(1), {
    title: 'Recency',
    help: 'Each of a user’s items counts this much of the one after it. With 1 all count alike, and with 0.9 the last ten or so decide.',
  }),
  trend: parameter(z.number().min(0).max(4).default(0), {
    title: 'Trend',
    help: 'Multiplies a score by the item’s recent share of the rows over its all-time share, to this power. 1 favours what is in season, and 0 ignores it.',
  }),
  trendHalfLife,
};

export type RecencyChoice = z.output<z.ZodObject<typeof recencyParameters>>;

/** For a search, which has no use for them unless it predicts later rows. */
export function recencySearch({
  isByTime,
}: DataShape): Required<Pick<Entry<RecencyChoice>, 'start' | 'ladders'>> {
  if (!isByTime) return { start: {}, ladders: {} };
  return {
    start: { trend: 1 },
    ladders: {
      trend: [0, 0.25, 0.5, 1, 1.5],
      recency: [0.5, 0.7, 0.85, 0.95, 0.99, 1],
      trendHalfLife: { times: 2 },
    },
  };
}

/** For a model that tells what comes next. Pairs dealt at random would hold no repeats, and come from all times. */
export function splitByTime(
  { hasTime }: DatasetRecord,
  given: Record<string, unknown>,
  isWanted = true,
): { split: 'time' | 'random' } {
  const isCut = given.testDataset === undefined || Number(given.validationFraction) > 0;
  return { split: isWanted && hasTime && isCut ? 'time' : 'random' };
}

/** Whoever gives the trend a half-life wants a trend. */
export function recencyDefaults(_: DatasetRecord, given: Record<string, unknown>): Partial<RecencyChoice> {
  return { trend: given.trendHalfLife === undefined ? 0 : 1 };
}

/** In a result: the half-lives that the run used, and their unit. */
export const timeFields = {
  halfLife: z.number().optional(),
  trendHalfLife: z.number().optional(),
  timeUnit: z.enum(['day', 'step']).optional(),
};

export type ChosenTimes = z.output<z.ZodObject<typeof timeFields>>;

export function timeObstacle({ name, hasTime }: DatasetRecord, subject: string): string | undefined {
  return hasTime
    ? undefined
    : `${subject} needs a time column, and ${name} has none. Import it with one, or do without.`;
}

export function recencyObstacle(
  dataset: DatasetRecord,
  { recency, trend }: RecencyChoice,
): string | undefined {
  if (recency < 1) return timeObstacle(dataset, 'Recency');
  return trend > 0 ? timeObstacle(dataset, 'A trend') : undefined;
}

export function recencyTitle({ recency, trend }: RecencyChoice): string {
  return phrase(recency < 1 && `recency ${recency}`, trend > 0 && 'with trend');
}

/** On the host. Weighing each pair takes far more than weighing each item's. */
export function timeBytes({ dataset }: MemoryQuestion, weighsPairs: boolean): number {
  return dataset.rows * (weighsPairs ? 25 : 3);
}

export function describeHalfLives({ result }: RunRecord): string | undefined {
  const { halfLife, trendHalfLife: ofTrend, timeUnit } = (result ?? {}) as ChosenTimes;
  const length = (count: number): string =>
    `${count.toLocaleString('en-US', { maximumSignificantDigits: 6 })} ${timeUnit}${count === 1 ? '' : 's'}`;
  const sentences = [
    halfLife && `A row counts half after ${length(halfLife)}.`,
    ofTrend && `The trend has a half-life of ${length(ofTrend)}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

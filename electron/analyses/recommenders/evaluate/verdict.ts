// What an interval or a paired difference says, in words.
import { formatDecimal, formatQuantity } from '../../../common/format.ts';
import { headingOf } from '../../../common/project/result-tables.ts';
import type { Interval } from './bootstrap.ts';
import { isError, type Difference, type UserMetric } from './user-figures.ts';

/** A bootstrap over fewer users is too narrow to be believed. */
const LEAST_USERS = 20;

/** Of the first side. `unclear` is an interval that holds 0, and `same` one that holds nothing else. */
export type Verdict = 'better' | 'worse' | 'unclear' | 'same';

export const verdictWords: Record<Verdict, string> = {
  better: 'Clearly better',
  worse: 'Clearly worse',
  unclear: 'Too close to call',
  same: 'The same',
};

export function verdictOf(metric: UserMetric, { low, high, users }: Difference): Verdict {
  if (low === 0 && high === 0) return 'same';
  if (users < LEAST_USERS || (low <= 0 && high >= 0)) return 'unclear';
  return low > 0 === isError(metric) ? 'worse' : 'better';
}

export function formatSigned(value: number): string {
  return `${value < 0 ? '−' : '+'}${formatDecimal(Math.abs(value))}`;
}

/** "0.2480 to 0.2680". */
export function formatRange(
  { low, high }: Omit<Interval, 'mean'>,
  format: (value: number) => string = formatDecimal,
): string {
  return `${format(low)} to ${format(high)}`;
}

/** A sentence or two on the first side's figure less the second's. */
export function describeDifference(
  metric: UserMetric,
  difference: Difference,
  [first, second]: [string, string],
): string {
  const { mean, users } = difference;
  const name = headingOf(metric).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
  const gap = `its ${name} is ${formatDecimal(Math.abs(mean))} ${mean < 0 ? 'lower' : 'higher'} (95% interval ${formatRange(difference, formatSigned)})`;
  const verdict = verdictOf(metric, difference);
  if (verdict === 'same') return `${first} and ${second} have the same ${name} for every user.`;
  if (verdict !== 'unclear')
    return `${first} is ${verdict} than ${second}: ${gap}, which is more than chance.`;
  const doubt =
    users < LEAST_USERS ? `but that rests on only ${formatQuantity(users, 'user')}` : 'which may be chance';
  return `${first} cannot be told from ${second}: ${gap}, ${doubt}.`;
}

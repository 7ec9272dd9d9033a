import { z } from 'zod';
import { formatCount } from './format.ts';

/** An unbiased estimate of a count, with its 95% interval. */
export const countEstimateSchema = z.object({ estimate: z.number(), low: z.number(), high: z.number() });
export type CountEstimate = z.infer<typeof countEstimateSchema>;

const inWords = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  compactDisplay: 'long',
  maximumSignificantDigits: 4,
});

/** "1.876 trillion", with no more digits than an estimate deserves. */
export function formatRoughly(count: number): string {
  if (count < 10_000) return formatCount(Math.round(count));
  return count < 1e15 ? inWords.format(count) : count.toExponential(3).replace('+', '');
}

export function halfWidthOf({ estimate, high }: CountEstimate): number {
  return (high - estimate) / (estimate || 1);
}

/** "about 1.876 trillion ± 2.0%". */
export function formatEstimate(found: CountEstimate): string {
  return `about ${formatRoughly(found.estimate)} ± ${(100 * halfWidthOf(found)).toPrecision(2)}%`;
}

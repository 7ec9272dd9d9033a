import { z } from 'zod';
import { conditionsSchema } from '../conditions/schema.ts';

const least = z.int().positive().optional();

/** Conditions and ranges, which include their ends, are applied first, and then the least activity until it holds for all. */
export const datasetFilterSchema = z.object({
  where: conditionsSchema.optional(),
  minUserRatings: least.describe('Keep users who rated at least this many items'),
  minItemRatings: least.describe('Keep items rated by at least this many users'),
  minDegree: least.describe('Keep vertices with at least this many neighbours'),
  minValue: z.number().optional(),
  maxValue: z.number().optional(),
  minTime: z.number().optional().describe('Seconds since 1970'),
  maxTime: z.number().optional().describe('Seconds since 1970'),
});
export type DatasetFilter = z.infer<typeof datasetFilterSchema>;

/** All that a filter asks of a row, with its ranges as conditions. */
export function conditionsOf(filter: DatasetFilter): string[] {
  const { where = [], minValue, maxValue, minTime, maxTime } = filter;
  const bounds = { '#value >=': minValue, '#value <=': maxValue, '#time >=': minTime, '#time <=': maxTime };
  // With a sign, so that no number of seconds is refused for looking like a year.
  const ranges = Object.entries(bounds).flatMap(([test, bound]) =>
    bound === undefined ? [] : `${test} ${bound < 0 ? '' : '+'}${bound}`,
  );
  return [...ranges, ...where];
}

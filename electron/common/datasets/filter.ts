import { z } from 'zod';

const least = z.int().positive().optional();

/** Ranges include their ends. They are applied first, and then the least activity until it holds for all. */
export const datasetFilterSchema = z.object({
  minUserRatings: least.describe('Keep users who rated at least this many items'),
  minItemRatings: least.describe('Keep items rated by at least this many users'),
  minDegree: least.describe('Keep vertices with at least this many neighbours'),
  minValue: z.number().optional(),
  maxValue: z.number().optional(),
  minTime: z.number().optional().describe('Seconds since 1970'),
  maxTime: z.number().optional().describe('Seconds since 1970'),
});
export type DatasetFilter = z.infer<typeof datasetFilterSchema>;

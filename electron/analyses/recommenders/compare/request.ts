import { z } from 'zod';
import { ERROR_METRICS, LIST_METRICS } from '../evaluate/user-figures.ts';

export const comparisonRequestSchema = z.object({
  /** RMSE for models of ratings, and otherwise NDCG. */
  metric: z.enum([...ERROR_METRICS, ...LIST_METRICS]).optional(),
  /** Takes in every fold or seed that both runs' settings were run with. */
  allFolds: z.boolean().optional(),
});
export type ComparisonRequest = z.infer<typeof comparisonRequestSchema>;

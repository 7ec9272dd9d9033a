import { z } from 'zod';
import { exactCountSchema } from '../../../common/parameters/descriptor.ts';

export const motifSchema = z.object({
  /** On vertices numbered from 0. A motif always has the same list. */
  edges: z.array(z.tuple([z.int(), z.int()])),
  name: z.string(),
  /** Induced occurrences. */
  count: exactCountSchema,
  /** The mean count in the random graphs. This and the next two are there only when those were asked for. */
  mean: z.number().optional(),
  /** The sample standard deviation. */
  deviation: z.number().optional(),
  /** (count − mean) / deviation; null when every random graph gave the same count. */
  z: z.number().nullable().optional(),
});
export type Motif = z.infer<typeof motifSchema>;

import { z } from 'zod';
import { exactCountSchema } from '../../../common/parameters/descriptor.ts';
import { chanceFields } from '../chance.ts';

export const motifSchema = z.object({
  /** On vertices numbered from 0. A motif always has the same list. */
  edges: z.array(z.tuple([z.int(), z.int()])),
  name: z.string(),
  /** Induced occurrences. */
  count: exactCountSchema,
  ...chanceFields,
});
export type Motif = z.infer<typeof motifSchema>;

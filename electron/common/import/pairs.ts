import type { z } from 'zod';
import { columnSchema, readingOptionsSchema } from './options.ts';

/** How to read a table of user-item pairs. */
export const pairsOptionsSchema = readingOptionsSchema.extend({
  user: columnSchema.optional(),
  item: columnSchema.optional(),
});
export type PairsFile = { file: string; options: z.infer<typeof pairsOptionsSchema> };

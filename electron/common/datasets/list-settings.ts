// What the user has chosen of the lists that a dataset's models make. The project keeps it with the dataset.
import { z } from 'zod';
import { conditionsSchema } from '../conditions/schema.ts';

const pickedListSchema = z.object({
  picked: z.array(z.object({ id: z.string(), name: z.string() })),
  /** `file` is a name without its folder. */
  fromFile: z.object({ file: z.string(), ids: z.array(z.string()) }).optional(),
});
export type PickedList = z.infer<typeof pickedListSchema>;

export const listSettingsSchema = z.object({
  top: z.int().min(1).optional(),
  where: conditionsSchema.optional(),
  allow: pickedListSchema.optional(),
  deny: pickedListSchema.optional(),
  minRatings: z.int().min(0).optional(),
  /** Without it, each run lists a user's own items only if it was tested so. */
  includeSeen: z.boolean().optional(),
});
export type ListSettings = z.infer<typeof listSettingsSchema>;

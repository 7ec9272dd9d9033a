// The request for a picture of a graph. The window, a file and the report all draw from the same one.
import { z } from 'zod';
import { conditionsSchema } from '../conditions/schema.ts';
import { explorationSchema, MOST_SAMPLED_VERTICES } from '../graphs/exploration.ts';
import { recordIdSchema } from '../project/record-id.ts';

export const MOST_DRAWN_VERTICES = 1_000_000;
export const MOST_DRAWN_EDGES = 2_000_000;
export const MOST_LABELS = 1000;

export const pictureSchema = z.object({
  shows: z.discriminatedUnion('kind', [
    /** Those that pass `where`: at their places in a layout run, or without one laid out on their own. */
    z.object({ kind: z.literal('vertices'), layoutId: recordIdSchema.optional() }),
    /** One disc for each value of `colour`. */
    z.object({ kind: z.literal('groups') }),
    z.object({
      kind: z.literal('sample'),
      exploration: explorationSchema,
      /** Ids. The edges along these stand out. */
      paths: z.array(z.array(z.string())).optional(),
      /** x and y of each of the sample's vertices, if they have been placed. */
      positions: z
        .array(z.number())
        .max(2 * MOST_SAMPLED_VERTICES)
        .optional(),
    }),
  ]),
  where: conditionsSchema.default([]),
  /** Keys of vertex columns. */
  colour: z.string().optional(),
  size: z.string().optional(),
  /** The most names to write. By default, as many as leave the picture clear. */
  labels: z.int().min(0).max(MOST_LABELS).optional(),
  theme: z.enum(['light', 'dark']).default('light'),
  /** The part of the layout to show, if not all. */
  view: z
    .object({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() })
    .optional(),
});
export type Picture = z.output<typeof pictureSchema>;
export type PictureInput = z.input<typeof pictureSchema>;

/** Whether a graph of this size is past what can be drawn vertex by vertex. */
export function isTooLargeToDraw({ vertices, edges }: { vertices: number; edges: number }): boolean {
  return vertices > MOST_DRAWN_VERTICES || edges > MOST_DRAWN_EDGES;
}

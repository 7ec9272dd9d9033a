import { z } from 'zod';

export const MOST_SIMILAR_ITEMS = 100;

export const similarityOptionsSchema = z.object({
  neighbours: z
    .int()
    .min(1)
    .max(MOST_SIMILAR_ITEMS)
    .default(10)
    .describe('Join each item to this many of its most similar'),
  minRatings: z.int().min(1).default(5).describe('Leave out items with fewer training ratings'),
  minSimilarity: z.number().min(-1).max(1).default(0).describe('Leave out edges with a lower cosine'),
  mutual: z
    .boolean()
    .default(false)
    .describe("Join two items only if each is among the other's most similar"),
});
export type SimilarityOptions = z.infer<typeof similarityOptionsSchema>;

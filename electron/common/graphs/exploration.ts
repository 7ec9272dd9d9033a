// The request for a sampled neighbourhood. One request always gives one answer.
import { z } from 'zod';

export const MOST_SAMPLED_VERTICES = 5000;
export const MOST_SAMPLED_EDGES = 25_000;
export const MOST_EDGE_TYPES = 1000;
export const MOST_HOPS = 4;

const ids = z.array(z.string()).max(MOST_SAMPLED_VERTICES);

export const explorationSchema = z.object({
  /** The ids to start from. */
  from: ids.min(1),
  hops: z.int().min(0).max(MOST_HOPS).default(1).describe('How many steps to go'),
  fanOut: z
    .int()
    .min(1)
    .max(MOST_SAMPLED_VERTICES)
    .default(10)
    .describe('The most edges of each type to draw at a vertex'),
  heaviest: z.boolean().default(false).describe('Follow the edges that weigh most, in place of random ones'),
  direction: z.enum(['both', 'out', 'in']).default('both').describe('Which way to follow edges'),
  edgeLabel: z.string().optional().describe('The edge attribute that gives the types'),
  /** The types to follow; all by default. */
  edgeTypes: z.array(z.string()).max(MOST_EDGE_TYPES).optional(),
  /** Expanded after the hops, in this order. Each time that a vertex is expanded, it gets one more fan-out. */
  expanded: ids.default([]),
  hidden: ids.default([]),
  induced: z.boolean().default(false).describe('Add all the other edges between the sampled vertices'),
  seed: z.int().min(0).max(0xffffffff).default(1),
});
export type Exploration = z.infer<typeof explorationSchema>;

// A sampled neighbourhood: what is asked for, and what comes back. One request always gives one answer.
import { z } from 'zod';
import { formatCount } from '../format.ts';
import type { GraphVertex } from './vertex-columns.ts';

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

export interface SampledVertex extends GraphVertex {
  /** The steps by which it was first reached. */
  hop: number;
  /** Its neighbours in the whole graph, by any edge. */
  degree: number;
  /** It was expanded, and has edges of the chosen types and direction that are not in the sample. */
  sampled: boolean;
}

export interface SampledEdge {
  /** Positions in `vertices`. */
  source: number;
  target: number;
  /** An edge of this type also runs from the target to the source. */
  bothWays: boolean;
  /** A position in `types`. */
  type: number;
}

export interface GraphSample {
  /** Those that it started from come first. */
  vertices: SampledVertex[];
  edges: SampledEdge[];
  /** Null stands for edges without a type. */
  types: (string | null)[];
  /** It stopped at the most vertices or edges that a sample may have. */
  truncated: boolean;
}

/** Says what the sample leaves out. Undefined when it is the whole of what was asked for. */
export function samplingNotice({ vertices, truncated }: GraphSample): string | undefined {
  if (truncated) {
    return `A sample stops at ${formatCount(MOST_SAMPLED_VERTICES)} vertices or ${formatCount(MOST_SAMPLED_EDGES)} edges. Lower the fan-out or the hops.`;
  }
  const count = vertices.filter(({ sampled }) => sampled).length;
  if (count === 0) return undefined;
  return `${formatCount(count)} expanded ${count === 1 ? 'vertex has' : 'vertices have'} more edges than were drawn.`;
}

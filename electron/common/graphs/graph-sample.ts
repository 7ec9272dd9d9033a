import { formatCount } from '../format.ts';
import { MOST_SAMPLED_EDGES, MOST_SAMPLED_VERTICES } from './exploration.ts';
import type { GraphVertex } from './vertex-columns.ts';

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

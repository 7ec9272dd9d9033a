import { z } from 'zod';
import { formatQuantity } from '../../../common/format.ts';
import { vertexName, type Pattern } from '../pattern/pattern.ts';

/** The result is kept in the run's record, and shown as a gallery. */
export const MOST_PATTERNS = 100_000;

export const labelledShapeSchema = z.object({
  labels: z.array(z.string()),
  /** Two positions in `labels`, and then the edge's own label if edges have them. */
  edges: z.array(z.tuple([z.int(), z.int(), z.string().optional()])),
  /** Each edge is an arc from its first position to its second. */
  directed: z.literal(true).optional(),
});
export type LabelledShape = z.infer<typeof labelledShapeSchema>;
export type FrequentPattern = LabelledShape & { support: number };

/** A point of a run's history: the patterns of one size, once all are known. `leader` has the most support. */
export type FinishedSize = { edges: number; patterns: number; leader: string; support: number };

export function formatSize(edges: number, arcs: boolean): string {
  return formatQuantity(edges, arcs ? 'arc' : 'edge');
}

export function patternOf({ labels, edges, directed }: LabelledShape): Pattern {
  return {
    vertices: labels.map((label, at) => ({ name: vertexName(at), label })),
    edges: edges.map(([from, to, label]) => ({ from, to, directed, label })),
  };
}

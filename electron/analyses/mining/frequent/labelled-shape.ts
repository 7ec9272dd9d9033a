import { z } from 'zod';
import { vertexName, type Pattern } from '../pattern/pattern.ts';

export const labelledShapeSchema = z.object({
  labels: z.array(z.string()),
  /** Two positions in `labels`, and then the edge's own label if edges have them. */
  edges: z.array(z.tuple([z.int(), z.int(), z.string().optional()])),
  /** Each edge is an arc from its first position to its second. */
  directed: z.literal(true).optional(),
});
export type LabelledShape = z.infer<typeof labelledShapeSchema>;
export type FrequentPattern = LabelledShape & { support: number };

export function patternOf({ labels, edges, directed }: LabelledShape): Pattern {
  return {
    vertices: labels.map((label, at) => ({ name: vertexName(at), label })),
    edges: edges.map(([from, to, label]) => ({ from, to, directed, label })),
  };
}

import { z } from 'zod';
import { exactCountSchema } from '../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Census } from '../census-charts.ts';
import { chanceFields } from '../chance.ts';
import { patternOfEdges } from '../pattern/pattern.ts';

export const motifSchema = z.object({
  /** On vertices numbered from 0. A motif always has the same list. */
  edges: z.array(z.tuple([z.int(), z.int()])),
  name: z.string(),
  /** Induced occurrences. */
  count: exactCountSchema,
  ...chanceFields,
});
export type Motif = z.infer<typeof motifSchema>;

export function motifsOf({ result }: RunRecord): Motif[] {
  return (result?.motifs ?? []) as Motif[];
}

export function motifCensus(run: RunRecord): Census {
  const { size, randomGraphs } = run.parameters;
  const shapes = motifsOf(run).map(({ edges, ...motif }) => ({ ...motif, pattern: patternOfEdges(edges) }));
  return {
    title: `Motifs of ${size} vertices`,
    noun: 'Motif',
    caption: 'Each connected set of vertices is counted once, under the shape that all its edges make.',
    chance: shapes[0]?.mean === undefined ? undefined : `${randomGraphs} random graphs with the same degrees`,
    shapes,
  };
}

export const IGNORES_DIRECTION =
  'This graph is directed, and the motif census ignores direction: a rare loop and a common one are the same triangle to it. The triad census tells them apart.';

// What the analyses that solve a walk ask for and report.
import { z } from 'zod';
import type { DatasetRecord, GraphRecord } from '../../../common/dataset.ts';
import { repeatedRows } from '../../../common/graphs/direction.ts';
import { parameter, type ParameterInfo } from '../../../common/parameters/descriptor.ts';

export const weighted = parameter(z.boolean().default(false), {
  title: 'Use weights',
  help: 'A heavier edge is followed more often. Without a column of weights, each row weighs 1. Repeats add up, and no weight may be negative.',
});

type Edges = { weighted?: boolean; directed?: boolean; selfLoops?: boolean };

/** Whether some edges would weigh more than others, if each row weighs 1. */
function hasUnevenRepeats(graph: GraphRecord, { directed, selfLoops }: Edges): boolean {
  const { summary, arcs } = graph;
  if (selfLoops && summary.selfLoops > (arcs?.loops ?? 1)) return true;
  if (repeatedRows(graph, true) > 0) return true;
  if (directed && graph.directed !== false) return false;
  const isEachListedBothWays = summary.merged === summary.edges && !(selfLoops && summary.selfLoops > 0);
  return summary.merged > 0 && !isEachListedBothWays;
}

export function missingWeights(dataset: DatasetRecord, edges: Edges): string | undefined {
  if (!edges.weighted || dataset.hasValue || (dataset.kind === 'graph' && hasUnevenRepeats(dataset, edges)))
    return undefined;
  return `${dataset.name} has no edge weights, and no edge repeats more than another, so weights would change nothing. Run without them.`;
}

export const listedVertices = parameter(z.int().min(1).default(20), {
  title: 'Vertices listed',
  help: 'How many of the highest scores are printed and reported. Every score is kept, to browse and export.',
  advanced: true,
});

export function limits(
  tolerance = 1e-8,
  onlyWhen?: ParameterInfo['onlyWhen'],
): Record<'tolerance' | 'maxIterations', z.ZodDefault<z.ZodNumber>> {
  const shown = { advanced: true, ...(onlyWhen && { onlyWhen }) };
  return {
    tolerance: parameter(z.number().min(1e-13).max(0.1).default(tolerance), {
      title: 'Tolerance',
      help: 'Stops when the relative residual, which is what one more step would change, is below this.',
      ...shown,
    }),
    maxIterations: parameter(z.int().min(1).max(10_000_000).default(10_000), {
      title: 'Most iterations',
      help: 'Stops here, with a warning, if the tolerance has not been reached.',
      ...shown,
    }),
  };
}

export const convergence = {
  /** Of the batch that took most. */
  iterations: z.int(),
  converged: z.boolean(),
  /** Relative, measured in float64, and the worst of the columns. */
  residual: z.number(),
  notices: z.array(z.string()),
};

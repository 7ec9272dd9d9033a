import { chunksOf, rowLengths, type HostCsr } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';
import { formatFloat32 } from '../../../common/datasets/profile.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import type { EdgeChoice } from '../vertices/views.ts';

export interface WeightedGraph {
  /** A row for each target. */
  graph: HostCsr;
  /** The weight that leaves each vertex. */
  totals: Float64Array;
}

/** The first row whose weight passes the test. Self-loops take part only if asked. */
export function firstRowWeighing(
  { from, to, value }: Dataset,
  test: (weight: number) => boolean,
  selfLoops = false,
): { source: number; target: number; weight: number } | undefined {
  for (const [weights, start] of value ? chunksOf(value) : []) {
    for (let at = 0; at < weights.length; at++) {
      if (!test(weights[at]!)) continue;
      const [source, target] = [from, to].map((codes) => codes.read(start + at, 1)[0]!) as [number, number];
      if (source !== target || selfLoops) return { source, target, weight: weights[at]! };
    }
  }
  return undefined;
}

/** `reason` ends the sentence that names the edge. */
export function refuseWeights(
  dataset: Dataset,
  isWrong: (weight: number) => boolean,
  reason: string,
  selfLoops?: boolean,
): void {
  const row = firstRowWeighing(dataset, isWrong, selfLoops);
  if (!row) return;
  const ids = dataset.ids('vertices');
  throw new InputError(
    `The edge from "${ids.get(row.source)}" to "${ids.get(row.target)}" weighs ${formatFloat32(row.weight)}, and ${reason}. Run without weights, or filter such edges out.`,
  );
}

export function weightedGraph(session: Session, choice: EdgeChoice): WeightedGraph {
  const { dataset, views } = session;
  session.report({ stage: 'Preparing the graph' });
  if (choice.weighted)
    refuseWeights(
      dataset,
      (weight) => weight < 0,
      'a walk cannot follow a negative weight',
      choice.selfLoops,
    );
  const graph = views.incomingArcs(dataset, choice);
  if (graph.rows === 0) throw new InputError(`${dataset.record.name} has no vertices.`);
  const plain = !choice.directed && !choice.weighted;
  const totals = plain ? new Float64Array(rowLengths(graph)) : views.columnTotals(graph);
  if (totals.includes(Infinity))
    throw new InputError('The weights of a repeated edge add up to more than a float32 can hold.');
  return { graph, totals };
}

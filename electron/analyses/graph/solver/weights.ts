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

/** `why` ends the sentence that names an edge of negative weight. */
export function checkWeights(
  dataset: Dataset,
  { selfLoops }: EdgeChoice,
  why = 'a walk cannot follow a negative weight',
): void {
  const { from, to, value } = dataset;
  if (!value) return;
  for (const [weights, start] of chunksOf(value)) {
    for (let at = 0; at < weights.length; at++) {
      if (weights[at]! >= 0) continue;
      const [source, target] = [from, to].map((codes) => codes.read(start + at, 1)[0]!) as [number, number];
      if (source === target && !selfLoops) continue;
      const ids = dataset.ids('vertices');
      throw new InputError(
        `The edge from "${ids.get(source)}" to "${ids.get(target)}" weighs ${formatFloat32(weights[at]!)}, and ${why}. Run without weights, or filter such edges out.`,
      );
    }
  }
}

export function weightedGraph(session: Session, choice: EdgeChoice): WeightedGraph {
  const { dataset, views } = session;
  session.report({ stage: 'Preparing the graph' });
  if (choice.weighted) checkWeights(dataset, choice);
  const graph = views.incomingArcs(dataset, choice);
  if (graph.rows === 0) throw new InputError(`${dataset.record.name} has no vertices.`);
  const plain = !choice.directed && !choice.weighted;
  const totals = plain ? new Float64Array(rowLengths(graph)) : views.columnTotals(graph);
  if (totals.includes(Infinity))
    throw new InputError('The weights of a repeated edge add up to more than a float32 can hold.');
  return { graph, totals };
}

// Who might connect to one vertex: the best of its non-neighbours in the whole simple graph, with the reasons.
import { rowLengths } from '../../../common/arrays.ts';
import { vertexNamed } from '../../../common/datasets/named-ids.ts';
import type { Session } from '../../analysis.ts';
import { rowOf } from '../../recommenders/model.ts';
import { describer } from '../pagerank/top-scores.ts';
import { worthOf, type Method } from './methods.ts';
import type { Suggestion } from './suggestion.ts';

const MOST_REASONS = 5;

export function suggestLinks(
  { dataset, views }: Session,
  query: { vertex: string; method: Method; top: number },
): { vertex: Pick<Suggestion, 'id' | 'name'>; scores: Suggestion[] } {
  const vertex = vertexNamed(dataset, query.vertex);
  const graph = views.simpleGraph(dataset);
  const degrees = rowLengths(graph);
  const worth = (shared: number): number => worthOf(query.method, degrees[shared]!);
  const { items: neighbours } = rowOf(graph, vertex);
  const allowed = new Uint8Array(graph.rows).fill(1);
  for (const own of neighbours) allowed[own] = 0;
  allowed[vertex] = 0;
  const left = [{ items: neighbours, values: Float32Array.from(neighbours, worth) }];
  const { items, scores } = views.topProducts({
    left,
    right: graph,
    rows: Int32Array.of(0),
    k: query.top,
    allowed,
  });
  const describe = describer(dataset);
  const explain = (other: number, place: number): Suggestion => {
    const shared = rowOf(graph, other).items.filter((one) => !allowed[one]);
    const telling = shared.sort((a, b) => degrees[a]! - degrees[b]! || a - b).subarray(0, MOST_REASONS);
    const through = Array.from(telling, (one) => ({ ...describe(one), part: worth(one) }));
    return { ...describe(other), score: scores[place]!, shared: shared.length, through };
  };
  return {
    vertex: describe(vertex),
    scores: Array.from(
      items.filter((other) => other >= 0),
      explain,
    ),
  };
}

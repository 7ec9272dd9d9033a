import type { GraphViews } from '../../analyses/mining/views.ts';
import { pairsOf, simpleGraph } from './pair-list.ts';
import type { ViewBuilder } from './view-builder.ts';

export function graphViews(cached: ViewBuilder): GraphViews {
  return {
    simpleGraph: (dataset) =>
      cached('simple graph', dataset.record.id, (host, scope) =>
        scope.own(simpleGraph(host, pairsOf(dataset)).adjacency),
      ),
  };
}

import type { VertexViews } from '../../analyses/vertices/views.ts';
import type { HostCsr } from '../../common/arrays.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import { withScope } from '../../common/backend/scope.ts';
import { nativeReleaser } from '../native/addon.ts';
import type { Host } from '../native/host.ts';
import { MappedArray, mappedCsr } from '../native/mapped-array.ts';
import { graphViews } from './graph-views.ts';
import { pairsOf } from './pair-list.ts';
import type { ViewBuilder } from './view-builder.ts';

export function vertexViews(cached: ViewBuilder, host: Host): VertexViews {
  const fill = <T>(name: string, graph: HostCsr, result: T): T => {
    host.call(name, { graph, result });
    return result;
  };
  const arcs = (slot: string, key: unknown, fields: object): HostCsr =>
    cached(slot, key, (_, scope) => scope.own(mappedCsr(host.call<DeviceCsr>('arcMatrix', fields))));

  const views: VertexViews = {
    incomingArcs(dataset, { directed, weighted }) {
      const { record, from, to, value } = dataset;
      const bothWays = !directed || record.directed === false;
      if (bothWays && !weighted) return graphViews(cached).simpleGraph(dataset);
      const reversed = { ...pairsOf(dataset), from: to, to: from, values: weighted ? value : undefined };
      return arcs(weighted ? 'weighted arcs' : 'incoming arcs', [record.id, bothWays], {
        ...reversed,
        bothWays,
      });
    },
    givenArcs: (dataset) =>
      arcs('given arcs', dataset.record.id, {
        ...pairsOf(dataset),
        bothWays: dataset.record.directed === false,
        loops: true,
      }),
    outDegrees: (dataset) =>
      cached('out-degrees', dataset.record.id, (_, scope) => {
        const totals = views.columnTotals(views.incomingArcs(dataset, { directed: true, weighted: false }));
        return scope.own(MappedArray.from('int32', new Int32Array(totals)));
      }),
    columnTotals: (graph) => fill('addColumnTotals', graph, new Float64Array(graph.columns)),
    withWalkMatrix: (walk, use) =>
      withScope(nativeReleaser, (scope) =>
        use(scope.own(mappedCsr(host.call<DeviceCsr>('walkMatrix', walk)))),
      ),
    addWalkResidual: (walk, width, x, result) => host.call('addWalkResidual', { ...walk, width, x, result }),
    components: (graph, kind) =>
      fill(kind === 'strong' ? 'strongComponents' : 'connectedComponents', graph, new Int32Array(graph.rows)),
    coreNumbers: (graph) => fill('coreNumbers', graph, new Int32Array(graph.rows)),
  };
  return views;
}

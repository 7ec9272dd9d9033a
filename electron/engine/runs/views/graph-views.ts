import { waysOf, type SamplingViews } from '../../../analyses/graph/sampling/views.ts';
import type { GraphViews, VertexOrder } from '../../../analyses/mining/views.ts';
import type { HostArray } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import type { Dataset } from '../../../common/dataset.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { labelsOfNumbers } from './number-labels.ts';
import { pairsOf, simpleGraph } from '../../devices/native/pair-list.ts';
import { ownTypedLists, type ViewBuilder } from './view-builder.ts';

export function graphViews(cached: ViewBuilder): GraphViews & SamplingViews {
  const edgeCodes = (dataset: Dataset, label: string | undefined): HostArray<'int32'> | undefined =>
    label === undefined ? undefined : views.labels(dataset, 'rows', label).codes;
  const views: GraphViews & SamplingViews = {
    pickedRows: (key, pick) =>
      cached('picked rows', key, (_, scope) => {
        const { from, to, labels } = pick();
        const keep = (codes: Int32Array): HostArray<'int32'> => scope.own(MappedArray.from('int32', codes));
        return { from: keep(from), to: keep(to), labels: keep(labels) };
      }),

    simpleGraph: (dataset) =>
      cached('simple graph', dataset.record.id, (host, scope) =>
        scope.own(simpleGraph(host, pairsOf(dataset)).adjacency),
      ),

    labels(dataset, owner, name) {
      const attribute = dataset.attribute(owner, name);
      if (attribute.type === 'text') return attribute;
      return cached(`labels of ${owner}`, [dataset.record.id, name], (_, scope) =>
        labelsOfNumbers(name, attribute.values, scope),
      );
    },

    vertexOrder: (dataset, label) =>
      cached('vertex order', [dataset.record.id, label], (host, scope) => {
        const labels = label === undefined ? undefined : views.labels(dataset, 'vertices', label);
        const order = host.call<Record<keyof VertexOrder, DeviceArray>>('orderVertices', {
          graph: views.simpleGraph(dataset),
          labels: labels?.codes,
          labelCount: labels?.texts.length ?? 0,
        });
        const owned = Object.entries(order).map(([name, array]) => [name, scope.own(new MappedArray(array))]);
        return Object.fromEntries(owned) as VertexOrder;
      }),

    relationRows: (dataset, choice) =>
      cached('relation rows', [dataset.record.id, choice], (host, scope) => {
        const relations = choice.relations.flatMap(({ direction, label = -1 }) => [
          Number(direction !== 'in'),
          Number(direction !== 'out'),
          label,
        ]);
        const rows = host.matrix('relationRows', {
          from: dataset.from,
          to: dataset.to,
          numbers: views.vertexOrder(dataset, choice.label).numbers,
          labels: edgeCodes(dataset, choice.edgeLabel),
          relations: Int32Array.from(relations),
        });
        return scope.own(rows);
      }),

    typedLists: (dataset, { direction, edgeLabel, heaviest }) =>
      cached('typed lists', [dataset.record.id, direction, edgeLabel, heaviest], (host, scope) => {
        const fields = {
          ...pairsOf(dataset),
          labels: edgeCodes(dataset, edgeLabel),
          ways: waysOf[direction],
          weighed: heaviest,
        };
        return ownTypedLists(host, scope, 'typedLists', fields);
      }),
  };
  return views;
}

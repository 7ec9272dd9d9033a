import type { GraphViews } from '../../../analyses/mining/views.ts';
import type { DType } from '../../../common/arrays.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import { MappedArray, mappedCsr } from '../../devices/native/mapped-array.ts';
import { labelsOfNumbers } from './number-labels.ts';
import { pairsOf, simpleGraph } from '../../devices/native/pair-list.ts';
import type { ViewBuilder } from './view-builder.ts';

type NativeOrder = Record<'codes' | 'numbers' | 'degrees', DeviceArray<'int32'>> & {
  labelStarts: DeviceArray<'int64'>;
};

export function graphViews(cached: ViewBuilder): GraphViews {
  const views: GraphViews = {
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
        const { codes, numbers, degrees, labelStarts } = host.call<NativeOrder>('orderVertices', {
          graph: views.simpleGraph(dataset),
          labels: labels?.codes,
          labelCount: labels?.texts.length ?? 0,
        });
        const own = <T extends DType>(array: DeviceArray<T>): MappedArray<T> =>
          scope.own(new MappedArray(array));
        return {
          codes: own(codes),
          numbers: own(numbers),
          degrees: own(degrees),
          labelStarts: own(labelStarts),
        };
      }),

    relationRows: (dataset, choice) =>
      cached('relation rows', [dataset.record.id, choice], (host, scope) => {
        const relations = choice.relations.flatMap(({ direction, label = -1 }) => [
          Number(direction !== 'in'),
          Number(direction !== 'out'),
          label,
        ]);
        const rows = host.call<DeviceCsr>('relationRows', {
          from: dataset.from,
          to: dataset.to,
          numbers: views.vertexOrder(dataset, choice.label).numbers,
          labels:
            choice.edgeLabel === undefined
              ? undefined
              : views.labels(dataset, 'rows', choice.edgeLabel).codes,
          relations: Int32Array.from(relations),
        });
        return scope.own(mappedCsr(rows));
      }),
  };
  return views;
}

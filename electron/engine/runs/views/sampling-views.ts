import { waysOf, type SamplingViews } from '../../../analyses/graph/sampling/views.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import { MappedArray, mappedCsr } from '../../devices/native/mapped-array.ts';
import { graphViews } from './graph-views.ts';
import { pairsOf } from '../../devices/native/pair-list.ts';
import type { ViewBuilder } from './view-builder.ts';

export function samplingViews(cached: ViewBuilder): SamplingViews {
  return {
    typedLists: (dataset, { direction, edgeLabel }) =>
      cached('typed lists', [dataset.record.id, direction, edgeLabel], (host, scope) => {
        const labels =
          edgeLabel === undefined ? undefined : graphViews(cached).labels(dataset, 'rows', edgeLabel);
        const { matrix, types } = host.call<{ matrix: DeviceCsr; types: DeviceArray<'int32'> }>(
          'typedLists',
          {
            ...pairsOf(dataset),
            labels: labels?.codes,
            ways: waysOf[direction],
          },
        );
        return { matrix: scope.own(mappedCsr(matrix)), types: scope.own(new MappedArray(types)) };
      }),
  };
}

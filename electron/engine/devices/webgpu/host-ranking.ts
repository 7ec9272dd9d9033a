// Ordering a graph's vertices is done once and kept, so the addon does it.
import type { DType } from '../../../common/arrays.ts';
import type { CountingOps } from '../../../common/backend/counting-ops.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import type { DeviceKernels, WedgeIndex } from '../../../webgpu/device-kernels.ts';
import type { Host } from '../native/host.ts';
import { MappedArray } from '../native/mapped-array.ts';
import type { Transfers } from './transfers.ts';

export function hostRanking(
  device: DeviceKernels,
  { upload }: Transfers,
  host: Host,
  hostSteps: Set<string>,
): Pick<CountingOps, 'rankGraph'> {
  return {
    async rankGraph(task) {
      hostSteps.add('ordering the vertices by degree');
      const made = host.call<WedgeIndex>('indexWedges', task);
      try {
        // Releasing an array that the graph has adopted does nothing.
        return await withScope(device, async (scope) => {
          const moved = async <T extends DType>(array: DeviceArray<T>): Promise<DeviceArray<T>> =>
            scope.own(await upload(new MappedArray(array)));
          return device.adoptRankedGraph({
            rows: await moved(made.rows),
            indices: await moved(made.indices),
            below: await moved(made.below),
            above: await moved(made.above),
            wedges: await moved(made.wedges),
          });
        });
      } finally {
        for (const array of Object.values<DeviceArray>(made)) new MappedArray(array).release();
      }
    },
  };
}

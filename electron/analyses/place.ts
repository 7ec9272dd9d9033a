// For data that has an entry for each edge. When a run's estimate says that not everything fits, all such data stays
// in pinned host memory, and the whole device is left to the model.
import type { DType, HostArray, HostCsr } from '../common/arrays.ts';
import type { DeviceArray, DeviceCsr } from '../common/backend/handles.ts';
import { placeArray, placeCsr } from '../common/backend/placement.ts';
import type { Session } from './analysis.ts';

type Placer = Pick<Session, 'backend' | 'outOfCore'>;

const WHOLE_DEVICE = 2 ** 53;

export function placeEdges({ backend, outOfCore }: Placer, matrix: HostCsr): Promise<DeviceCsr> {
  return placeCsr(backend, matrix, outOfCore ? WHOLE_DEVICE : 0);
}

export function placeEdgeArray<T extends DType>(
  { backend, outOfCore }: Placer,
  array: HostArray<T>,
): Promise<DeviceArray<T>> {
  return placeArray(backend, array, outOfCore ? WHOLE_DEVICE : 0);
}

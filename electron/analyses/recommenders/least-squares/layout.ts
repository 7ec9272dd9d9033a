import type { HostCsr } from '../../../common/arrays.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { DeviceRoom } from '../../../common/backend/scale-ops.ts';
import { planAls, type AlsChoice, type AlsLayout, type AlsPart } from './memory.ts';
import type { RatingsSplit } from '../split/views.ts';

/** How a run's matrices are shared among the devices and streamed. Undefined when they simply fit on one. */
export async function layoutOf(
  { name, scale }: Backend,
  { train, test, validation }: RatingsSplit,
  choice: AlsChoice,
  within: keyof DeviceRoom = 'capacityBytes',
): Promise<AlsLayout | undefined> {
  if (!scale) return undefined;
  const sizes = {
    users: train.rows,
    items: train.columns,
    train: train.entries,
    test: test?.entries ?? 0,
    validation: validation?.entries ?? 0,
  };
  const capacityBytes = (await scale.measureRoom())[within];
  return planAls(choice, sizes, { backend: name, devices: scale.devices, capacityBytes });
}

export function loadPart(
  backend: Backend,
  matrix: HostCsr,
  part: AlsPart,
  layout: AlsLayout | undefined,
): Promise<DeviceCsr> {
  if (!layout) return backend.uploadCsr(matrix);
  return backend.scale!.blockCsr({
    matrix,
    keepBytes: layout.keepBytes[part],
    blockBytes: layout.blockBytes,
  });
}

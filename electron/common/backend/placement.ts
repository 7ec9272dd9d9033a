// Data that goes to the device if it fits, and otherwise stays in pinned host memory, where every operation can
// still use it. A backend that cannot read host memory always takes it to the device.
import type { DType, HostArray, HostCsr } from '../arrays.ts';
import type { Backend } from './backend.ts';
import type { DeviceArray, DeviceCsr } from './handles.ts';

/** `reserveBytes` of the device are left for what is allocated later. */
export function placeCsr(backend: Backend, matrix: HostCsr, reserveBytes = 0): Promise<DeviceCsr> {
  return backend.scale?.placeCsr({ matrix, reserveBytes }) ?? backend.uploadCsr(matrix);
}

/** For reading only. */
export function placeArray<T extends DType>(
  backend: Backend,
  source: HostArray<T>,
  reserveBytes = 0,
): Promise<DeviceArray<T>> {
  return backend.scale?.placeArray({ source, reserveBytes }) ?? backend.upload(source);
}

/** Zero-filled. */
export function allocateAnywhere<T extends DType>(
  backend: Backend,
  dtype: T,
  length: number,
  reserveBytes = 0,
): Promise<DeviceArray<T>> {
  return backend.scale?.allocateAnywhere({ dtype, length, reserveBytes }) ?? backend.allocate(dtype, length);
}

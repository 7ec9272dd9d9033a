import { CHUNK_LENGTH, type Chunk, type DType, type HostArray } from '../../../common/arrays.ts';
import type { MemoryOps } from '../../../common/backend/backend.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { InputError } from '../../../common/errors.ts';
import type { DeviceKernels } from '../../../webgpu/device-kernels.ts';

export type Transfers = Pick<MemoryOps, 'upload' | 'uploadCsr' | 'download'>;

/** Moves host arrays in chunks. `poll` throws when the work is cancelled. */
export function transfers(device: DeviceKernels, poll: () => void): Transfers {
  async function upload<T extends DType>(source: HostArray<T>): Promise<DeviceArray<T>> {
    const array = await device.allocate(source.dtype, source.length);
    try {
      // One chunk serves throughout, since fresh memory costs more than the copy.
      for (let start = 0, chunk: Chunk<T> | undefined; start < source.length; start += CHUNK_LENGTH) {
        chunk = source.read(start, Math.min(CHUNK_LENGTH, source.length - start), chunk);
        await device.write(array, start, chunk);
        poll();
      }
      return array;
    } catch (error) {
      device.release(array);
      throw error;
    }
  }

  return {
    upload,
    // Releasing an array that the matrix has adopted does nothing.
    uploadCsr: ({ columns, offsets, indices, values }) =>
      withScope(device, async (scope) =>
        device.adoptCsr({
          columns,
          offsets: scope.own(await upload(offsets)),
          indices: scope.own(await upload(indices)),
          values: values && scope.own(await upload(values)),
        }),
      ),
    async download(source, target) {
      if (source.dtype !== target.dtype || source.length !== target.length)
        throw new InputError('A copy needs arrays of one type and length');
      const step = 4 * CHUNK_LENGTH;
      for (let start = 0; start < source.length; start += step)
        target.write(start, await device.read(source, start, Math.min(step, source.length - start)));
    },
  };
}

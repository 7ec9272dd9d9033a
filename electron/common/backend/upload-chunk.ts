import type { Chunk, DType } from '../arrays.ts';
import type { MemoryOps } from './backend.ts';
import type { DeviceArray } from './handles.ts';

/** Puts a small JavaScript array on the device. */
export async function uploadChunk<T extends DType>(
  backend: MemoryOps,
  dtype: T,
  chunk: Chunk<T>,
): Promise<DeviceArray<T>> {
  const array = await backend.allocate(dtype, chunk.length);
  await backend.write(array, 0, chunk);
  return array;
}

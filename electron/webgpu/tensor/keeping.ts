import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';

/** For the arrays of a result: they are released only if `body` fails. */
export async function keeping<R>(gpu: Gpu, body: (kept: Scratch) => Promise<R>): Promise<R> {
  const made: GpuArray[] = [];
  try {
    return await body((dtype, length) => {
      const array = gpu.array(dtype, length);
      made.push(array);
      return array;
    });
  } catch (error) {
    for (const array of made) array.release();
    throw error;
  }
}

import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import gatherSource from './gather.wgsl?raw';
import { forEachIndex } from './steps.ts';

/** The pages of the source that one pass reads. */
const PAGES = 3;

/** result[i] = source[places[i]], on words, for each of `batch` problems. A large source takes several passes. */
export async function gather(
  gpu: Gpu,
  source: GpuArray,
  places: GpuArray,
  result: GpuArray,
  batch = 1,
): Promise<void> {
  const [size, count] = [source.length / batch, places.length];
  const [label, most] = ['gathering', (PAGES * gpu.facts.bindingBytes) / 4];
  for (let problem = 0; problem < batch; problem++) {
    const [shift, resultShift] = [problem * size, problem * count];
    for (let low = shift; low < shift + size; low += most) {
      const high = Math.min(low + most, shift + size);
      await forEachIndex(gpu, { label, count }, (begin, end) => ({
        source: gatherSource,
        u32: { shift, result_shift: resultShift, low, high },
        read: {
          source: source.window(low, high).as('u32'),
          places: places.window(begin, end).as(places.elementBytes === 8 ? 'low' : 'u32'),
        },
        write: { result: result.window(resultShift + begin, resultShift + end).as('u32') },
      }));
    }
  }
}

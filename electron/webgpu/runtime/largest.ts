import type { GpuArray } from './gpu-array.ts';
import type { Gpu } from './gpu.ts';
import source from './largest.wgsl?raw';

const WORDS_PER_GROUP = 16384;

/** The largest of the elements' bits under `mask`, taken as unsigned. */
export function largestWord(
  gpu: Gpu,
  array: GpuArray<'int32' | 'float32'>,
  mask = 0xffffffff,
): Promise<number> {
  return gpu.withScratch(async (scratch) => {
    const largest = scratch('uint32', 1);
    const perPage = array.pageBytes / 4;
    for (let begin = 0; begin < array.length; begin += perPage) {
      const end = Math.min(array.length, begin + perPage);
      gpu.dispatch({
        label: 'finding the largest value',
        source,
        u32: { begin, end, mask },
        read: { words: array.window(begin, end).as('u32') },
        atomic: { largest },
        groups: Math.ceil((end - begin) / WORDS_PER_GROUP),
      });
    }
    return (await gpu.read(largest))[0]!;
  });
}

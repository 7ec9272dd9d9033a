import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import gatherSource from './gather.wgsl?raw';
import { forEachIndex, type Range } from './steps.ts';

/** The words that one dispatch may read at random: they and the streamed windows fit any adapter's bindings. */
export function mostGathered(gpu: Gpu): number {
  return (3 * gpu.facts.bindingBytes) / 4;
}

export interface Gathering {
  source: GpuArray;
  /** The part of the source that is the table. */
  table: Range;
  width: number;
  places: GpuArray;
  taken: Range;
  result: GpuArray;
  resultStart: number;
}

/** Copies the table's lines that the places name, in words. A large table takes several passes. */
export async function gatherLines(gpu: Gpu, gathering: Gathering): Promise<void> {
  const { source, table, width, places, taken, result, resultStart } = gathering;
  const sweep = { label: 'gathering', count: (taken[1] - taken[0]) * width };
  for (let low = table[0]; low < table[1]; low += mostGathered(gpu)) {
    const high = Math.min(low + mostGathered(gpu), table[1]);
    await forEachIndex(gpu, sweep, (begin, end) => ({
      source: gatherSource,
      u32: { source_start: table[0], first_place: taken[0], result_start: resultStart, width, low, high },
      read: {
        source: source.window(low, high).as('u32'),
        places: places
          .window(taken[0] + Math.floor(begin / width), taken[0] + Math.ceil(end / width))
          .as(places.elementBytes === 8 ? 'low' : 'u32'),
      },
      write: { result: result.window(resultStart + begin, resultStart + end).as('u32') },
    }));
  }
}

/** result[i] = source[places[i]], for each of `batch` problems. */
export async function gather(
  gpu: Gpu,
  source: GpuArray,
  places: GpuArray,
  result: GpuArray,
  batch = 1,
): Promise<void> {
  const [size, count] = [source.length / batch, places.length];
  for (let problem = 0; problem < batch; problem++) {
    const table: Range = [problem * size, (problem + 1) * size];
    await gatherLines(gpu, {
      source,
      table,
      width: 1,
      places,
      taken: [0, count],
      result,
      resultStart: problem * count,
    });
  }
}

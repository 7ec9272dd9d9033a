import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import convertSource from './convert.wgsl?raw';
import { forEachIndex, perWindow } from './steps.ts';

/** In the order of convert.wgsl's kinds. */
function kindOf({ dtype }: GpuArray): number {
  return ['uint', 'int', 'float'].findIndex((kind) => dtype.startsWith(kind));
}

export function convert(gpu: Gpu, source: GpuArray, result: GpuArray): Promise<void> {
  const { length } = source;
  const sweep = { label: 'converting', count: Math.ceil(length / 4), most: perWindow(gpu, 32), cost: 400 };
  return forEachIndex(gpu, sweep, (begin, end) => ({
    source: convertSource,
    u32: {
      length,
      source_kind: kindOf(source),
      source_bits: 8 * source.elementBytes,
      kind: kindOf(result),
      bits: 8 * result.elementBytes,
    },
    read: { source: source.window(4 * begin, 4 * end).as('u32') },
    write: { result: result.window(4 * begin, 4 * end).as('u32') },
  }));
}

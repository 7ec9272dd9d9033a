// Questions about whole arrays that the device answers with one word.
import type { GpuArray, View } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { forEachIndex, windowOf, type Step } from './steps.ts';

/** Whether `condition`, a WGSL expression in `at`, holds anywhere. */
function finds(
  gpu: Gpu,
  count: number,
  condition: string,
  operands: (begin: number, end: number) => Pick<Step, 'read' | 'i32'>,
): Promise<boolean> {
  const source = `fn visit(at: u32) { if (${condition}) { set_found(0u, 1u); } }`;
  return gpu.withScratch(async (scratch) => {
    const found = scratch('uint32', 1);
    await forEachIndex(gpu, { label: 'checking an array', count }, (begin, end) => ({
      source,
      atomic: { found },
      ...operands(begin, end),
    }));
    return (await gpu.read(found))[0] !== 0;
  });
}

export function anyOutside(
  gpu: Gpu,
  values: GpuArray<'int32'>,
  least: number,
  bound: number,
): Promise<boolean> {
  return finds(
    gpu,
    values.length,
    'values(at) < params.least || values(at) >= params.bound',
    (begin, end) => ({
      i32: { least, bound },
      read: { values: values.window(begin, end) },
    }),
  );
}

/** An absent array is all ones. */
export async function differ<T extends 'int32' | 'float32'>(
  gpu: Gpu,
  left: GpuArray<T> | undefined,
  right: GpuArray<T> | undefined,
): Promise<boolean> {
  const either = left ?? right;
  if (!either) return false;
  const view = (array: GpuArray | undefined, begin: number, end: number): View =>
    windowOf(array, either.dtype === 'int32' ? 'i32' : 'f32', begin, end);
  const condition = 'select(1, left(at), has_left) != select(1, right(at), has_right)';
  return finds(gpu, either.length, condition, (begin, end) => ({
    read: { left: view(left, begin, end), right: view(right, begin, end) },
  }));
}

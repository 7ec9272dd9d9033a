import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import source from './scan.wgsl?raw';

const RUN = 32;

/** Replaces each value by the sum of those before it. End the array in a spare element to get the total. */
export function exclusiveScan(gpu: Gpu, values: GpuArray<'uint32'>): void {
  const totals = gpu.array('uint32', Math.ceil(values.length / RUN));
  const perPage = values.pageBytes / 4;
  const pass = (write: number): void => {
    for (let begin = 0; begin < values.length; begin += perPage) {
      const end = Math.min(values.length, begin + perPage);
      gpu.dispatch({
        label: 'scan',
        source,
        constants: { RUN },
        u32: { begin, end, write },
        write: {
          values: values.window(begin, end),
          totals: totals.window(begin / RUN, Math.ceil(end / RUN)),
        },
        groups: Math.ceil((end - begin) / RUN / 64),
      });
    }
  };
  try {
    if (totals.length > 1) {
      pass(0);
      exclusiveScan(gpu, totals);
    }
    pass(1);
  } finally {
    totals.release();
  }
}

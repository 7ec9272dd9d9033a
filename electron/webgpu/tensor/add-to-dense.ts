import type { GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import cellsSource from './add-to-cells.wgsl?raw';
import totalsSource from './add-totals.wgsl?raw';
import { forEachEntry } from './entries.ts';
import { runStep, windowOf, type Floats } from './steps.ts';

const LABEL = 'adding to a dense matrix';
const CELL_WORDS = 4;
const MOST_CELLS = 1 << 23;

export interface DenseTarget {
  weights?: Floats;
  scale: number;
  width: number;
  rowMap?: GpuArray<'int32'>;
  columnMap?: GpuArray<'int32'>;
  result: Floats;
}

export async function addToDense(gpu: Gpu, matrix: GpuCsr, target: DenseTarget): Promise<void> {
  const { weights, scale, width, rowMap, columnMap, result } = target;
  const most = Math.min(MOST_CELLS, gpu.perBinding(4 * CELL_WORDS));
  for (let from = 0; from < result.length; from += most) {
    const to = Math.min(result.length, from + most);
    await gpu.withScratch(async (scratch) => {
      const totals = scratch('uint32', CELL_WORDS * (to - from));
      for (const adding of [0, 1]) {
        await forEachEntry(gpu, { label: LABEL, matrix }, ({ begin, end, first, last }) => ({
          source: cellsSource,
          u32: { width, adding, first_cell: from, last_cell: to },
          read: {
            indices: matrix.indices.window(first, last),
            weights: windowOf(weights, 'u32', first, last),
            row_map: windowOf(rowMap, 'i32', begin, end),
            column_map: windowOf(columnMap, 'i32'),
          },
          atomic: { totals },
        }));
      }
      const arrays = { read: { totals: totals.as('vec4u') }, write: { result: result.window(from, to) } };
      const step = { source: totalsSource, u32: { first_cell: from }, f32: { scale }, ...arrays };
      runStep(gpu, LABEL, step, to - from, from);
    });
  }
}

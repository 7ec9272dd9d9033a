// Pools over the transpose, which needs no atomic additions and so gives the same sums every time.
import type { GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { transposeWithOrder } from '../sparse/transpose.ts';
import { forEachEntry } from './entries.ts';
import { gather } from './gather.ts';
import { keeping } from './keeping.ts';
import { pool, type Pool } from './pool.ts';

const positionSource =
  'fn visit_entry(problem: u32, row: u32, entry: u32) { set_positions(entry, i32(entry - offsets(row))); }';

/** For each entry of the transpose, its position in its original row. */
function marksOf(gpu: Gpu, matrix: GpuCsr, order: GpuArray<'uint32'>): Promise<GpuArray<'int32'>> {
  return keeping(gpu, (kept) =>
    gpu.withScratch(async (scratch) => {
      const [positions, marks] = [scratch('int32', matrix.entries), kept('int32', matrix.entries)];
      await forEachEntry(gpu, { label: 'marking entries', matrix }, ({ first, last }) => ({
        source: positionSource,
        write: { positions: positions.window(first, last) },
      }));
      await gather(gpu, positions, order, marks);
      return marks;
    }),
  );
}

export async function spread(gpu: Gpu, request: Pool): Promise<void> {
  const { matrix, batch, winners } = request;
  const { transposed, order } = await matrix.derived('transpose with order', async () => {
    const made = await transposeWithOrder(gpu, matrix, { withValues: false });
    return { ...made, release: () => [made.transposed, made.order].forEach((part) => part.release()) };
  });
  const marks = winners && (await matrix.derived('marks', () => marksOf(gpu, matrix, order)));
  await gpu.withScratch(async (scratch) => {
    const weights = request.weights && scratch('float32', request.weights.length);
    if (weights) await gather(gpu, request.weights!, order, weights, batch);
    await pool(gpu, { ...request, matrix: transposed, indices: transposed.indices, weights, marks });
  });
}

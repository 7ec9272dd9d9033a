// A transpose is a stable sort of the entries by column.
import { CHUNK_LENGTH } from '../../common/arrays.ts';
import { absent, type GpuArray } from '../runtime/gpu-array.ts';
import { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import countSource from './count-columns.wgsl?raw';
import rowOfSource from './row-of.wgsl?raw';
import { bitsBelow, sortPairs } from './sort.ts';
import source from './transpose.wgsl?raw';

const ENTRY_COST = 64;

async function columnOffsets(gpu: Gpu, { columns, entries, indices }: GpuCsr): Promise<Uint32Array> {
  const offsets = await gpu.withScratch(async (scratch) => {
    const counts = scratch('uint32', columns + 1);
    const launches = { label: 'counting columns', count: entries, cost: 16, most: gpu.perBinding(4) };
    for (const [low, high] of gpu.windows(columns, 4)) {
      await gpu.inLaunches(launches, (begin, end) =>
        gpu.dispatch({
          label: launches.label,
          source: countSource,
          u32: { begin, end, low, high },
          read: { indices: indices.window(begin, end).as('u32') },
          atomic: { counts: counts.window(low, high) },
          groups: Math.ceil((end - begin) / 256),
        }),
      );
    }
    return gpu.read(counts);
  });
  let total = 0;
  return offsets.map((count) => (total += count) - count);
}

function writeOffsets(gpu: Gpu, target: GpuArray<'int64'>, offsets: Uint32Array): void {
  for (let start = 0; start < offsets.length; start += CHUNK_LENGTH) {
    const chunk = new BigInt64Array(Math.min(CHUNK_LENGTH, offsets.length - start));
    const halves = new Uint32Array(chunk.buffer);
    for (let at = 0; at < chunk.length; at++) halves[2 * at] = offsets[start + at]!;
    gpu.write(target, chunk, start);
  }
}

async function fill(gpu: Gpu, from: GpuCsr, order: GpuArray<'uint32'>, to: GpuCsr): Promise<void> {
  const launches = { label: 'transpose', count: from.entries, cost: ENTRY_COST, most: gpu.perBinding(4) };
  for (const { begin, end, first, last } of from.entryWindows({
    rows: gpu.perBinding(8),
    entries: launches.most,
  })) {
    await gpu.inLaunches(launches, (low, high) =>
      gpu.dispatch({
        label: launches.label,
        source: [rowOfSource, source],
        u32: { begin, end, first, last, low, high },
        read: {
          starts: from.offsets.window(begin, end).as('low'),
          values: to.values ? from.values!.window(first, last).as('u32') : absent('u32'),
          order: order.window(low, high),
        },
        write: {
          new_indices: to.indices.window(low, high),
          new_values: to.values?.window(low, high).as('u32') ?? absent('u32'),
        },
        groups: Math.ceil((high - low) / 256),
      }),
    );
  }
}

/** `order` gives, for each entry of the transpose, its entry in the matrix. The caller releases both. */
export async function transposeWithOrder(
  gpu: Gpu,
  matrix: GpuCsr,
  { withValues = true } = {},
): Promise<{ transposed: GpuCsr; order: GpuArray<'uint32'> }> {
  const made: GpuArray[] = [];
  const kept = <T extends GpuArray>(array: T): T => (made.push(array), array);
  try {
    const hostOffsets = await columnOffsets(gpu, matrix);
    const order = kept(gpu.array('uint32', matrix.entries));
    // The keys' array becomes the indices, once they are sorted.
    const indices = kept(gpu.array('int32', matrix.entries));
    gpu.copy(matrix.indices, indices);
    await sortPairs(gpu, indices, order, bitsBelow(matrix.columns), true);
    const offsets = kept(gpu.array('int64', hostOffsets.length));
    writeOffsets(gpu, offsets, hostOffsets);
    const values = withValues && matrix.values ? kept(gpu.array('float32', matrix.entries)) : undefined;
    const transposed = new GpuCsr({ columns: matrix.rows, offsets, indices, values }, hostOffsets);
    await fill(gpu, matrix, order, transposed);
    await gpu.finish();
    return { transposed, order };
  } catch (error) {
    for (const array of made) array.release();
    throw error;
  }
}

export async function transpose(gpu: Gpu, matrix: GpuCsr): Promise<GpuCsr> {
  const { transposed, order } = await transposeWithOrder(gpu, matrix);
  order.release();
  return transposed;
}

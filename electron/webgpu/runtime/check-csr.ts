import { CHUNK_LENGTH } from '../../common/arrays.ts';
import { WeftError } from '../../common/errors.ts';
import { ensure } from './call.ts';
import type { GpuArray } from './gpu-array.ts';
import { GpuCsr, type CsrParts } from './gpu-csr.ts';
import type { Gpu } from './gpu.ts';
import { largestWord } from './largest.ts';

const MOST_ENTRIES = 2 ** 31 - 1;
const BAD_OFFSETS = "A sparse matrix's offsets must rise from 0 to its number of entries";

/** The offsets as the host keeps them. Refuses any that do not rise from 0 to `entries`. */
async function readOffsets(gpu: Gpu, offsets: GpuArray<'int64'>, entries: number): Promise<Uint32Array> {
  const found = new Uint32Array(offsets.length);
  let previous = 0;
  for (let start = 0; start < found.length; start += CHUNK_LENGTH) {
    const chunk = await gpu.read(offsets, start, Math.min(CHUNK_LENGTH, found.length - start));
    const halves = new Uint32Array(chunk.buffer);
    for (let at = 0; at < chunk.length; at++) {
      ensure(halves[2 * at + 1] === 0 && halves[2 * at]! >= previous, BAD_OFFSETS);
      previous = found[start + at] = halves[2 * at]!;
    }
  }
  ensure(found[0] === 0 && previous === entries, BAD_OFFSETS);
  return found;
}

/** Makes a matrix of the arrays, or refuses them and leaves them to the caller. */
export async function checkedCsr(gpu: Gpu, parts: CsrParts): Promise<GpuCsr> {
  const { columns, offsets, indices, values } = parts;
  const entries = indices.length;
  ensure(
    offsets.length >= 1 && offsets.length < 2 ** 31,
    'A sparse matrix needs one offset more than it has rows',
  );
  if (entries > MOST_ENTRIES)
    throw new WeftError(
      'out-of-memory',
      'WebGPU cannot hold a matrix of 2^31 entries or more. Use another backend',
    );
  const hostOffsets = await readOffsets(gpu, offsets, entries);
  ensure(!values || values.length === entries, 'A sparse matrix needs one value for each entry');
  // A negative index is the largest word of all.
  if (entries > 0)
    ensure((await largestWord(gpu, indices)) < columns, 'A sparse matrix has a column index out of range');
  return new GpuCsr(parts, hostOffsets);
}

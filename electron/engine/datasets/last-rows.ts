import { CHUNK_LENGTH, chunksOf } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import type { Dataset } from '../../common/dataset.ts';
import { withHost } from '../devices/native/host.ts';
import { MappedArray } from '../devices/native/mapped-array.ts';
import { groupRows, pairsOf } from '../devices/native/pair-list.ts';

/** Marks the last row of each pair. The rows' numbers ride through the merge as the bits of its values. */
export function lastRows(dataset: Dataset, cancel: CancelFlag): Uint8Array {
  const { rows } = dataset.record;
  return withHost(cancel, (host, scope) => {
    const values = scope.own(MappedArray.allocate('float32', rows));
    for (let start = 0; start < rows; start += CHUNK_LENGTH) {
      const numbers = new Uint32Array(Math.min(CHUNK_LENGTH, rows - start)).map((_, at) => start + at);
      values.write(start, new Float32Array(numbers.buffer));
    }
    const merged = scope.own(groupRows(host, { ...pairsOf(dataset), values }, 'last'));
    const marks = new Uint8Array(rows);
    for (const [chunk] of chunksOf(merged.values!))
      for (const row of new Uint32Array(chunk.buffer)) marks[row] = 1;
    return marks;
  });
}

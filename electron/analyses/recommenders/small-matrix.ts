import type { Backend } from '../../common/backend/backend.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import type { Scope } from '../../common/backend/scope.ts';
import { uploadChunk } from '../../common/backend/upload-chunk.ts';

/** A matrix from JavaScript's own buffers, which lasts as long as the scope. */
export async function smallMatrix(
  { backend, scope }: { backend: Backend; scope: Scope },
  columns: number,
  offsets: Int32Array,
  indices: Int32Array,
  values?: Float32Array,
): Promise<DeviceCsr> {
  // Writing the low words saves making a bigint for each offset.
  const words = new Int32Array(2 * offsets.length);
  for (let at = 0; at < offsets.length; at++) words[2 * at] = offsets[at]!;
  const arrays = {
    offsets: scope.own(await uploadChunk(backend, 'int64', new BigInt64Array(words.buffer))),
    indices: scope.own(await uploadChunk(backend, 'int32', indices)),
    values: values && scope.own(await uploadChunk(backend, 'float32', values)),
  };
  return scope.own(await backend.assembleCsr({ columns, ...arrays }));
}

/** A row without values has ones. */
export function joinRows(rows: { items: Int32Array; values?: Float32Array }[]): {
  offsets: Int32Array;
  indices: Int32Array;
  values: Float32Array;
} {
  const offsets = new Int32Array(rows.length + 1);
  rows.forEach(({ items }, row) => (offsets[row + 1] = offsets[row]! + items.length));
  const indices = new Int32Array(offsets.at(-1)!);
  const values = new Float32Array(indices.length).fill(1);
  rows.forEach((row, at) => {
    indices.set(row.items, offsets[at]);
    values.set(row.values ?? [], offsets[at]);
  });
  return { offsets, indices, values };
}

export function countingTo(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let at = 0; at < length; at++) numbers[at] = at;
  return numbers;
}

import type { DeviceCsr } from '../../../../common/backend/handles.ts';
import { smallMatrix } from '../../small-matrix.ts';
import type { Tape } from '../autograd/tape.ts';

function rowOffsets(count: number, rows: Int32Array, each: number): Int32Array {
  const offsets = new Int32Array(count + 1);
  for (let at = 0; at < rows.length; at++) offsets[rows[at]! + 1] = (at + 1) * each;
  for (let row = 0, end = 0; row <= count; row++) offsets[row] = end = Math.max(end, offsets[row]!);
  return offsets;
}

/** A matrix whose entries are the given cells in their order. `rows` must be in ascending order, and each has an equal share of `columns`. */
export function pairMatrix(
  tape: Tape,
  shape: { rows: number; columns: number },
  rows: Int32Array,
  columns: Int32Array,
): Promise<DeviceCsr> {
  return smallMatrix(
    tape,
    shape.columns,
    rowOffsets(shape.rows, rows, Math.floor(columns.length / rows.length)),
    columns,
  );
}

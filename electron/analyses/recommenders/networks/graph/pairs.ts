import type { DeviceCsr } from '../../../../common/backend/handles.ts';
import { smallMatrix } from '../../small-matrix.ts';
import type { Tape } from '../autograd/tape.ts';

/** A matrix whose entries are the given cells in their order. `rows` must be in ascending order, and each has an equal share of `columns`. */
export function pairMatrix(
  tape: Tape,
  shape: { rows: number; columns: number },
  rows: Int32Array,
  columns: Int32Array,
): Promise<DeviceCsr> {
  const offsets = new Int32Array(shape.rows + 1);
  const each = Math.floor(columns.length / rows.length);
  for (let at = 0; at < rows.length; at++) offsets[rows[at]! + 1] = (at + 1) * each;
  for (let row = 0; row < shape.rows; row++) offsets[row + 1] ||= offsets[row]!;
  return smallMatrix(tape, shape.columns, offsets, columns);
}

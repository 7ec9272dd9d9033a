// Operations that move whole rows between tables.
import type { BlockPlace } from '../../../../common/backend/dense-ops.ts';
import type { DeviceCsr, Floats, Output } from '../../../../common/backend/handles.ts';
import { countingTo, smallMatrix } from '../../small-matrix.ts';
import { pool } from './sparse.ts';
import type { Tape, Tensor } from './tape.ts';

/** Where a row of a table starts. */
export function rowPlace(array: Floats, width: number, row = 0): BlockPlace {
  return { array, start: row * width, stride: width };
}

/** Moves as many rows as `shape` has, from row `from` of `source` to row `to` of the result. */
function moveRows(
  { backend }: Tape,
  { rows, width }: Omit<Tensor, 'values'>,
  source: Floats,
  { result, accumulate }: Output,
  { from = 0, to = 0 } = {},
): Promise<void> {
  const places = { source: rowPlace(source, width, from), target: rowPlace(result, width, to) };
  return backend.copyBlock({ ...places, rows, width, accumulate });
}

export async function sliceRows(tape: Tape, table: Tensor, first: number, rows: number): Promise<Tensor> {
  if (rows === table.rows) return table;
  const slice = { rows, width: table.width };
  return tape.compute(
    rows,
    table.width,
    (result) => moveRows(tape, slice, table.values, { result }, { from: first }),
    async (gradient) =>
      moveRows(tape, slice, gradient, { result: await tape.sumInto(table), accumulate: true }, { to: first }),
  );
}

/** Adds `part` to the rows of `table` from `first` on, in place. `table` must be a fresh result. */
export async function addToRows(tape: Tape, table: Tensor, first: number, part: Tensor): Promise<Tensor> {
  await moveRows(tape, part, part.values, { result: table.values, accumulate: true }, { to: first });
  return tape.amended(table, async (gradient) =>
    moveRows(tape, part, gradient, await tape.into(part), { from: first }),
  );
}

/** The table with one more row, all of one value. */
export function appendRow(tape: Tape, table: Tensor, value: number): Promise<Tensor> {
  const { rows, width } = table;
  return tape.compute(
    rows + 1,
    width,
    async (result) => {
      await moveRows(tape, table, table.values, { result });
      await tape.backend.write(result, rows * width, new Float32Array(width).fill(value));
    },
    async (gradient) => moveRows(tape, table, gradient, await tape.into(table)),
  );
}

/** Pooling by it takes these rows of a table. */
export function rowPicker(tape: Tape, tableRows: number, rows: Int32Array): Promise<DeviceCsr> {
  return smallMatrix(tape, tableRows, countingTo(rows.length + 1), rows);
}

export async function gatherRows(tape: Tape, table: Tensor, rows: Int32Array): Promise<Tensor> {
  return pool(tape, await rowPicker(tape, table.rows, rows), table);
}

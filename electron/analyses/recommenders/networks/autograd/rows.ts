// Operations that move whole rows between tables.
import type { BlockPlace } from '../../../../common/backend/dense-ops.ts';
import type { Floats } from '../../../../common/backend/handles.ts';
import { countingTo, smallMatrix } from '../../small-matrix.ts';
import { pool } from './sparse.ts';
import type { Tape, Tensor } from './tape.ts';

/** Where a row of a table starts. */
export function rowPlace(array: Floats, width: number, row = 0): BlockPlace {
  return { array, start: row * width, stride: width };
}

export async function sliceRows(tape: Tape, table: Tensor, first: number, rows: number): Promise<Tensor> {
  if (rows === table.rows) return table;
  const { width } = table;
  return tape.compute(
    rows,
    width,
    (result) =>
      tape.backend.copyBlock({
        source: rowPlace(table.values, width, first),
        target: rowPlace(result, width),
        rows,
        width,
      }),
    async (gradient) =>
      tape.backend.copyBlock({
        source: rowPlace(gradient, width),
        target: rowPlace(await tape.sumInto(table), width, first),
        rows,
        width,
        accumulate: true,
      }),
  );
}

/** Adds `part` to the rows of `table` from `first` on, in place. `table` must be a fresh result. */
export async function addToRows(tape: Tape, table: Tensor, first: number, part: Tensor): Promise<Tensor> {
  const { rows, width } = part;
  await tape.backend.copyBlock({
    source: rowPlace(part.values, width),
    target: rowPlace(table.values, width, first),
    rows,
    width,
    accumulate: true,
  });
  return tape.amended(table, async (gradient) => {
    const { result, accumulate } = await tape.into(part);
    const source = rowPlace(gradient, width, first);
    await tape.backend.copyBlock({ source, target: rowPlace(result, width), rows, width, accumulate });
  });
}

/** The table with one more row, all of one value. */
export function appendRow(tape: Tape, table: Tensor, value: number): Promise<Tensor> {
  const { backend } = tape;
  const { rows, width } = table;
  return tape.compute(
    rows + 1,
    width,
    async (result) => {
      await backend.copyBlock({
        source: rowPlace(table.values, width),
        target: rowPlace(result, width),
        rows,
        width,
      });
      await backend.write(result, rows * width, new Float32Array(width).fill(value));
    },
    async (gradient) => {
      const { result, accumulate } = await tape.into(table);
      const source = rowPlace(gradient, width);
      await backend.copyBlock({ source, target: rowPlace(result, width), rows, width, accumulate });
    },
  );
}

export async function gatherRows(tape: Tape, table: Tensor, rows: Int32Array): Promise<Tensor> {
  return pool(tape, await smallMatrix(tape, table.rows, countingTo(rows.length + 1), rows), table);
}

import type { Floats } from '../../../../common/backend/handles.ts';
import type { Tape, Tensor } from './tape.ts';

const LEAK = 0.1;

export function reshape({ values }: Tensor, rows: number): Tensor {
  return { values, rows, width: values.length / rows };
}

/** Passes the gradient of left × right back to `right`. */
async function backToRight(
  tape: Tape,
  left: Floats,
  right: Tensor,
  gradient: Floats,
  rows: number,
): Promise<void> {
  const shape = { rows: right.rows, inner: rows, columns: right.width, transposeLeft: true };
  await tape.backend.matrixProduct({ ...shape, left, right: gradient, ...(await tape.into(right)) });
}

export function product(tape: Tape, left: Tensor, right: Tensor): Promise<Tensor> {
  const { backend } = tape;
  const [rows, inner, columns] = [left.rows, left.width, right.width];
  return tape.compute(
    rows,
    columns,
    (result) =>
      backend.matrixProduct({ rows, inner, columns, left: left.values, right: right.values, result }),
    async (gradient) => {
      await backend.matrixProduct({
        rows,
        inner: columns,
        columns: inner,
        left: gradient,
        right: right.values,
        transposeRight: true,
        ...(await tape.into(left)),
      });
      await backToRight(tape, left.values, right, gradient, rows);
    },
  );
}

/** Adds one row to every row, in place. `table` must be a fresh result. */
async function addBias(tape: Tape, table: Tensor, bias: Tensor): Promise<Tensor> {
  const { backend } = tape;
  const { values, width } = table;
  await backend.elementwise({
    operation: 'add',
    left: values,
    right: bias.values,
    per: 'column',
    width,
    result: values,
  });
  return tape.amended(table, async (gradient) =>
    backend.columnSums({ table: gradient, width, ...(await tape.into(bias)) }),
  );
}

/** Adds the product of a constant table and `weights`, in place. `table` must be a fresh result. */
export async function addProduct(tape: Tape, table: Tensor, left: Floats, weights: Tensor): Promise<Tensor> {
  const shape = { rows: table.rows, inner: weights.rows, columns: weights.width };
  await tape.backend.matrixProduct({
    ...shape,
    left,
    right: weights.values,
    result: table.values,
    accumulate: true,
  });
  return tape.amended(table, (gradient) => backToRight(tape, left, weights, gradient, table.rows));
}

/** Leaky ReLU, in place: a result has the sign of its input, which is all that the gradient needs. */
export async function activate(tape: Tape, table: Tensor): Promise<Tensor> {
  const { backend } = tape;
  const leaky = { left: table.values, right: LEAK };
  await backend.elementwise({ operation: 'leakyRelu', ...leaky, result: table.values });
  return tape.amended(table, (gradient) =>
    backend.elementwise({ operation: 'leakyReluSlope', ...leaky, factor: gradient, result: gradient }),
  );
}

export interface Layer {
  weights: Tensor;
  bias: Tensor;
}

export async function linear(tape: Tape, input: Tensor, { weights, bias }: Layer): Promise<Tensor> {
  return addBias(tape, await product(tape, input, weights), bias);
}

/** Only while training. */
export async function dropout(tape: Tape, input: Tensor, rate: number): Promise<Tensor> {
  if (!tape.training || rate === 0) return input;
  const mask = { rate, seed: tape.nextSeed() };
  return tape.compute(
    input.rows,
    input.width,
    (result) => tape.backend.dropout({ ...mask, source: input.values, result }),
    async (gradient) => tape.backend.dropout({ ...mask, source: gradient, ...(await tape.into(input)) }),
  );
}

export function subtract(tape: Tape, left: Tensor, right: Tensor): Promise<Tensor> {
  const { backend } = tape;
  return tape.compute(
    left.rows,
    left.width,
    (result) =>
      backend.elementwise({ operation: 'subtract', left: left.values, right: right.values, result }),
    async (gradient) => {
      await tape.scaled(gradient, 1, await tape.into(left));
      await tape.scaled(gradient, -1, await tape.into(right));
    },
  );
}

/** Adds `scale` × a constant, in place. `table` must be a fresh result. */
export async function shift(tape: Tape, table: Tensor, constant: Floats, scale: number): Promise<Tensor> {
  await tape.scaled(constant, scale, { result: table.values, accumulate: true });
  return table;
}

/** Multiplies each row by its own constant. */
export function scaleRows(tape: Tape, table: Tensor, scales: Floats): Promise<Tensor> {
  const { rows, width } = table;
  const scaling = { operation: 'multiply', right: scales, per: 'row', width } as const;
  return tape.compute(
    rows,
    width,
    (result) => tape.backend.elementwise({ ...scaling, left: table.values, result }),
    async (gradient) => tape.backend.elementwise({ ...scaling, left: gradient, ...(await tape.into(table)) }),
  );
}

/** ln(1 + eˣ). */
export function softplus(tape: Tape, input: Tensor): Promise<Tensor> {
  const { backend } = tape;
  const left = input.values;
  return tape.compute(
    input.rows,
    input.width,
    (result) => backend.elementwise({ operation: 'softplus', left, result }),
    async (gradient) =>
      backend.elementwise({ operation: 'sigmoid', left, factor: gradient, ...(await tape.into(input)) }),
  );
}

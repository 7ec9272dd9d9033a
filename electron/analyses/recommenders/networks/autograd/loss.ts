// The terms of a loss. Each is added to the tape's running total, and starts the gradients on their way back.
import type { Tape, Tensor } from './tape.ts';

async function addToTotal(tape: Tape, { values }: Tensor, scale: number, squares: boolean): Promise<void> {
  const sum = await tape.scratch(1);
  await tape.backend.columnSums({ table: values, width: 1, squares, result: sum });
  await tape.scaled(sum, scale, { result: tape.training!.loss, accumulate: true });
}

export async function minimiseSum(tape: Tape, terms: Tensor, scale: number): Promise<void> {
  await addToTotal(tape, terms, scale, false);
  tape.onBackward(async () =>
    tape.backend.elementwise({
      operation: 'replace',
      left: terms.values,
      right: scale,
      ...(await tape.into(terms)),
    }),
  );
}

export async function minimiseSquares(tape: Tape, terms: Tensor, scale: number): Promise<void> {
  await addToTotal(tape, terms, scale, true);
  tape.onBackward(async () => tape.scaled(terms.values, 2 * scale, await tape.into(terms)));
}

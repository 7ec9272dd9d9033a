// Solves A·x = F on the device, for many columns at once. A has a unit diagonal.
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceCsr, Floats } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';

interface Problem {
  backend: Backend;
  scope: Scope;
  matrix: DeviceCsr;
  width: number;
  rightSide: Float32Array;
  /** For each column, the share of its first residual at which it may stop. */
  goals: Float64Array;
}

interface Steps {
  /** Gives each column's residual, as a share of its first, and whether to stop. */
  step(): Promise<{ shares: Float64Array; done: boolean }>;
  solution(): Floats;
}

interface Tools {
  table(values?: Float32Array): Promise<Floats>;
  jacobi(x: Floats, rightSide: Floats, result: Floats): Promise<void>;
  sums(table: Floats): Promise<Float64Array>;
}

async function toolsFor({ backend, scope, matrix, width }: Problem): Promise<Tools> {
  const allocate = async (length: number): Promise<Floats> =>
    scope.own(await backend.allocate('float32', length));
  const [diagonal, totals] = [await allocate(matrix.rows), await allocate(width)];
  await backend.elementwise({ operation: 'replace', left: diagonal, right: 1, result: diagonal });
  return {
    async table(values) {
      const table = await allocate(matrix.rows * width);
      if (values) await backend.write(table, 0, values);
      return table;
    },
    jacobi: (x, rightSide, result) =>
      backend.jacobiStep({ matrix, width, x, rightSide, omega: 1, diagonal, result }),
    async sums(table) {
      await backend.columnSums({ table, width, result: totals });
      return new Float64Array(await backend.read(totals));
    },
  };
}

/**
 * Jacobi steps combined by conjugate gradients, which need about the square root of the number of plain ones.
 * Without damping that is the difference between hundreds and millions. `balance` ∘ A must be symmetric.
 */
export async function conjugateSteps(problem: Problem, balance: Floats): Promise<Steps> {
  const { backend, scope, width, goals } = problem;
  const { table, jacobi, sums } = await toolsFor(problem);
  const residual = await table(problem.rightSide);
  const [x, direction, image, terms, zeros] = [
    await table(),
    await table(),
    await table(),
    await table(),
    await table(),
  ];
  const lengths = scope.own(await backend.allocate('float32', width));
  const dot = async (left: Floats, factor: Floats): Promise<Float64Array> => {
    const byRow = { operation: 'multiply', right: balance, per: 'row', width } as const;
    await backend.elementwise({ ...byRow, left, factor, result: terms });
    return sums(terms);
  };
  const byColumn = { operation: 'multiply', right: lengths, per: 'column', width } as const;
  const first = await dot(residual, residual);
  let squares = first;
  const open = new Set([...goals.keys()].filter((column) => first[column]! > 0));
  const setLengths = (above: Float64Array, below: Float64Array): Promise<void> =>
    backend.write(
      lengths,
      0,
      Float32Array.from(above, (value, column) => (open.has(column) ? value / below[column]! : 0)),
    );
  await backend.copy(residual, direction);
  return {
    async step() {
      await jacobi(direction, zeros, image);
      await backend.elementwise({ operation: 'subtract', left: direction, right: image, result: image });
      const curvatures = await dot(direction, image);
      for (const column of open) if (!(curvatures[column]! > 0)) open.delete(column);
      await setLengths(squares, curvatures);
      await backend.elementwise({ ...byColumn, left: direction, result: x, accumulate: true });
      await backend.elementwise({ ...byColumn, left: image, scale: -1, result: residual, accumulate: true });

      const before = squares;
      squares = await dot(residual, residual);
      const shares = squares.map((square, column) => square && Math.sqrt(square / first[column]!));
      for (const column of open) if (!(shares[column]! > goals[column]!)) open.delete(column);
      await setLengths(squares, before);
      await backend.elementwise({ ...byColumn, left: direction, result: direction });
      await backend.elementwise({ operation: 'copy', left: residual, result: direction, accumulate: true });
      return { shares, done: open.size === 0 };
    },
    solution: () => x,
  };
}

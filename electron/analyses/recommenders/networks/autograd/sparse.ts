import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import type { Tape, Tensor } from './tape.ts';

/** For each row of the matrix, the sum of its columns' rows of `table`, with a weight for each entry or without. */
export function pool(
  tape: Tape,
  matrix: DeviceCsr,
  table: Tensor,
  weights?: Floats | Tensor,
): Promise<Tensor> {
  const { backend } = tape;
  const { width } = table;
  const learned = weights && 'values' in weights ? weights : undefined;
  const sum = {
    matrix,
    width,
    reduction: 'sum',
    weights: learned?.values ?? (weights as Floats | undefined),
  } as const;
  return tape.compute(
    matrix.rows,
    width,
    (result) => backend.pool({ ...sum, table: table.values, result }),
    async (gradient) => {
      const { result: tableResult, accumulate } = await tape.into(table);
      await backend.poolGradient({ ...sum, gradient, tableResult, accumulate });
      if (!learned) return;
      const { result: weightResult, ...mode } = await tape.into(learned);
      await backend.poolGradient({ ...sum, gradient, table: table.values, weightResult, ...mode });
    },
  );
}

/** As `pool`, for a weighted matrix that is its own transpose: the way back is then the same, and needs no second matrix. */
export function poolSymmetric(
  tape: Tape,
  matrix: DeviceCsr,
  table: Tensor,
  weights: Floats,
): Promise<Tensor> {
  const sum = { matrix, width: table.width, weights, reduction: 'sum' } as const;
  return tape.compute(
    matrix.rows,
    table.width,
    (result) => tape.backend.pool({ ...sum, table: table.values, result }),
    async (gradient) => tape.backend.pool({ ...sum, table: gradient, ...(await tape.into(table)) }),
  );
}

/** As `pool`, but by the greatest. An empty row gets the lowest float32. */
export async function poolMax(tape: Tape, matrix: DeviceCsr, table: Tensor): Promise<Tensor> {
  const { backend } = tape;
  const { width } = table;
  const positions = tape.training && tape.scope.own(await backend.allocate('int32', matrix.rows * width));
  const greatest = { matrix, width, reduction: 'max', positions } as const;
  return tape.compute(
    matrix.rows,
    width,
    (result) => backend.pool({ ...greatest, table: table.values, result }),
    async (gradient) => {
      const { result: tableResult, accumulate } = await tape.into(table);
      await backend.poolGradient({ ...greatest, gradient, tableResult, accumulate });
    },
  );
}

/** For each column of the matrix, the weighted sum of its rows' rows of `table`. */
export function spread(tape: Tape, matrix: DeviceCsr, table: Tensor, weights: Floats): Promise<Tensor> {
  const { backend } = tape;
  const sum = { matrix, width: table.width, weights };
  return tape.compute(
    matrix.columns,
    table.width,
    (result) => backend.spread({ ...sum, table: table.values, result }),
    async (gradient) =>
      backend.pool({ ...sum, reduction: 'sum', table: gradient, ...(await tape.into(table)) }),
  );
}

/** For each entry, the inner product of its row's vector and its column's. */
export function edgeScore(tape: Tape, matrix: DeviceCsr, byRow: Tensor, byColumn: Tensor): Promise<Tensor> {
  const { backend } = tape;
  const tables = {
    matrix,
    width: byRow.width,
    rowTable: byRow.values,
    columnTable: byColumn.values,
    score: 'dot',
  } as const;
  return tape.compute(
    matrix.entries,
    1,
    (result) => backend.edgeScore({ ...tables, result }),
    async (gradient) => {
      const { result: rowResult, ...rowMode } = await tape.into(byRow);
      await backend.edgeScoreGradient({ ...tables, gradient, rowResult, ...rowMode });
      const { result: columnResult, ...columnMode } = await tape.into(byColumn);
      await backend.edgeScoreGradient({ ...tables, gradient, columnResult, ...columnMode });
    },
  );
}

/** Over the entries of each row. */
export function softmax(tape: Tape, matrix: DeviceCsr, scores: Tensor): Promise<Tensor> {
  const { backend } = tape;
  return tape.compute(
    matrix.entries,
    1,
    (result) => backend.segmentSoftmax({ matrix, values: scores.values, result }),
    async (gradient, result) =>
      backend.segmentSoftmaxGradient({ matrix, softmax: result, gradient, ...(await tape.into(scores)) }),
  );
}

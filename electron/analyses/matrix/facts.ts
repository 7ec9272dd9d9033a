import type { DeviceCsr } from '../../common/backend/handles.ts';
import type { LongestLine, MatrixFacts } from '../../common/datasets/matrix-picture.ts';
import type { Session } from '../analysis.ts';
import { datasetMatrix, lineNames } from './dataset-matrix.ts';

type Square = NonNullable<MatrixFacts['square']>;

async function longest(
  session: Session,
  matrix: DeviceCsr,
  side: 'rows' | 'columns',
): Promise<LongestLine | null> {
  const { row, length } = await session.backend.longestRow({ matrix });
  return length > 0 ? { name: lineNames(session, side)(row), length } : null;
}

async function diagonalOf({ backend, scope }: Session, matrix: DeviceCsr): Promise<Float32Array> {
  const result = scope.own(await backend.allocate('float32', matrix.rows));
  await backend.diagonal({ matrix, result });
  return backend.read(result);
}

async function diagonalFacts(
  session: Session,
  matrix: DeviceCsr,
): Promise<Pick<Square, 'diagonalEntries' | 'diagonal'>> {
  const { backend, scope } = session;
  const { columns, offsets, indices, values } = matrix;
  // A weight of 0 is an entry too, so they are counted without their values.
  const pattern = values ? scope.own(await backend.assembleCsr({ columns, offsets, indices })) : matrix;
  const marks = await diagonalOf(session, pattern);
  const diagonalEntries = marks.reduce((sum, mark) => sum + mark, 0);
  if (!values || diagonalEntries === 0) return { diagonalEntries };
  const weights = (await diagonalOf(session, matrix)).filter((_, row) => marks[row]! > 0);
  const diagonal = {
    least: weights.reduce((least, weight) => Math.min(least, weight)),
    most: weights.reduce((most, weight) => Math.max(most, weight)),
    sum: weights.reduce((sum, weight) => sum + weight),
  };
  return { diagonalEntries, diagonal };
}

async function squareFacts(
  session: Session,
  matrix: DeviceCsr,
  transposed: DeviceCsr,
  edges: number,
): Promise<Square> {
  const pair = { left: matrix, right: transposed };
  const structure = await session.backend.sameStructure(pair);
  const full = structure && (await session.backend.sameStructure({ ...pair, values: true }));
  const diagonal = await diagonalFacts(session, matrix);
  // An edge of the simple graph has one arc or two.
  const arcs = matrix.entries - diagonal.diagonalEntries;
  const mirrored = arcs === 0 ? null : (2 * (arcs - edges)) / arcs;
  return { symmetry: full ? 'full' : structure ? 'structure' : 'none', mirrored, ...diagonal };
}

export async function matrixFacts(session: Session): Promise<MatrixFacts> {
  const { record } = session.dataset;
  const matrix = await datasetMatrix(session);
  const transposed = session.scope.own(await session.backend.transpose({ matrix }));
  const { rows, columns, entries } = matrix;
  return {
    rows,
    columns,
    entries,
    longestRow: await longest(session, matrix, 'rows'),
    longestColumn: await longest(session, transposed, 'columns'),
    ...(record.kind === 'graph' && {
      square: await squareFacts(session, matrix, transposed, record.summary.edges),
    }),
  };
}

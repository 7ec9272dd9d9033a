import type { FactorModel, FactorSide } from '../../../../common/backend/als-ops.ts';
import type { Backend } from '../../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../../common/backend/handles.ts';
import { withScope } from '../../../../common/backend/scope.ts';
import { InputError } from '../../../../common/errors.ts';
import type { HistoryPoint } from '../../../../common/run.ts';
import type { Session } from '../../../analysis.ts';
import type { Ridge } from '../../least-squares/parameters.ts';
import type { ModelSide } from '../../model.ts';
import { countingTo, smallMatrix } from '../../small-matrix.ts';
import type { RatingsProfile } from '../../split/views.ts';

/** Far more than rounding moves a sound loss by. A model of zeros loses at least 1 for each entry. */
const SLACK_PER_ENTRY = 0.01;
const LARGEST_RISE = 1.5;

/** For each side, a diagonal matrix of every row's ridge. */
export type RidgeDiagonals = Record<ModelSide, DeviceCsr>;

export async function ridgeDiagonals(
  session: Pick<Session, 'backend' | 'scope'>,
  { userCounts, itemCounts }: Pick<RatingsProfile, 'userCounts' | 'itemCounts'>,
  { lambda, ridgeExponent }: Ridge,
): Promise<RidgeDiagonals> {
  const diagonalOf = (counts: Int32Array): Promise<DeviceCsr> => {
    const offsets = countingTo(counts.length + 1);
    const ridges = new Float32Array(counts).map((count) => lambda * count ** ridgeExponent);
    return smallMatrix(session, counts.length, offsets, offsets.subarray(0, -1), ridges);
  };
  return { users: await diagonalOf(userCounts.read()), items: await diagonalOf(itemCounts.read()) };
}

/** Σ ridge × |row|². */
function penaltyOf(
  backend: Backend,
  { factors: table }: FactorSide,
  width: number,
  matrix: DeviceCsr,
): Promise<number> {
  return withScope(backend, async (scope) => {
    const terms = scope.own(await backend.allocate('float32', matrix.rows));
    const sum = scope.own(await backend.allocate('float32', 1));
    await backend.edgeScore({
      matrix,
      width,
      rowTable: table,
      columnTable: table,
      score: 'dot',
      result: terms,
    });
    await backend.elementwise({ operation: 'multiply', left: terms, right: matrix.values!, result: terms });
    await backend.columnSums({ table: terms, width: 1, result: sum });
    return (await backend.read(sum))[0]!;
  });
}

/** The squared predictions of all cells sum to the inner product of XᵀX and YᵀY, so no cell is visited. */
export async function implicitLoss(
  backend: Backend,
  model: FactorModel,
  matrix: DeviceCsr,
  ridges: RidgeDiagonals,
  scratch: DeviceArray<'float32'>,
): Promise<number> {
  const { factors } = model;
  const gramOf = async (table: DeviceArray<'float32'>): Promise<Float32Array> => {
    await backend.gram({ table, factors, result: scratch });
    return backend.read(scratch);
  };
  const users = await gramOf(model.users.factors);
  const items = await gramOf(model.items.factors);
  let loss = (await backend.predictionErrors({ matrix, model, implicit: true })).squared;
  for (let at = 0; at < users.length; at++) loss += users[at]! * items[at]!;
  for (const side of ['users', 'items'] as const)
    loss += await penaltyOf(backend, model[side], factors, ridges[side]);
  return loss;
}

/** No iteration can raise the loss or make it negative, unless rounding has overwhelmed the equations. */
export function requireDescent(loss: number, earlier: HistoryPoint[], entries: number): void {
  const slack = SLACK_PER_ENTRY * entries;
  const least = Math.min(...earlier.map((point) => Number(point.loss)));
  if (loss < -slack || loss > LARGEST_RISE * least + slack) {
    throw new InputError(
      'The equations are too ill-conditioned for float32, and training broke down. Raise λ, or tame large counts with a lower α or logarithmic confidence.',
    );
  }
}

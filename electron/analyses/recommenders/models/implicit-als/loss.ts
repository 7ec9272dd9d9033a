import type { FactorModel } from '../../../../common/backend/als-ops.ts';
import type { Backend } from '../../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../../common/backend/handles.ts';
import { InputError } from '../../../../common/errors.ts';
import type { HistoryPoint } from '../../../../common/run.ts';

/** Far more than rounding moves a sound loss by. A model of zeros loses at least 1 for each entry. */
const SLACK_PER_ENTRY = 0.01;
const LARGEST_RISE = 1.5;

/** The squared predictions of all cells sum to the inner product of XᵀX and YᵀY, so no cell is visited. */
export async function implicitLoss(
  backend: Backend,
  model: FactorModel,
  matrix: DeviceCsr,
  lambda: number,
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
  for (let at = 0; at < users.length; at += factors + 1) loss += lambda * (users[at]! + items[at]!);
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

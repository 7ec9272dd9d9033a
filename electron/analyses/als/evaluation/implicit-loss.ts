import type { FactorModel } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';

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

import type { FactorModel, FactorSide } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import type { ArrayStore } from '../../analysis.ts';

export interface ModelShape {
  users: number;
  items: number;
  factors: number;
  biases: boolean;
  mean: number;
}

export async function allocateSide(
  backend: Backend,
  scope: Scope,
  rows: number,
  shape: Pick<ModelShape, 'factors' | 'biases'>,
): Promise<FactorSide> {
  return {
    rows,
    factors: scope.own(await backend.allocate('float32', rows * shape.factors)),
    biases: shape.biases ? scope.own(await backend.allocate('float32', rows)) : undefined,
  };
}

/** All zeros. */
export async function allocateModel(backend: Backend, scope: Scope, shape: ModelShape): Promise<FactorModel> {
  const users = await allocateSide(backend, scope, shape.users, shape);
  const items = await allocateSide(backend, scope, shape.items, shape);
  return { factors: shape.factors, mean: shape.mean, users, items };
}

function partsOf(model: FactorModel): { name: string; array: DeviceArray<'float32'>; shape: number[] }[] {
  return Object.entries({ user: model.users, item: model.items }).flatMap(
    ([name, { rows, factors, biases }]) => [
      { name: `${name}-factors`, array: factors, shape: [rows, model.factors] },
      ...(biases ? [{ name: `${name}-biases`, array: biases, shape: [rows] }] : []),
    ],
  );
}

export async function copyModel(backend: Backend, source: FactorModel, target: FactorModel): Promise<void> {
  const targets = partsOf(target);
  for (const [at, { array }] of partsOf(source).entries()) await backend.copy(array, targets[at]!.array);
}

export async function saveModel(
  backend: Backend,
  model: FactorModel,
  arrays: ArrayStore,
  prefix = '',
): Promise<void> {
  for (const { name, array, shape } of partsOf(model)) {
    await backend.download(array, arrays.create(prefix + name, 'float32', shape));
  }
}

export async function loadModel(
  backend: Backend,
  scope: Scope,
  shape: ModelShape,
  arrays: ArrayStore,
  prefix = '',
): Promise<FactorModel> {
  const upload = async (name: string): Promise<DeviceArray<'float32'>> =>
    scope.own(await backend.upload(arrays.open(prefix + name, 'float32')));
  const side = async (name: string, rows: number): Promise<FactorSide> => ({
    rows,
    factors: await upload(`${name}-factors`),
    biases: shape.biases ? await upload(`${name}-biases`) : undefined,
  });
  return {
    factors: shape.factors,
    mean: shape.mean,
    users: await side('user', shape.users),
    items: await side('item', shape.items),
  };
}

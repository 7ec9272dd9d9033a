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

type Make = (name: string, length: number) => Promise<DeviceArray<'float32'>>;

async function modelOf(
  { users, items, factors, biases, mean }: ModelShape,
  make: Make,
): Promise<FactorModel> {
  const side = async (name: string, rows: number): Promise<FactorSide> => ({
    rows,
    factors: await make(`${name}-factors`, rows * factors),
    biases: biases ? await make(`${name}-biases`, rows) : undefined,
  });
  return { factors, mean, users: await side('user', users), items: await side('item', items) };
}

/** All zeros. */
export function allocateModel(backend: Backend, scope: Scope, shape: ModelShape): Promise<FactorModel> {
  return modelOf(shape, async (_, length) => scope.own(await backend.allocate('float32', length)));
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

export function loadModel(
  backend: Backend,
  scope: Scope,
  shape: ModelShape,
  arrays: ArrayStore,
  prefix = '',
): Promise<FactorModel> {
  return modelOf(shape, async (name) =>
    scope.own(await backend.upload(arrays.open(prefix + name, 'float32'))),
  );
}

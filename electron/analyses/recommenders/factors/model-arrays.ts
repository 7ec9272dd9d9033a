import { CHUNK_LENGTH } from '../../../common/arrays.ts';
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

function partsOf({ users, items }: FactorModel): DeviceArray<'float32'>[] {
  return [users, items].flatMap(({ factors, biases }) => (biases ? [factors, biases] : [factors]));
}

export async function copyModel(backend: Backend, source: FactorModel, target: FactorModel): Promise<void> {
  const targets = partsOf(target);
  for (const [at, array] of partsOf(source).entries()) await backend.copy(array, targets[at]!);
}

/** A copy of a model that another backend holds. */
export async function modelOn(
  backend: Backend,
  scope: Scope,
  model: FactorModel,
  holder: Backend,
): Promise<FactorModel> {
  const { users, items } = model;
  const copy = await allocateModel(backend, scope, {
    ...model,
    users: users.rows,
    items: items.rows,
    biases: !!users.biases,
  });
  const targets = partsOf(copy);
  for (const [at, array] of partsOf(model).entries()) {
    for (let start = 0; start < array.length; start += CHUNK_LENGTH)
      await backend.write(
        targets[at]!,
        start,
        await holder.read(array, start, Math.min(CHUNK_LENGTH, array.length - start)),
      );
  }
  return copy;
}

export async function saveSide(
  backend: Backend,
  name: string,
  { rows, factors, biases }: FactorSide,
  width: number,
  arrays: ArrayStore,
): Promise<void> {
  await backend.download(factors, arrays.create(`${name}-factors`, 'float32', [rows, width]));
  if (biases) await backend.download(biases, arrays.create(`${name}-biases`, 'float32', [rows]));
}

export async function saveModel(
  backend: Backend,
  model: FactorModel,
  arrays: ArrayStore,
  prefix = '',
): Promise<void> {
  await saveSide(backend, `${prefix}user`, model.users, model.factors, arrays);
  await saveSide(backend, `${prefix}item`, model.items, model.factors, arrays);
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

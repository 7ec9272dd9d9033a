// The error that a model leaves as its factors are added one by one, each by a rank-one update of the residuals.
import type { HostCsr } from '../../../common/arrays.ts';
import type { FactorSide } from '../../../common/backend/als-ops.ts';
import type { Floats } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { FactorError } from '../../../common/datasets/matrix-picture.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import type { ModelSide } from '../model.ts';
import type { TrainedModel } from '../questions/trained-model.ts';
import { principalFactors } from './principal-factors.ts';
import { StoredFactors } from './stored-factors.ts';

/** Row `at` of a table of this `width`. Ids that only the test rows have lie beyond it, and count as 0. */
interface Vector {
  table: Floats;
  width: number;
  at: number;
}

interface Residuals {
  /** A side that is not given is 1 throughout. */
  add(scale: number, users?: Vector, items?: Vector): Promise<void>;
  rmse(): Promise<number>;
}

function whole(table: Floats): Vector {
  return { table, width: table.length, at: 0 };
}

async function allocate({ backend, scope }: Session, length: number): Promise<Floats> {
  return scope.own(await backend.allocate('float32', length));
}

/** They start as the ratings, or as 1 for an implicit model. */
async function residualsOf({ session, ranks }: TrainedModel, ratings: HostCsr): Promise<Residuals> {
  const { backend, scope } = session;
  const matrix = scope.own(await backend.uploadCsr(ratings));
  const values = await allocate(session, matrix.entries);
  const [x, y] = [await allocate(session, matrix.rows), await allocate(session, matrix.columns)];
  const sum = await allocate(session, 1);
  if (ranks) await backend.elementwise({ operation: 'replace', left: values, right: 1, result: values });
  else await backend.copy(matrix.values!, values);
  const load = async (array: Floats, vector: Vector | undefined): Promise<void> => {
    await backend.elementwise({ operation: 'replace', left: array, right: vector ? 0 : 1, result: array });
    if (!vector) return;
    const { table, width, at } = vector;
    const source = { array: table, start: at * width, stride: width };
    await backend.copyBlock({ source, target: { array, start: 0, stride: width }, rows: 1, width });
  };
  return {
    async add(scale, users, items) {
      await load(x, users);
      await load(y, items);
      await backend.rankOneUpdate({ matrix, values, scale, x, y });
    },
    async rmse() {
      await backend.columnSums({ table: values, width: 1, squares: true, result: sum });
      return Math.sqrt((await backend.read(sum))[0]! / matrix.entries);
    },
  };
}

async function weightsOf(
  model: TrainedModel,
  side: ModelSide,
  weigh: (count: number) => number,
): Promise<Floats> {
  const { backend, scope } = model.session;
  return scope.own(
    await uploadChunk(backend, 'float32', new Float32Array(await model.counts(side)).map(weigh)),
  );
}

/** Rows are weighed as the model's penalty weighs them: by their ratings in explicit ALS, and alike in implicit. */
async function gramOf(
  model: TrainedModel,
  side: ModelSide,
  table: Floats,
  factors: number,
): Promise<Float32Array> {
  const { session } = model;
  const { backend } = session;
  const right = await weightsOf(model, side, model.ranks ? Math.sign : Math.sqrt);
  const result = await allocate(session, factors * factors);
  await withScope(backend, async (scope) => {
    const weighted = scope.own(await backend.allocate('float32', table.length));
    await backend.elementwise({
      operation: 'multiply',
      left: table,
      right,
      per: 'row',
      width: factors,
      result: weighted,
    });
    await backend.gram({ table: weighted, factors, result });
  });
  return backend.read(result);
}

/** A row for each factor. */
async function turned(
  { session, factors }: StoredFactors,
  side: FactorSide,
  turn: Float32Array,
): Promise<Floats> {
  const left = session.scope.own(await uploadChunk(session.backend, 'float32', turn));
  const result = await allocate(session, factors * side.rows);
  const shape = { rows: factors, inner: factors, columns: side.rows };
  await session.backend.matrixProduct({ ...shape, left, right: side.factors, transposeRight: true, result });
  return result;
}

function partsOf(model: TrainedModel): HostCsr[] {
  const { session, parameters } = model;
  const { testDataset } = parameters;
  if (testDataset !== undefined && !session.has(testDataset)) return [model.trainingRatings()];
  const given = testDataset === undefined ? undefined : session.openDataset(testDataset);
  const { train, test } = session.views.split(session.dataset, parameters, given);
  return test && test.entries > 0 ? [train, test] : [train];
}

/** From no factor to all, where an explicit model has the run's own RMSE. */
export async function factorErrors(model: TrainedModel): Promise<FactorError[]> {
  if (model.session.dataset.record.location)
    throw new InputError('The error after each factor needs the ratings, and these stay on their cluster.');
  if (!model.traits.hasFactorErrors)
    throw new InputError(`${model.run.name} has no factors to add one by one.`);
  const tables = new StoredFactors(model);
  const { session, factors, mean } = tables;
  session.report({ stage: 'Ordering the factors' });
  const { users, items } = await tables.whole();
  const grams = [
    await gramOf(model, 'users', users.factors, factors),
    await gramOf(model, 'items', items.factors, factors),
  ] as const;
  const turns = await principalFactors(...grams, factors);
  const [x, y] = [await turned(tables, users, turns.users), await turned(tables, items, turns.items)];
  const parts: Residuals[] = [];
  for (const ratings of partsOf(model)) parts.push(await residualsOf(model, ratings));
  const add: Residuals['add'] = async (...term) => {
    for (const part of parts) await part.add(...term);
  };

  if (!model.ranks) await add(-mean);
  if (users.biases && items.biases) {
    await add(-1, whole(users.biases));
    await add(-1, undefined, whole(items.biases));
  } else if (!model.ranks) {
    // Without biases, the mean stands in only for a pair with an untrained side.
    const trained = async (side: ModelSide): Promise<Vector> =>
      whole(await weightsOf(model, side, Math.sign));
    await add(mean, await trained('users'), await trained('items'));
  }

  const errors: FactorError[] = [];
  for (let at = 0; ; at++) {
    errors.push({
      factors: at,
      trainRmse: await parts[0]!.rmse(),
      testRmse: (await parts[1]?.rmse()) ?? null,
    });
    if (at === factors) return errors;
    session.cancel.throwIfCancelled();
    session.report({ stage: `Factor ${at + 1} of ${factors}`, fraction: at / factors });
    await add(-1, { table: x, width: users.rows, at }, { table: y, width: items.rows, at });
  }
}

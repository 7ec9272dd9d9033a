// EASE (Steck 2019). A run saves half of the symmetric inverse, of the smaller side, and not the items' weights.
import type { Floats } from '../../../../common/backend/handles.ts';
import type { Scope } from '../../../../common/backend/scope.ts';
import type { ArrayStore, Session } from '../../../analysis.ts';
import { saveChunk } from '../../histories/stored-matrix.ts';
import { openHistories, saveHistories, weighHistories } from '../../histories/weighted-histories.ts';
import type { ModelCode } from '../../learner.ts';
import { countingTo } from '../../small-matrix.ts';
import type { RatingsSplit } from '../../split/views.ts';
import { learnWeights } from './learn.ts';
import { easeModel } from './model.ts';
import type { Cover, ModelParameters } from './spec.ts';
import { EaseWeights, widthOf, type Bench, type Inverse } from './weights.ts';

const STEP = 'inverting and scoring for EASE';

/** It keeps things for as long as the run lasts. */
function trainingBench({ backend, scope }: Session): Bench {
  const kept = new Map<string, Promise<unknown>>();
  return {
    backend: backend.native(STEP),
    keep<T>(slot: string, build: (scope: Scope) => Promise<T>) {
      if (!kept.has(slot)) kept.set(slot, build(scope));
      return kept.get(slot) as Promise<T>;
    },
  };
}

async function save(
  { bench, inverse, diagonal }: EaseWeights,
  { train, profile }: RatingsSplit,
  arrays: ArrayStore,
): Promise<Cover> {
  const { items, users } = inverse;
  const size = (users ?? items).length;
  const triangle = arrays.create('inverse', 'float32', [(size * (size + 1)) / 2]);
  await bench.backend.downloadTriangle({
    matrix: await inverse.whole(),
    width: widthOf(inverse),
    size,
    triangle,
  });
  if (users) saveChunk(arrays, 'inverse-users', 'int32', users);
  saveChunk(arrays, 'scored-items', 'int32', items);
  saveChunk(arrays, 'diagonal', 'float32', diagonal);
  const counts = profile.itemCounts.read();
  return {
    keptItems: items.length,
    trainedItems: counts.filter((count) => count > 0).length,
    keptShare: items.reduce((sum, item) => sum + counts[item]!, 0) / train.entries,
    invertedSide: users ? 'users' : 'items',
    inverseBytes: 4 * triangle.length,
  };
}

function openInverse({ backend, keep }: Bench, arrays: ArrayStore): Inverse {
  const items = arrays.open('scored-items', 'int32').read();
  const users = arrays.has('inverse-users') ? arrays.open('inverse-users', 'int32').read() : undefined;
  const [size, width] = [(users ?? items).length, widthOf({ users, items })];
  async function someRows(scope: Scope, rows: Int32Array, room = rows.length): Promise<Floats> {
    const result = scope.own(await backend.allocate('float32', room * width));
    await backend.uploadSymmetricRows({
      triangle: arrays.open('inverse', 'float32'),
      size,
      width,
      rows,
      result,
    });
    return result;
  }
  return {
    items,
    users,
    someRows,
    whole: () => keep('inverse', (scope) => someRows(scope, countingTo(size), width)),
  };
}

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const { histories, chosen } = weighHistories(context, split, parameters);
    const weights = await learnWeights(context, trainingBench(context), split, parameters);
    const model = easeModel(weights, histories);
    return {
      lend: (_, use) => use(model),
      async finish() {
        saveHistories(context.arrays, histories);
        return { ...(await save(weights, split, context.arrays)), ...chosen };
      },
    };
  },

  load(stored) {
    const { session, arrays } = stored;
    const bench: Bench = {
      backend: session.backend.native(STEP),
      keep: (slot, build) => stored.resident(slot, build),
    };
    const histories = openHistories(stored, stored.parameters.recency);
    const diagonal = arrays.open('diagonal', 'float32').read();
    return easeModel(
      new EaseWeights(bench, openInverse(bench, arrays), diagonal, histories.matrix),
      histories,
    );
  },
};

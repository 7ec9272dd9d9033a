import { withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { ModelSide, ScoredPair } from './answers.ts';
import { directoryOf } from './directory.ts';
import type { TrainedModel } from './trained-model.ts';

/** Ids as typed, the same number of each. */
export type Pairs = Record<ModelSide, string[]>;

/** Scores pairs as the test rows were: a side that the run never trained adds nothing. */
export async function pairScorer(model: TrainedModel): Promise<(pairs: Pairs) => Promise<ScoredPair[]>> {
  const { session } = model;
  const { backend } = session;
  const whole = await model.whole();

  async function resolve(side: ModelSide, ids: string[]): Promise<{ trained: Int32Array; names: string[] }> {
    const [counts, directory] = [await model.counts(side), await directoryOf(session, side)];
    const table = session.dataset.ids(side);
    const codes = Int32Array.from(ids, (id) => table.codeOf(id));
    return {
      trained: codes.map((code) => (counts[code] ? code : -1)),
      names: ids.map((id, at) => directory.names[codes[at]!] ?? id),
    };
  }

  return async (pairs) => {
    const count = pairs.users.length;
    if (count === 0) return [];
    const [users, items] = [await resolve('users', pairs.users), await resolve('items', pairs.items)];
    // Pair n is cell (n, n) of a diagonal matrix, so that the pairs keep their order and their repeats.
    const scores = await withScope(backend, async (scope) => {
      const diagonal = await session.uploadSmallCsr({
        columns: count,
        offsets: new BigInt64Array(count + 1).map((_, at) => BigInt(at)),
        indices: new Int32Array(count).map((_, at) => at),
      });
      const request = {
        matrix: scope.own(diagonal),
        model: whole,
        userMap: scope.own(await uploadChunk(backend, 'int32', users.trained)),
        itemMap: scope.own(await uploadChunk(backend, 'int32', items.trained)),
        predictions: scope.own(await backend.allocate('float32', count)),
      };
      await backend.predictionErrors(request);
      return backend.read(request.predictions);
    });
    return Array.from(scores, (score, at): ScoredPair => {
      const [coldUser, coldItem] = [users.trained[at]! < 0, items.trained[at]! < 0];
      return {
        user: pairs.users[at]!,
        item: pairs.items[at]!,
        userName: users.names[at]!,
        itemName: items.names[at]!,
        score,
        cold: coldUser ? (coldItem ? 'both' : 'user') : coldItem ? 'item' : null,
      };
    });
  };
}

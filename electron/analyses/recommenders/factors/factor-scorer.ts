// Two tables of factors on the device, scored by the backend's fused kernels.
import type { FactorModel, TopLists } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import { Scope, withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { ListFilter, Scorer } from '../model.ts';
import { countingTo, smallMatrix } from '../small-matrix.ts';

const PAGE_SLOTS = 1 << 19;
/** Users × items × factors in a page: about a second's work, so that progress moves. */
const PAGE_WORK = { cuda: 2 ** 44, other: 2 ** 35 };
/** Each page pays for laying out the items. */
const LEAST_PAGE_USERS = 1 << 13;
const PAGE_PAIRS = 1 << 17;

/** For factors that score a chosen item at about 1. It lies above what float16 leaves of a score that should be 0. */
export const LEAST_SIGNAL = 1e-3;

/** Tables, and the rows of their `users` that are asked about. What is made for one call goes in `scope`. */
export type Tables = (scope: Scope) => Promise<{ model: FactorModel; users: Int32Array }>;

/** Any number of users' lists, in bounded memory. */
export async function* topLists(
  backend: Backend,
  tables: Tables,
  k: number,
  filter: ListFilter,
): AsyncGenerator<TopLists> {
  const scope = new Scope(backend);
  try {
    const { model, users } = await tables(scope);
    const skip = await filter.skip?.onDevice();
    const allowed = scope.own(await uploadChunk(backend, 'uint8', filter.allowed));
    const work = PAGE_WORK[backend.name === 'cuda' ? 'cuda' : 'other'];
    const byWork = Math.max(work / (model.items.rows * (model.factors + 1)), LEAST_PAGE_USERS);
    const pageUsers = Math.ceil(Math.min(byWork, PAGE_SLOTS / k));
    for (let first = 0; first < users.length; first += pageUsers)
      yield await backend.topItems({
        model,
        users: users.subarray(first, first + pageUsers),
        k,
        skip,
        allowed,
      });
  } finally {
    scope.release();
  }
}

/** Pair n is column n of a matrix with a row for each stretch of one user, so the pairs keep their order and repeats. */
function scorePage(
  backend: Backend,
  model: FactorModel,
  users: Int32Array,
  items: Int32Array,
): Promise<Float32Array> {
  const starts: number[] = [];
  for (let at = 0; at < users.length; at++) if (at === 0 || users[at] !== users[at - 1]) starts.push(at);
  const offsets = new Int32Array(starts.length + 1).fill(users.length);
  offsets.set(starts);
  return withScope(backend, async (scope) => {
    const predictions = scope.own(await backend.allocate('float32', items.length));
    await backend.predictionErrors({
      model,
      matrix: await smallMatrix({ backend, scope }, items.length, offsets, countingTo(items.length)),
      userMap: scope.own(
        await uploadChunk(
          backend,
          'int32',
          offsets.subarray(0, -1).map((start) => users[start]!),
        ),
      ),
      itemMap: scope.own(await uploadChunk(backend, 'int32', items)),
      predictions,
    });
    return backend.read(predictions);
  });
}

export function pairScores(backend: Backend, tables: Tables, items: Int32Array): Promise<Float32Array> {
  return withScope(backend, async (scope) => {
    const { model, users } = await tables(scope);
    const scores = new Float32Array(items.length);
    // A pair takes up to 40 bytes, and a run that streams its ratings may have little to spare.
    const spareBytes = items.length > 1 ? (await backend.scale?.measureRoom())?.spareBytes : undefined;
    const page = Math.max(1, Math.min(PAGE_PAIRS, Math.floor((spareBytes ?? Infinity) / 64)));
    for (let at = 0; at < items.length; at += page)
      scores.set(
        await scorePage(backend, model, users.subarray(at, at + page), items.subarray(at, at + page)),
        at,
      );
    return scores;
  });
}

export function factorScorer(backend: Backend, model: FactorModel, leastSignal?: number): Scorer {
  return {
    leastSignal,
    topK: (users, k, filter) => topLists(backend, async () => ({ model, users }), k, filter),
    score: (users, items) => pairScores(backend, async () => ({ model, users }), items),
    errorSums: (part) => backend.predictionErrors({ ...part, model }),
  };
}

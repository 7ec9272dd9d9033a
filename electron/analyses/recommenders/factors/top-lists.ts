import type { FactorModel, TopItems, TopLists } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { allocateModel } from './model-arrays.ts';

const PAGE_SLOTS = 1 << 19;
/** Users × items × factors in a page: under a second on a laptop, so that progress moves. */
const PAGE_WORK = 2 ** 35;
/** Enough to fill a large GPU. */
const LEAST_PAGE_USERS = 1 << 13;

/** On a scale where 1 is a chosen item. It lies above what float16 leaves of a score that should be 0. */
const LEAST_SIGNAL = 1e-3;

/** Whether the best score of a ranking model's list says anything. If not, the list's order is that of rounding errors. */
export function hasSignal(bestScore: number): boolean {
  return Math.abs(bestScore) >= LEAST_SIGNAL;
}

/** Any number of users' lists, in bounded memory. */
export async function* topLists(
  backend: Backend,
  request: TopItems,
): AsyncGenerator<TopLists & { users: Int32Array }> {
  const { items, factors } = request.model;
  const byWork = Math.max(PAGE_WORK / (items.rows * (factors + 1)), LEAST_PAGE_USERS);
  const pageUsers = Math.ceil(Math.min(byWork, PAGE_SLOTS / request.k));
  for (let first = 0; first < request.users.length; first += pageUsers) {
    const users = request.users.subarray(first, first + pageUsers);
    yield { users, ...(await backend.topItems({ ...request, users })) };
  }
}

/** Scores each item by how many users have it, the same for everyone. */
export async function popularityModel(
  backend: Backend,
  scope: Scope,
  users: number,
  itemCounts: Int32Array,
): Promise<FactorModel> {
  const model = await allocateModel(backend, scope, {
    users,
    items: itemCounts.length,
    factors: 0,
    biases: true,
    mean: 0,
  });
  await backend.write(model.items.biases!, 0, Float32Array.from(itemCounts));
  return model;
}

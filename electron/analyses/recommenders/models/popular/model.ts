import type { Backend } from '../../../../common/backend/backend.ts';
import { topLists, type Tables } from '../../factors/factor-scorer.ts';
import { allocateModel } from '../../factors/model-arrays.ts';
import type { Model } from '../../model.ts';

/** Scores each item by how many users have it, the same for everyone: a bias for each item, and no factors. */
export function popularModel(
  backend: Backend,
  userCount: number,
  itemCounts: Int32Array | Float32Array,
): Model {
  return {
    topK(users, k, filter) {
      const tables: Tables = async (scope) => {
        const shape = {
          users: filter.skip ? userCount : 1,
          items: itemCounts.length,
          factors: 0,
          biases: true,
          mean: 0,
        };
        const model = await allocateModel(backend, scope, shape);
        await backend.write(model.items.biases!, 0, Float32Array.from(itemCounts));
        return {
          model,
          users: filter.skip && users instanceof Int32Array ? users : new Int32Array(users.length),
        };
      };
      return topLists(backend, tables, k, filter);
    },
    score: async (_, items) => Float32Array.from(items, (item) => itemCounts[item] ?? 0),
  };
}

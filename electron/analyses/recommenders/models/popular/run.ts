import type { ModelCode } from '../../learner.ts';
import { popularModel } from './model.ts';

/** It needs only the counts, which every run saves. */
export const code: ModelCode = {
  async train({ backend }, { train, profile }) {
    const model = popularModel(backend, train.rows, profile.itemCounts.read());
    return { lend: (_, use) => use(model), finish: async () => ({}) };
  },

  load: async (stored) =>
    popularModel(stored.session.backend, (await stored.counts('users')).length, await stored.counts('items')),
};

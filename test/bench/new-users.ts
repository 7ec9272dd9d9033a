import { pairScorer } from '../../electron/analyses/recommenders/questions/pairs.ts';
import { recommendToNewUser } from '../../electron/analyses/recommenders/questions/recommend.ts';
import { askModel } from '../support/ask-model.ts';
import { seeded } from '../support/seeded.ts';

const GIVEN = [0, 3, 5, 10];
const MOST_GIVEN = Math.max(...GIVEN);

export const isNewUser = ([user]) => Number(user) % 10 === 0;

/** The RMSE of a run on users that it never saw, from a few of their ratings. The rows that it is scored on are fixed. */
export function newUserErrors(sandbox, run, rows) {
  return askModel(sandbox, run, async (model) => {
    const [counts, ids] = [await model.counts('items'), model.session.dataset.ids('items')];
    const scorePairs = await pairScorer(model);
    const random = seeded(1);
    const squares = GIVEN.map(() => []);
    const usable = rows.filter(([, item]) => counts[ids.codeOf(item)] > 0);
    for (const user of new Set(usable.map(([id]) => id))) {
      const own = usable
        .filter(([id]) => id === user)
        .map(([, item, value]) => ({ item, value: Number(value), place: random() }))
        .sort((a, b) => a.place - b.place);
      const asked = own.slice(MOST_GIVEN);
      const items = asked.map(({ item }) => item);
      for (const [at, given] of asked.length > 0 ? GIVEN.entries() : []) {
        const request = { ratings: own.slice(0, given), top: items.length, restriction: { allow: items } };
        const scored = given
          ? (await recommendToNewUser(model, request)).items
          : await scorePairs({ users: items.map(() => user), items });
        const scores = new Map(scored.map(({ id, item, score }) => [id ?? item, score]));
        squares[at].push(...asked.map(({ item, value }) => (scores.get(item) - value) ** 2));
      }
    }
    const rmse = (values) => Math.sqrt(values.reduce((sum, value) => sum + value) / values.length).toFixed(4);
    return Object.fromEntries(GIVEN.map((given, at) => [`given ${given}`, rmse(squares[at])]));
  });
}

import { afterAll, expect, it } from 'vitest';
import {
  recommend,
  recommendToNewUser,
} from '../../../electron/analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../../electron/analyses/recommenders/questions/similar.ts';
import { askModel } from '../../support/ask-model.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { sparseRatings } from '../../support/sparse-ratings.ts';

const numbers = (count) => Array.from({ length: count }, (_, at) => at);
const sandbox = new Sandbox();
afterAll(() => sandbox.close());

it.each([
  [5, 0],
  [12, 3.5],
  [500, 10],
])(
  'scores as a float64 reference does, with %d neighbours and a shrinkage of %d',
  async (neighbours, shrink) => {
    const rows = sparseRatings();
    const usersOf = numbers(85).map((item) => rows.filter((row) => row[1] === item).map(([user]) => user));
    const nearest = usersOf.map((own, item) => {
      const cosines = usersOf.map((theirs, other) => [
        other,
        own.filter((user) => theirs.includes(user)).length / (Math.sqrt(own.length * theirs.length) + shrink),
      ]);
      const others = cosines.filter(([other, cosine]) => other !== item && cosine > 0);
      return new Map(others.sort((a, b) => Math.fround(b[1]) - Math.fround(a[1])).slice(0, neighbours));
    });
    const dataset = sandbox.addRatings(rows, { users: numbers(90), items: numbers(85) });
    const run = await sandbox.run(dataset, 'item-neighbours', { neighbours, shrink, testFraction: 0 });

    for (const user of [0, 17, 33, 60]) {
      const own = rows.filter((row) => row[0] === user).map(([, item]) => item);
      const ratings = own.map((item) => ({ item: String(item), value: 1 }));
      const { items } = await askModel(sandbox, run, recommend, {
        user: String(user),
        top: 100,
        explain: true,
      });
      for (const { id, score, explanation } of items) {
        expect(score).toBeCloseTo(
          own.reduce((sum, item) => sum + (nearest[item].get(Number(id)) ?? 0), 0),
          5,
        );
        for (const reason of explanation.because)
          expect(reason.contribution).toBeCloseTo(nearest[reason.id].get(Number(id)), 6);
      }
      expect(
        (await askModel(sandbox, run, recommendToNewUser, { ratings, top: 100, explain: true })).items,
      ).toEqual(items);
    }
    const similar = await askModel(sandbox, run, similarItems, {
      item: '4',
      top: 100,
      restriction: { minRatings: 1 },
    });
    expect(similar.items.map(({ id }) => Number(id))).toEqual([...nearest[4].keys()]);
  },
);

it('gives the popular items to a user whose items have no neighbours, even when none has any', async () => {
  const rows = ['ax', 'by', 'cy', 'dz'].map((pair) => [...pair]);
  const run = await sandbox.run(sandbox.addRatings(rows), 'item-neighbours', { testFraction: 0 });
  const { items, fallback } = await askModel(sandbox, run, recommend, { user: 'a', top: 5 });
  expect([items.map(({ id }) => id), fallback]).toEqual([['y', 'z'], 'no-signal']);
});

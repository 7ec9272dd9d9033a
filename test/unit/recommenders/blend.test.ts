import { afterAll, describe, expect, it } from 'vitest';
import { blendModel } from '../../../electron/analyses/recommenders/blend/model.ts';
import { wholeLists } from '../../../electron/analyses/recommenders/blend/top-lists.ts';
import { pairScorer } from '../../../electron/analyses/recommenders/questions/pairs.ts';
import { recommend } from '../../../electron/analyses/recommenders/questions/recommend.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { askModel } from '../../support/ask-model.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';
import { sparseRatings } from '../../support/sparse-ratings.ts';

const range = (length) => Array.from({ length }, (_, at) => at);
const byScore = (scores) => (a, b) => scores[b] - scores[a] || a - b;

/** A model that reads a table of users by items. A sparse one lists no item that scores 0. */
function tableModel(table, isSparse) {
  return {
    leastSignal: isSparse ? 0 : undefined,
    score: async (users, items) => Float32Array.from(items, (item, at) => table[users[at]][item]),
    async *topK(users, k, { allowed }) {
      for (const user of users) {
        const scores = table[user];
        const best = range(scores.length)
          .filter((item) => allowed[item] && (!isSparse || scores[item]))
          .sort(byScore(scores));
        yield {
          items: Int32Array.from(range(k), (at) => best[at] ?? -1),
          scores: Float32Array.from(range(k), (at) => scores[best[at]] ?? 0),
        };
      }
    },
  };
}

describe('a blend’s lists', () => {
  it.each(range(12))('are the top of the weighted sum over every item, with seed %i', async (seed) => {
    const random = seeded(seed + 1);
    const [users, items, k] = [4, [7, 300, 2500][seed % 3], [1, 10, 40, 400][seed % 4]];
    const draw = (cell) =>
      range(users).map((user) => Float32Array.from(range(items), (item) => cell(user, item)));
    const first = draw(() => random() - 0.3);
    // The second opposes the first, so that the best sums lie deep in both lists.
    const tables = [
      first,
      draw((user, item) => 0.1 * random() - first[user][item]),
      draw(() => (random() < 0.02 ? random() : 0)),
    ];
    const counts = Int32Array.from(range(users), (user) => 1 + 3 * user);
    const parts = tables.map((table, at) => ({
      model: tableModel(table, at === 2),
      weight: [0.45, 0.45, 0.1][at],
      scale: { unit: 2, exponent: at === 2 ? 1 : 0 },
    }));
    const allowed = Uint8Array.from(range(items), () => random() < 0.9);
    const lists = await wholeLists(
      blendModel(parts, { users: counts }).topK(Int32Array.from(range(users)), k, { allowed }),
      users * k,
    );
    for (const user of range(users)) {
      const sums = Float32Array.from(range(items), (item) =>
        parts.reduce(
          (sum, { weight, scale }, at) =>
            sum + (weight / (2 * counts[user] ** scale.exponent)) * tables[at][user][item],
          0,
        ),
      );
      const best = range(items)
        .filter((item) => allowed[item])
        .sort(byScore(sums));
      expect([...lists.items.subarray(user * k, (user + 1) * k)]).toEqual(
        range(k).map((at) => best[at] ?? -1),
      );
    }
  });
});

describe('a blend of ratings', () => {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.close());
  const dataset = sandbox.addRatings(sparseRatings());
  const models = [
    { model: 'als', parameters: { factors: 3 }, weight: 3 },
    {
      model: 'star-gcn',
      parameters: { epochs: 2, embedding: 4, hidden: 4, output: 4, earlyStopping: false },
      weight: 1,
    },
  ];

  it('predicts the weighted mean of what its models predict alone, and explains what it can', async () => {
    const pairs = { users: ['1', '2', 'nobody'], items: ['3', '40', '5'] };
    const predicted = async (run) =>
      (await askModel(sandbox, run, async (model) => (await pairScorer(model))(pairs))).map(
        ({ score }) => score,
      );
    const alone = [];
    for (const { model, parameters } of models)
      alone.push(await predicted(await sandbox.run(dataset, model, parameters)));
    const run = await sandbox.run(dataset, 'blend', { models });
    (await predicted(run)).forEach((score, at) =>
      expect(score).toBeCloseTo(0.75 * alone[0][at] + 0.25 * alone[1][at], 5),
    );

    const [{ explanation }] = (await askModel(sandbox, run, recommend, { user: '1', top: 1, explain: true }))
      .items;
    expect(explanation.remainder).toBeGreaterThan(0.25);
    expect(traitsOf(run)).toMatchObject({ task: 'rating', remainder: 'The rest of the blend' });
  });

  it.each([
    [['als', 'popular'], /all predict ratings, or all make lists/],
    [['best'], /must be among als, .*"best" is not/],
    [[{ model: 'als', parameters: { factors: 0 } }], /cannot hold this ALS: Factors/],
    [[{ model: 'als', parameters: { testFraction: 0 } }], /share one split/],
  ])('refuses %j', (given, message) =>
    expect(sandbox.run(dataset, 'blend', { models: given })).rejects.toThrow(message),
  );
});

// The arithmetic of the models that make lists without factors, against plain float64 references.
import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { recommend, recommendToNewUser } from '../../electron/analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../electron/analyses/recommenders/questions/similar.ts';
import { rowOf } from '../../electron/analyses/recommenders/model.ts';
import { traitsOf } from '../../electron/analyses/recommenders/recommenders.ts';
import { askModel } from '../support/ask-model.ts';
import { describeOnBackends } from '../support/backends.ts';
import {
  activity,
  boosts,
  easeWeights,
  inverse,
  neighbourWeights,
  numbers,
  recentWeights,
  sequence,
  sum,
} from '../support/references/lists.ts';
import { Sandbox } from '../support/sandbox.ts';
import { timedRatings } from '../support/sparse-ratings.ts';

const [USERS, ITEMS, DAY] = [90, 85, 86_400];
const once = timedRatings();
/** An event log: a third of the pairs come again, earlier or later. */
const rows = [...once, ...once.filter((_, at) => at % 3 === 0).map((row, at) => row.with(3, once[at][3]))];

function near(found, expected) {
  assert.ok(
    Math.abs(found - expected) <= 2e-5 * Math.max(1, Math.abs(expected)),
    `${found} is not near ${expected}`,
  );
}

describeOnBackends('List models', (backend) => {
  let sandbox, dataset;
  const add = (some) => sandbox.addRatings(some, { users: numbers(USERS), items: numbers(ITEMS) });
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
    dataset = add(rows);
  });
  afterAll(() => sandbox.close());

  const listOf = (run, user, request) =>
    askModel(sandbox, run, recommend, {
      user: String(user),
      top: ITEMS,
      explain: true,
      includeSeen: true,
      ...request,
    });

  /** Holds a known user's scores and their parts to `partOf`, and those of a new user with the same items in order. */
  async function checkLists(run, user, ratings, partOf) {
    const sources = [...new Set(ratings.map(({ item }) => Number(item)))];
    const request = { ratings, top: ITEMS, explain: true, includeSeen: true };
    for (const { items, fallback } of [
      await listOf(run, user),
      await askModel(sandbox, run, recommendToNewUser, request),
    ]) {
      assert.equal(fallback, undefined);
      for (const { id, score, explanation } of items.filter(({ untrained }) => !untrained)) {
        near(score, sum(sources.map((source) => partOf(source, id))));
        for (const reason of explanation.because) near(reason.contribution, partOf(Number(reason.id), id));
      }
    }
  }

  async function checkScores(run, weights, given, from = rows) {
    const factors = boosts(from, ITEMS, given);
    for (const user of [0, 17, 33, 60]) {
      const own = sequence(from, user);
      const history = recentWeights(own, given.recency);
      const ratings = own.map((item) => ({ item: String(item), value: 1 }));
      await checkLists(
        run,
        user,
        ratings,
        (source, item) => history.get(source) * weights[source][item] * factors[item],
      );
    }
  }

  for (const given of [
    { neighbours: 5, shrink: 0 },
    { neighbours: 500, shrink: 10, recency: 0.8, trend: 0.5, trendHalfLife: 9 },
    { neighbours: 12, shrink: 3.5, window: 3 },
    { neighbours: 500, shrink: 0, window: 40, recency: 0.5 },
  ]) {
    it(`gives item neighbours their definition, with ${JSON.stringify(given)}`, async () => {
      const weights = neighbourWeights(rows, ITEMS, given);
      const run = await sandbox.run(dataset, 'item-neighbours', { ...given, testFraction: 0 });
      await checkScores(run, weights, given);
      const request = { item: '4', top: 100, restriction: { minRatings: 1 } };
      const { items } = await askModel(sandbox, run, similarItems, request);
      assert.equal(items.length, weights[4].filter(Boolean).length);
      for (const { id, score } of items) near(score, weights[4][id]);
    });
  }

  /** With 30 users, the inverse is theirs. */
  for (const [users, given] of [
    [USERS, { lambda: 2 }],
    [USERS, { lambda: 50, recency: 0.7, trend: 1, trendHalfLife: 20 }],
    [30, { lambda: 2 }],
    [30, { lambda: 500, recency: 0.9, trend: 0.5, trendHalfLife: 5 }],
  ]) {
    it(`gives EASE its definition, with ${users} users and ${JSON.stringify(given)}`, async () => {
      const some = rows.filter(([user]) => user < users || [33, 60].includes(user));
      const run = await sandbox.run(add(some), 'ease', { ...given, testFraction: 0 });
      const side = users < ITEMS ? users + 2 : ITEMS;
      assert.deepEqual(
        [run.result.invertedSide, run.result.inverseBytes],
        [users < ITEMS ? 'users' : 'items', 2 * side * (side + 1)],
      );
      const weights = easeWeights(some, ITEMS, given.lambda);
      await checkScores(run, weights, given, some);
      const { items } = await askModel(sandbox, run, similarItems, { item: '4', top: 100 });
      assert.equal(items.length, weights[4].filter((weight) => weight > 0).length);
      for (const { id, score } of items) near(score, Math.sqrt(weights[4][id] * weights[id][4]));
    });
  }

  it('solves implicit ALS’s users again from their weighted histories, and boosts its items', async () => {
    const plain = {
      factors: 4,
      iterations: 2,
      lambda: 3,
      alpha: 2,
      confidence: 'linear',
      arithmetic: 'float32',
      testFraction: 0,
    };
    const given = { recency: 0.8, trend: 1, trendHalfLife: 10 };
    const counted = rows.map((row) => row.with(2, 1));
    const table = add(counted);
    const vectorsOf = (run) =>
      askModel(sandbox, run, async (model) =>
        (await model.load()).itemVectors(Int32Array.from(numbers(ITEMS))),
      );
    const run = await sandbox.run(table, 'implicit-als', { ...plain, ...given });
    const [vectors, unweighted] = [
      await vectorsOf(run),
      await vectorsOf(await sandbox.run(table, 'implicit-als', plain)),
    ];
    vectors.forEach((value, at) => near(value, unweighted[at]));

    const [factors, sides] = [boosts(rows, ITEMS, given), numbers(4)];
    const y = (item, side) => vectors[4 * item + side];
    for (const user of [0, 17, 60]) {
      const own = sequence(rows, user);
      const history = recentWeights(own, given.recency);
      const timesOf = (item) => own.filter((one) => one === item).length;
      const confidence = (item) => (history.has(item) ? (1 + 2 * timesOf(item)) * history.get(item) : 1);
      const solver = inverse(
        sides.map((a) =>
          sides.map(
            (b) =>
              3 * (a === b) + sum(numbers(ITEMS).map((item) => confidence(item) * y(item, a) * y(item, b))),
          ),
        ),
      );
      const partOf = (source, item) =>
        factors[item] *
        confidence(source) *
        sum(sides.flatMap((a) => sides.map((b) => y(item, a) * solver[a][b] * y(source, b))));
      await checkLists(
        run,
        user,
        own.map((item) => ({ item: String(item), value: timesOf(item) })),
        partOf,
      );
    }
  });

  it('keeps the most used items in EASE when not all fit, and says so', async () => {
    const counts = activity(once, ITEMS, Infinity);
    const kept = numbers(ITEMS)
      .sort((a, b) => counts[b] - counts[a])
      .slice(0, 20);
    const run = await sandbox.run(dataset, 'ease', { lambda: 5, maxItems: 20, testFraction: 0 });
    assert.match(traitsOf(run).remark(run), /keeps the 20 most used of the 85 items/);
    const weights = easeWeights(
      rows.filter(([, item]) => kept.includes(item)),
      ITEMS,
      5,
    );
    await checkScores(run, weights, {});
  });

  it('refuses a λ at which EASE would be mostly rounding', async () => {
    const twins = numbers(3000).flatMap((user) => [0, 1, 2 + (user % 5)].map((item) => [user, item]));
    await assert.rejects(
      sandbox.run(sandbox.addRatings(twins), 'ease', { lambda: 0.01, testFraction: 0 }),
      /Raise λ/,
    );
  });

  it('gives the popular items to a user whose items say nothing of any other', async () => {
    const lonely = sandbox.addRatings(['ax', 'by', 'cy', 'dz'].map((pair) => [...pair]));
    for (const model of ['item-neighbours', 'ease']) {
      const run = await sandbox.run(lonely, model, { testFraction: 0 });
      const { items, fallback } = await askModel(sandbox, run, recommend, { user: 'a', top: 5 });
      assert.deepEqual([items.map(({ id }) => id), fallback], [['y', 'z'], 'no-signal']);
    }
  });

  it('gives a stranger the trending items in any model with a trend', async () => {
    const trend = activity(rows, ITEMS, 3);
    for (const model of ['item-neighbours', 'ease', 'implicit-als']) {
      const small = model === 'implicit-als' && { factors: 2, iterations: 1 };
      const run = await sandbox.run(dataset, model, { ...small, trendHalfLife: 3, testFraction: 0 });
      near((await listOf(run, 'nobody', { top: 1 })).items[0].score, Math.max(...trend));
    }
  });

  it('takes a trend from the training rows alone, however they are split', async () => {
    const returned = rows.map((row, at) => (at % 11 === 0 ? row.with(2, -3) : row));
    const table = add(returned);
    const cut = rows.map((row) => row[3]).sort((a, b) => a - b)[Math.round(0.8 * rows.length) - 1];
    for (const given of [
      { split: 'time' },
      { split: 'random' },
      { split: 'user', testFraction: 0, validationFraction: 0.3 },
    ]) {
      const run = await sandbox.run(table, 'trending', { ...given, halfLife: 5 });
      const trained = await askModel(sandbox, run, async (model) => {
        const matrix = model.trainingRatings();
        return returned.filter(
          ([user, item, value, time]) =>
            value > 0 && rowOf(matrix, user).items.includes(item) && (given.split !== 'time' || time <= cut),
        );
      });
      const expected = activity(trained, ITEMS, 5);
      for (const { id, score } of (await listOf(run, 3)).items) near(score, expected[id]);
    }
  });

  it('follows the span of the times, in days or in steps, and is not misled by a stray one', async () => {
    const chosen = async (table) => {
      const { result } = await sandbox.run(table, 'repeat', { testFraction: 0 });
      return [result.halfLife, result.trendHalfLife, result.timeUnit];
    };
    assert.deepEqual(await chosen(dataset), [30, 0.98, 'day']);
    assert.deepEqual(await chosen(add([...rows, [1, 1, 1, 0], [2, 2, 1, 4e9], [3, 3, 1, NaN]])), [
      30,
      0.98,
      'day',
    ]);
    const inSteps = rows.map((row) => row.with(3, (10 * (row[3] - 1.3e9)) / DAY));
    const steps = sandbox.addRatings(inSteps, { plainTimes: true });
    assert.deepEqual(await chosen(steps), [300, 9.8, 'step']);
  });

  it('measures every ranking of data with times against trending at its defaults', async () => {
    const { result } = await sandbox.run(dataset, 'item-neighbours', { split: 'time' });
    const own = (await sandbox.run(dataset, 'trending', { split: 'time' })).result;
    assert.ok(own.ndcg > 0);
    assert.equal(result.baselines.trending.ndcg, own.ndcg);
  });

  it('adds the trend to a user’s own rows in repeat, in lists of any length', async () => {
    const run = await sandbox.run(dataset, 'repeat', {
      halfLife: 20,
      trendHalfLife: 4,
      trendWeight: 1.5,
      testFraction: 0,
    });
    const trend = activity(rows, ITEMS, 4);
    for (const user of [0, 17, 60]) {
      const own = activity(
        rows.filter((row) => row[0] === user),
        ITEMS,
        20,
        1.3e9 + 59 * DAY,
      );
      const scores = own.map((value, item) => value + (1.5 * trend[item]) / Math.max(...trend));
      for (const [top, includeSeen] of [
        [4, true],
        [4, false],
        [ITEMS, true],
      ]) {
        const best = scores.filter((_, item) => includeSeen || !own[item]).sort((a, b) => b - a);
        (await listOf(run, user, { top, includeSeen })).items.forEach(({ id, score }, at) => {
          near(score, scores[id]);
          near(score, best[at]);
        });
      }
    }
  });

  it('says what needs times, and that repeat needs seen items', async () => {
    const timeless = add(rows.map((row) => row.slice(0, 3)));
    await assert.rejects(sandbox.run(timeless, 'trending'), /needs a time column.*Most popular/);
    for (const given of [{ window: 2 }, { recency: 0.9 }, { trend: 1 }, { trendHalfLife: 3 }])
      await assert.rejects(sandbox.run(timeless, 'item-neighbours', given), /needs a time column/);
    await assert.rejects(sandbox.run(dataset, 'repeat', { includeSeen: false }), /must include seen items/);
    const run = await sandbox.run(timeless, 'repeat', { trendWeight: 0, testFraction: 0 });
    assert.equal((await listOf(run, 0)).items[0].score, 2);
  });

  it('gives trending and repeat the similar items of item neighbours', async () => {
    const similarIn = async (analysis, parameters) => {
      const run = await sandbox.run(dataset, analysis, { split: 'time', ...parameters });
      return (await askModel(sandbox, run, similarItems, { item: '4', top: 12 })).items;
    };
    const expected = await similarIn('item-neighbours', { neighbours: ITEMS, window: 0, trend: 0 });
    for (const analysis of ['trending', 'repeat']) {
      const found = await similarIn(analysis);
      assert.equal(found.length, 12);
      found.forEach(({ score }, at) => near(score, expected[at].score));
      assert.equal(found[0].id, expected[0].id);
    }
  });
});

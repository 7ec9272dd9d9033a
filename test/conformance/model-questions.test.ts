import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { itemMap } from '../../electron/analyses/recommenders/questions/item-map.ts';
import { history } from '../../electron/analyses/recommenders/questions/lookup.ts';
import { pairScorer } from '../../electron/analyses/recommenders/questions/pairs.ts';
import { recommend, recommendToNewUser } from '../../electron/analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../electron/analyses/recommenders/questions/similar.ts';
import { runFolder } from '../../electron/engine/project/working/layout.ts';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';
import { askModel } from '../support/ask-model.ts';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { conjugateGradient, dot, gramOf, normalEquations, rowOf } from '../support/references/als.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { sparseRatings } from '../support/sparse-ratings.ts';

const numbers = (count) => Array.from({ length: count }, (_, at) => at);
const idsOf = ({ items }) => items.map(({ id }) => id);

function near(found, expected, tolerance = 2e-4) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

const kinds = {
  'with biases': ['als', { factors: 5 }],
  'without biases': ['als', { factors: 4, biases: false, validationFraction: 0.1 }],
  implicit: ['implicit-als', { factors: 7, lambda: 2, alpha: 3 }],
  'implicit and linear': ['implicit-als', { factors: 3, lambda: 1, confidence: 'linear' }],
};

describeOnBackends('Questions to a model', (backend, { split }) => {
  // A software adapter's two variants take every other kind.
  const ownKinds = Object.entries(kinds).filter((_, at) => !isSoftware(backend) || at % 2 === Number(split));
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());
  const ask = (...values) => askModel(sandbox, ...values);
  const trainOnAll = (rows, parameters, analysis = 'als') =>
    sandbox.run(sandbox.addRatings(rows), analysis, { testFraction: 0, ...parameters });

  it('solves a new user against the items as they are', async () => {
    const rows = [
      ['a', 'x', 1],
      ['a', 'y', 2],
      ['a', 'z', 3],
    ];
    const run = await trainOnAll(rows, { factors: 2, lambda: 0.5, biases: false });
    const folder = new ArrayFolder(runFolder(sandbox.project.folder, run.id));
    rmSync(folder.fileOf('item-factors'));
    folder.create('item-factors', 'float32', [3, 2]).write(0, Float32Array.of(1, 0, 1, 1, 0, 2));
    folder.close();
    const ratings = [
      { item: 'y', value: 1 },
      { item: 'x', value: 4 },
      { item: 'y', value: 5 },
    ];
    const answer = await ask(run, recommendToNewUser, { ratings, top: 5 });
    near(answer.factors[0], 2.6, 1e-5);
    near(answer.factors[1], 1.2, 1e-5);
    assert.deepEqual(idsOf(answer), ['z']);
    near(answer.items[0].score, 2.4, 1e-5);
  });

  it('lists one item of three when two are seen, and the popular ones for a stranger', async () => {
    const rows = [
      ['a', 'x', 4],
      ['a', 'y', 3],
      ['b', 'z', 5],
      ['b', 'y', 1],
      ['c', 'y', 2],
      ['c', 'z', 2],
    ];
    for (const analysis of ['als', 'implicit-als']) {
      const run = await trainOnAll(rows, { factors: 2 }, analysis);
      const known = await ask(run, recommend, { user: 'a', top: 3 });
      assert.deepEqual([idsOf(known), known.fallback], [['z'], undefined]);
      const unknown = await ask(run, recommend, { user: 'd', top: 3 });
      assert.deepEqual([idsOf(unknown), unknown.fallback], [['y', 'z', 'x'], 'unknown-user']);
      assert.equal((await ask(run, recommendToNewUser, { ratings: [], top: 3 })).fallback, 'no-ratings');
    }
  });

  it('gives lists longer than the device makes at once', async () => {
    const rows = numbers(1300).map((item) => [item % 10, item, 1 + (item % 41) / 10]);
    const { items } = await ask(await trainOnAll(rows, { factors: 2, iterations: 2 }), recommend, {
      user: '0',
      top: 5000,
    });
    assert.equal(new Set(idsOf({ items })).size, 1170);
    assert.ok(items.every(({ id, score }, at) => id % 10 !== 0 && score <= (items[at - 1]?.score ?? score)));
  });

  for (const [title, [analysis, parameters]] of ownKinds) {
    describe(title, () => {
      const rows = sparseRatings();
      const { factors, lambda = 0.1, alpha = 1 } = parameters;
      const implicit = analysis !== 'als';
      let run, X, Y, userBiases, itemBiases, userCounts, itemCounts, mean;
      beforeAll(async () => {
        const dataset = sandbox.addRatings(rows, { users: numbers(90), items: numbers(85) });
        run = await sandbox.run(dataset, analysis, { ...parameters, iterations: 40, arithmetic: 'float32' });
        mean = run.result.mean ?? 0;
        sandbox.read((reader) => {
          const { arrays } = reader.run(run.id);
          const both = (name, dtype) =>
            ['user', 'item'].map((side) =>
              arrays.has(`${side}-${name}`) ? arrays.open(`${side}-${name}`, dtype).read() : undefined,
            );
          [[X, Y], [userBiases, itemBiases]] = [both('factors', 'float32'), both('biases', 'float32')];
          [userCounts, itemCounts] = both('counts', 'int32');
        });
        assert.ok(userCounts.includes(0) && itemCounts.includes(0));
      });

      const itemRow = (item) => rowOf(Y, factors, Number(item));
      function predict(user, item) {
        const product =
          userCounts[user] && itemCounts[item] ? dot(rowOf(X, factors, user), itemRow(item)) : undefined;
        return userBiases
          ? mean + (userBiases[user] ?? 0) + (itemBiases[item] ?? 0) + (product ?? 0)
          : (product ?? mean);
      }
      function equationsOf(rated) {
        const weigh = (value) =>
          !implicit ? value : alpha * (parameters.confidence ? value : Math.log1p(value));
        return normalEquations(
          rated.map(([item, value]) => [item, weigh(value)]),
          {
            factors,
            table: Y,
            biases: itemBiases,
            gram: implicit ? gramOf(Y, factors) : undefined,
            mean: itemBiases ? mean : 0,
            ridgePerRow: implicit ? lambda : 0,
            ridgePerEntry: implicit ? 0 : run.result.lambda,
            ...(itemBiases && { ridgeExponent: 0.5, biasRidge: 3 }),
          },
        );
      }
      const solve = (equations) =>
        conjugateGradient(
          equations,
          equations.rightSide.map(() => 0),
          60,
        );
      const sumOf = ({ because, others }) =>
        because.reduce((sum, { contribution }) => sum + contribution, others);

      it('explains a score by parts that add up to it, one for each training rating', async () => {
        for (const user of ['0', '17', '33']) {
          const past = (await ask(run, history, { user, start: 0, count: 100 })).rows;
          assert.equal(past.length, rows.filter((row) => row[0] === Number(user)).length);
          const rated = past.filter(({ heldOut }) => !heldOut).map(({ id, value }) => [Number(id), value]);
          assert.equal(rated.length, userCounts[user]);
          const equations = equationsOf(rated);
          const exact = solve(equations);
          for (const { id, score, explanation } of (
            await ask(run, recommend, { user, top: 8, explain: true })
          ).items) {
            near(sumOf(explanation), dot(itemRow(id), exact));
            near(explanation.base + sumOf(explanation) + explanation.remainder, score, 1e-9);
            near(explanation.remainder, dot(itemRow(id), rowOf(X, factors, user)) - dot(itemRow(id), exact));
            for (const reason of explanation.because) {
              const alone = equationsOf(rated.filter(([item]) => item === Number(reason.id)));
              near(
                reason.contribution,
                dot(itemRow(id), solve({ ...equations, rightSide: alone.rightSide })),
              );
            }
          }
        }
      });

      it('serves a new user, and passes over items that were never trained', async () => {
        const rated = [
          [0, 5],
          [3, 1],
          [9, 4.5],
        ];
        const cold = String(itemCounts.indexOf(0));
        const ratings = [...rated, [cold, 5]].map(([item, value]) => ({ item: String(item), value }));
        const answer = await ask(run, recommendToNewUser, { ratings, top: 100, explain: true });
        const exact = solve(equationsOf(rated));
        exact.forEach((value, at) => near(answer.factors[at] ?? answer.bias, value));
        assert.deepEqual([answer.ignored, answer.items.length], [[cold], 81]);
        for (const { score, explanation } of answer.items.slice(0, 10))
          near(explanation.base + sumOf(explanation), score);
      });

      it('scores pairs in their order, by the cold rule where a side is new', async () => {
        const random = seeded(8);
        const pairs = numbers(400).map(() => [Math.floor(100 * random()), Math.floor(95 * random())]);
        const [users, items] = [0, 1].map((side) => pairs.map((pair) => String(pair[side])));
        const scored = await ask(run, async (model) => (await pairScorer(model))({ users, items }));
        pairs.forEach(([user, item], at) => {
          near(scored[at].score, predict(user, item));
          assert.equal(
            scored[at].cold,
            [null, 'user', 'item', 'both'][!userCounts[user] + 2 * !itemCounts[item]],
          );
        });
        assert.equal(new Set(scored.map(({ cold }) => cold)).size, 4);
      });

      it('finds similar items by cosine, the little-known ones last', async () => {
        const { items, wellKnownFrom } = await ask(run, similarItems, { item: '4', top: 100 });
        const length = (item) => Math.hypot(...itemRow(item));
        assert.deepEqual([wellKnownFrom, items.length], [5, itemCounts.filter(Boolean).length - 1]);
        for (const { id, score } of items) near(score, dot(itemRow(id), itemRow(4)) / length(id) / length(4));
        const keys = items.map(({ ratings, score }) => (ratings >= 5 ? 3 : 0) + score);
        assert.deepEqual(
          keys,
          keys.toSorted((a, b) => b - a),
        );
        assert.deepEqual(
          (await ask(run, similarItems, { item: String(itemCounts.indexOf(0)), top: 5 })).items,
          [],
        );
      });
    });
  }

  it('explains a model whose test dataset is gone', async () => {
    const test = sandbox.addRatings([[0, 1, 3]]);
    const parameters = { testDataset: test.id, factors: 3, validationFraction: 0.3, split: 'user' };
    const run = await sandbox.run(sandbox.addRatings(sparseRatings()), 'als', parameters);
    sandbox.project.delete([test.id]);
    const { user } = await ask(run, recommend, { user: '1', top: 1, explain: true });
    const { rows, total } = await ask(run, history, { user: '1', start: 0, count: 100 });
    assert.ok(user.ratings < total);
    assert.equal(rows.filter(({ heldOut }) => !heldOut).length, user.ratings);
  });

  it('maps more groups than two axes could part into clusters of their own', async () => {
    const random = seeded(2);
    const rows = numbers(360).flatMap((user) =>
      numbers(25).flatMap((at) => (random() < 0.5 ? [[user, `${user % 12}-${at}`]] : [])),
    );
    const run = await trainOnAll(rows, { factors: 16, lambda: 3 }, 'implicit-als');
    const { points, trainedItems } = await ask(run, itemMap, { size: 250 });
    assert.deepEqual([points.length, trainedItems], [250, 300]);
    assert.ok(points.every(({ x, y }) => Math.abs(x) <= 1 && Math.abs(y) <= 1));
    const groupOf = ({ id }) => id.split('-')[0];
    const atHome = points.filter((point) => {
      const distance = ({ x, y }) => Math.hypot(x - point.x, y - point.y);
      const nearest = points.toSorted((a, b) => distance(a) - distance(b)).slice(1, 6);
      return nearest.every((other) => groupOf(other) === groupOf(point));
    });
    assert.ok(atHome.length >= 240, `${atHome.length} of 250 lie among their own`);
    for (const size of [1, 2]) {
      const few = await ask(run, itemMap, { size });
      assert.ok(few.points.length === size && few.points.every(({ x, y }) => Number.isFinite(x + y)));
    }
  });

  it('puts the items on the device once, and never the users or the ratings', async () => {
    const run = await trainOnAll(sparseRatings(), { factors: 8, iterations: 1 });
    const uploaded = [];
    async function watched(model, request) {
      const { backend: device } = model.session;
      const { upload, uploadCsr } = device;
      device.upload = (array) => uploaded.push(array.length) && upload(array);
      device.uploadCsr = (matrix) => uploaded.push(matrix.entries) && uploadCsr(matrix);
      await recommend(model, request).finally(() => Object.assign(device, { upload, uploadCsr }));
    }
    const held = async () => (await ask(run, ({ session }) => session.backend.memoryUse())).bytes;
    await ask(run, watched, { user: '5', top: 10, explain: true });
    const afterFirst = await held();
    await ask(run, watched, { user: '6', top: 10, explain: true });
    assert.deepEqual([uploaded, await held()], [[85 * 8, 85], afterFirst]);
  });
});

import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { addStretch, startAverage } from '../../electron/analyses/recommenders/models/bayesian/average.ts';
import { ChainRandom } from '../../electron/analyses/recommenders/models/bayesian/chain-random.ts';
import { floatsOf } from '../../electron/analyses/recommenders/models/bayesian/features.ts';
import { State } from '../../electron/analyses/recommenders/models/bayesian/state.ts';
import { pairScorer } from '../../electron/analyses/recommenders/questions/pairs.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { askModel } from '../support/ask-model.ts';
import { describeOnBackends } from '../support/backends.ts';
import { describeWithData, readNumberedRows } from '../support/real-data.ts';
import { dot, rowOf } from '../support/references/als.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const numbers = (count) => Array.from({ length: count }, (_, at) => at);
const rmseOf = (scores, rows) =>
  Math.sqrt(rows.reduce((sum, row, at) => sum + (scores[at] - row[2]) ** 2, 0) / rows.length);
const QUICK = { factors: 4, iterations: 6 };

/**
 * Ratings follow an item's genres and year and a user's club, with noise of 0.2, or ten times that for every third
 * user. The last 20 items and the last 10 users have no ratings.
 */
function world() {
  const random = seeded(9);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const [users, items] = [numbers(130), numbers(100)];
  const truth = (user, item) =>
    3 +
    (user % 2 ? 0.6 : -0.6) * (item % 2 ? 1 : -1) +
    (item % 5 === 0 ? 0.5 : 0) +
    Math.abs((item % 11) - 5) / 5;
  const pairs = users.flatMap((user) => items.map((item) => [user, item, truth(user, item)]));
  const isOld = ([user, item]) => user < 120 && item < 80;
  const isRated = pairs.map((pair) => isOld(pair) && random() < 0.25);
  const attributes = [
    ['items', 'genres', items.map((item) => `${item % 2 ? 'Drama' : 'Comedy'}${item % 5 ? '' : '|Classic'}`)],
    ['items', 'year', Float64Array.from(items, (item) => 1990.5 + (item % 11))],
    ['users', 'club', users.map((user) => (user % 2 ? 'odd' : 'even'))],
    ['users', 'shoe', Float64Array.from(users, (user) => (user % 7 ? random() : NaN))],
  ];
  return {
    options: { users, items, attributes },
    rows: pairs
      .filter((_, at) => isRated[at])
      .map(([user, item, value]) => [user, item, value + (user % 3 ? 0.2 : 2) * normal()]),
    unrated: pairs.filter((pair, at) => isOld(pair) && !isRated[at] && pair[0] % 3),
    withNewcomer: pairs.filter((pair) => !isOld(pair)),
  };
}

it('draws precisions from their gamma posterior', () => {
  const drawn = new ChainRandom(3).precisions([1, 9], new Float64Array(20_000).fill(3), 1);
  for (const [part, shape] of [
    [drawn.subarray(0, 10_000), 1],
    [drawn.subarray(10_000), 5],
  ]) {
    const moment = (power) => part.reduce((sum, one) => sum + (2 * one - shape) ** power, 0) / part.length;
    assert.ok(Math.abs(moment(1)) < 0.04 * Math.sqrt(shape) && Math.abs(moment(2) / shape - 1) < 0.1);
  }
});

describeOnBackends('Bayesian factors', (backend) => {
  const { options, rows, unrated, withNewcomer } = world();
  let sandbox, dataset;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
    dataset = sandbox.addRatings(rows, options);
  });
  afterAll(() => sandbox.close());

  const factorsOf = (run, box = sandbox) =>
    box.read((reader) => reader.run(run.id).arrays.open('item-factors', 'float32').read());
  const testedOn = (test, parameters) =>
    sandbox.run(dataset, 'bayesian', { ...QUICK, testDataset: sandbox.addRatings(test).id, ...parameters });
  const scoresOf = (run, pairs) =>
    askModel(sandbox, run, async (model) => {
      const [users, items] = [0, 1].map((side) => pairs.map((pair) => String(pair[side])));
      return (await (await pairScorer(model))({ users, items })).map(({ score }) => score);
    });

  it('keeps the weighted mean of the draws’ predictions, exactly while it has factors to spare', () =>
    sandbox.withSession(dataset, async ({ backend: device, scope }) => {
      const place = { backend: device.native('drawing'), scope };
      const [rowCount, random] = [30, seeded(2)];
      const values = (length) => Float32Array.from({ length }, () => random() - 0.3);
      const ones = (length) => floatsOf(place, Array(length).fill(1));
      const chain = {
        ...place,
        factors: 2,
        ratings: { mean: 3, deviation: 2 },
        noisePrecision: await ones(1),
        sides: {
          users: { matrix: { rows: rowCount, columns: rowCount }, precisions: await ones(3) },
          items: { trust: await ones(rowCount) },
        },
      };
      const average = await startAverage(chain, new State(place.backend, scope, undefined));
      const expected = new Float64Array(rowCount ** 2);
      for (let weight = 1; weight <= 9; weight++) {
        const sides = numbers(2).map(() => ({
          table: values(3 * rowCount),
          stranger: values(3),
          activity: values(6),
        }));
        const placed = async (side) => ({ ...side, table: await floatsOf(place, side.table) });
        await addStretch(
          chain,
          scope,
          average,
          { users: await placed(sides[0]), items: await placed(sides[1]) },
          2 / (weight + 1),
        );
        expected.forEach((_, at) => {
          const [x, y] = [Math.floor(at / rowCount), at % rowCount].map((row, side) =>
            rowOf(sides[side].table, 3, row).map((value, column) => value + sides[side].stranger[column]),
          );
          expected[at] += (weight / 45) * (3 + 2 * (x[0] * y[0] + x[1] * y[1] + x[2] + y[2]));
        });
      }
      const [x, y, ofUsers, ofItems] = await Promise.all(
        ['factors', 'biases'].flatMap((part) =>
          [average.users, average.items].map((side) => place.backend.read(side[part])),
        ),
      );
      expected.forEach((value, at) => {
        const [user, item] = [Math.floor(at / rowCount), at % rowCount];
        const product = dot(rowOf(x, average.factors, user), rowOf(y, average.factors, item));
        assert.ok(Math.abs(average.mean + ofUsers[user] + ofItems[item] + product - value) < 1e-3);
      });
    }));

  it('scores new users and new items from their attributes, as its saved model does', async () => {
    const [run, blind] = [
      await testedOn(withNewcomer, { iterations: 12 }),
      await testedOn(withNewcomer, { attributes: false }),
    ];
    assert.deepEqual(run.result.usedAttributes, { users: ['club', 'shoe'], items: ['genres', 'year'] });
    assert.equal(run.result.coldRows, withNewcomer.length);
    assert.ok(
      run.result.testRmse < 0.25 && blind.result.testRmse > 0.6,
      `${run.result.testRmse}, ${blind.result.testRmse}`,
    );
    assert.ok(Math.abs(rmseOf(await scoresOf(run, withNewcomer), withNewcomer) - run.result.testRmse) < 1e-5);
    assert.deepEqual(await scoresOf(run, [['nobody', 'nothing']]), [run.result.intercept]);
  });

  it('takes an item that nothing describes for a typical one', async () => {
    const brands = ['items', 'brand', options.items.map((item) => (item < 99 ? 'Acme' : undefined))];
    const branded = sandbox.addRatings(rows, { ...options, attributes: [brands] });
    const run = await sandbox.run(branded, 'bayesian', { ...QUICK, testFraction: 0 });
    const scores = await scoresOf(run, [
      [1, 98],
      [1, 99],
      [1, 'nothing'],
    ]);
    assert.ok(Math.max(...scores) - Math.min(...scores) < 1e-3, `${scores}`);
  });

  it('is not misled by erratic users, as least squares is', async () => {
    const { result, parameters } = await testedOn(unrated, { attributes: false, ratedSets: false });
    const als = await sandbox.run(dataset, 'als', { factors: 4, testDataset: parameters.testDataset });
    assert.ok(result.testRmse < 0.6 * als.result.testRmse, `${result.testRmse}, ${als.result.testRmse}`);
  });

  it('learns nothing from the test rows, nor from which pairs they are', async () => {
    assert.deepEqual(factorsOf(await testedOn(unrated)), factorsOf(await testedOn([[0, 99, 500]])));
  });

  it('trains on a single rating, on equal ones and on huge ones', async () => {
    for (const values of [[4], [2, 2, 2], [1e15, -1e15, 3e14]]) {
      const given = values.map((value, at) => [at % 2, at, value]);
      const run = await sandbox.run(sandbox.addRatings(given), 'bayesian', {
        testFraction: 0,
        iterations: 3,
      });
      assert.ok(run.result.trainRmse < Math.abs(values[0]), `${run.result.trainRmse}`);
    }
  });

  it('resumes from its checkpoint to the same model, on any number of threads', async () => {
    const cancel = new CancelFlag();
    const record = ({ iteration }) => {
      // Long enough for a checkpoint to fall due.
      if (iteration === 2) Atomics.wait(cancel.word, 0, 0, 2100);
      if (iteration === 3) cancel.cancel();
    };
    const settings = { factors: 20, iterations: 4, draws: 3 };
    const large = (box) => box.addWorkload('netflix-shaped', { share: 0.004 });
    await assert.rejects(sandbox.run(large(sandbox), 'bayesian', settings, { cancel, record }), {
      code: 'cancelled',
    });
    const stages = new Set();
    const resumed = await sandbox.execute(sandbox.project.contents.runs.at(-1), {
      report: ({ stage }) => stages.add(stage),
    });
    assert.ok(!stages.has('Iteration 2 of 4') && stages.has('Iteration 4 of 4'));
    const other = new Sandbox({ backend, threads: 3 });
    try {
      const whole = await other.run(large(other), 'bayesian', settings);
      assert.deepEqual(factorsOf(resumed), factorsOf(whole, other));
    } finally {
      other.close();
    }
  });

  if (backend === 'webgpu') return;
  describeWithData('on real data', () => {
    it('passes the reference on ml-latest-small, and serves a new user nearly as well as a trained one', async () => {
      const [train, test] = ['train', 'test'].map((part) =>
        readNumberedRows(`ratings/ml-latest-small/split/${part}.tsv`),
      );
      const run = await sandbox.run(sandbox.addRatings(train), 'bayesian', {
        testDataset: sandbox.addRatings(test).id,
      });
      assert.ok(run.result.testRmse < 0.802, `${run.result.testRmse}`);

      const isNew = ([user]) => user % 10 === 0;
      const asked = test.filter(isNew);
      const without = await sandbox.run(sandbox.addRatings(train.filter((row) => !isNew(row))), 'bayesian', {
        testFraction: 0,
      });
      const asNew = await askModel(sandbox, without, async (model) => {
        const codeOf = (item) => model.session.dataset.ids('items').codeOf(item);
        const historyOf = (user) => {
          const own = train.filter((row) => row[0] === user && codeOf(row[1]) >= 0);
          return {
            items: Int32Array.from(own, (row) => codeOf(row[1])),
            values: Float32Array.from(own, (row) => row[2]),
          };
        };
        const histories = new Map(
          [...new Set(asked.map(([user]) => user))].map((user) => [user, historyOf(user)]),
        );
        return (await model.load()).score(
          asked.map(([user]) => histories.get(user)),
          Int32Array.from(asked, (row) => codeOf(row[1])),
        );
      });
      const [known, added] = [rmseOf(await scoresOf(run, asked), asked), rmseOf(asNew, asked)];
      assert.ok(added < known + 0.015, `${added} against ${known}`);
    });
  });
});

import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { entryPages } from '../../../electron/analyses/recommenders/evaluate/entries.ts';
import { splitOf } from '../../../electron/analyses/recommenders/split/split.ts';
import { als } from '../../../electron/analyses/recommenders/models/als/spec.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

/** Each rating's value is its own row number, so a part can be told as a list of the given rows. */
function randomRatings(seed, count) {
  const random = seeded(seed);
  const pairs = new Map();
  while (pairs.size < count) {
    const pair = [Math.floor(random() ** 2 * 30), Math.floor(random() * 60)];
    pairs.set(String(pair), pair);
  }
  return [...pairs.values()].map((pair, at) => [...pair, at, Math.floor(random() * 50)]);
}

function partsOf(dataset, parameters) {
  return sandbox.withSession(dataset, async (session) => {
    const { train, validation, test } = splitOf(session, als.parameters.parse(parameters));
    const valuesOf = (matrix) => (matrix ? [...matrix.values.read()] : []);
    return { train: valuesOf(train), validation: valuesOf(validation), test: valuesOf(test) };
  });
}

const ascending = (values) => values.toSorted((a, b) => a - b);

function forEachDataset(body) {
  const property = fc.asyncProperty(fc.nat(), fc.integer({ min: 40, max: 400 }), (seed, count) => {
    const rows = randomRatings(seed, count);
    return body(rows, sandbox.addRatings(rows), seed);
  });
  return fc.assert(property, { seed: 1, numRuns: 10 });
}

describe('splits', () => {
  it('put every rating in one part, and validation never moves the test part', () =>
    forEachDataset(async (rows, dataset, seed) => {
      for (const split of ['random', 'user', 'time', 'last', 'folds']) {
        const { train, validation, test } = await partsOf(dataset, { split, seed, validationFraction: 0.2 });
        expect(ascending([...train, ...validation, ...test])).toEqual(rows.map((_, at) => at));
        expect((await partsOf(dataset, { split, seed })).test).toEqual(test);
      }
    }));

  it('at random hold out exactly the share, and each rating equally often', async () => {
    const dataset = sandbox.addRatings(randomRatings(1, 40));
    const times = new Array(40).fill(0);
    for (let seed = 0; seed < 400; seed++) {
      const { test } = await partsOf(dataset, { seed, testFraction: 0.25 });
      expect(test).toHaveLength(10);
      for (const row of test) times[row]++;
    }
    // Four deviations of a binomial with mean 100.
    expect(Math.max(...times.map((count) => Math.abs(count - 100)))).toBeLessThan(35);
  });

  it('by user take the share of each user, and leave one to train on', () =>
    forEachDataset(async (rows, dataset) => {
      const { test } = await partsOf(dataset, { split: 'user', testFraction: 0.6 });
      for (const [user, own] of Map.groupBy(rows, (row) => row[0])) {
        const held = test.filter((row) => rows[row][0] === user);
        expect(held).toHaveLength(Math.min(Math.round(0.6 * own.length), own.length - 1));
      }
    }));

  it('by time never train on a moment as late as a held-out one', () =>
    forEachDataset(async (rows, dataset) => {
      const parts = await partsOf(dataset, { split: 'time', validationFraction: 0.3 });
      const [train, validation, test] = Object.values(parts).map((part) => part.map((row) => rows[row][3]));
      expect(Math.max(...train)).toBeLessThan(Math.min(...validation));
      expect(Math.max(...validation)).toBeLessThan(Math.min(...test));
      expect(test.length).toBeGreaterThan(0);
      expect(test.length).toBeLessThanOrEqual(Math.round(0.2 * rows.length));
    }));

  it('by time hold out the last moment whole, if it has more than the share', async () => {
    const rows = randomRatings(1, 60).map(([user, item, at]) => [user, item, at, at % 3]);
    const parts = await partsOf(sandbox.addRatings(rows), { split: 'time', validationFraction: 0.1 });
    const ofMoment = (time) => rows.flatMap((row, at) => (row[3] === time ? at : []));
    expect(Object.values(parts).map(ascending)).toEqual([0, 1, 2].map(ofMoment));
  });

  it('leave out the whole last moment of each user who has an earlier one', () =>
    forEachDataset(async (rows, dataset) => {
      const { test } = await partsOf(dataset, { split: 'last' });
      for (const [user, own] of Map.groupBy(rows, (row) => row[0])) {
        const held = test.filter((row) => rows[row][0] === user).map((row) => rows[row][3]);
        const times = own.map((row) => row[3]);
        const last = times.filter((time) => time === Math.max(...times));
        expect(held).toEqual(last.length < own.length ? last : []);
      }
    }));

  it('into folds test every rating once', () =>
    forEachDataset(async (rows, dataset, seed) => {
      const tested = [];
      for (const fold of [1, 2, 3])
        tested.push(...(await partsOf(dataset, { split: 'folds', folds: 3, fold, seed })).test);
      expect(ascending(tested)).toEqual(rows.map((_, at) => at));
    }));

  it('merge repeated pairs first, by the rule chosen', async () => {
    const dataset = sandbox.addRatings([
      ['a', 'y', 9],
      ['a', 'x', 4],
      ['b', 'x', 0],
      ['a', 'x', 1.5],
    ]);
    for (const [merge, value] of Object.entries({ last: 1.5, mean: 2.75, sum: 5.5 })) {
      expect((await partsOf(dataset, { merge, testFraction: 0 })).train).toEqual([9, value, 0]);
    }
  });

  it('give a test dataset the training codes, and new ids the codes after them', async () => {
    const dataset = sandbox.addRatings([
      ['a', 'x', 1],
      ['b', 'y', 2],
    ]);
    const testDataset = sandbox.addRatings([
      ['c', 'x', 3],
      ['b', 'z', 4],
      ['a', 'y', 5],
    ]).id;
    const [page] = await sandbox.withSession(dataset, async (session) => [
      ...entryPages(splitOf(session, als.parameters.parse({ testDataset })).test),
    ]);
    expect([[...page.rows], [...page.columns]]).toEqual([
      [0, 1, 2],
      [1, 2, 0],
    ]);
  });

  it('name the cause when they cannot be made', async () => {
    const dataset = sandbox.addRatings([['a', 'x', 1]]);
    await expect(sandbox.run(dataset, 'als', { split: 'time' })).rejects.toThrow(/needs a time column/);
    await expect(sandbox.run(dataset, 'als', { testFraction: 0.9 })).rejects.toThrow(/none of the ratings/);
    await expect(sandbox.run(dataset, 'als', { earlyStopping: true })).rejects.toThrow(
      /no validation ratings/,
    );
    await expect(sandbox.run(dataset, 'als', { split: 'folds', fold: 6 })).rejects.toThrow(
      /Test fold cannot be more/,
    );
    await expect(sandbox.run(sandbox.addRatings([['a', 'x']]), 'als')).rejects.toThrow(/no rating column/);
    await expect(
      sandbox.run(
        sandbox.addRatings([
          ['a', 'x', -1],
          ['a', 'y', 0],
        ]),
        'implicit-als',
      ),
    ).rejects.toThrow(/no values above 0/);
  });
});

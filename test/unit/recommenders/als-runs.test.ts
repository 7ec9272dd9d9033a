import { afterAll, describe, expect, it } from 'vitest';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { splitOf } from '../../../electron/analyses/recommenders/split/split.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import {
  baselineWarning,
  leakWarning,
  testWarnings,
} from '../../../electron/analyses/recommenders/evaluate/warnings.ts';
import { Workspace } from '../../../electron/engine/runs/workspace.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';

const sandbox = new Sandbox({ backend: 'cpu', threads: 1 });
afterAll(() => sandbox.close());

const small = { factors: 2, iterations: 2 };
const random = seeded(3);
const pick = (values) => values[Math.floor(random() * values.length)];
/** Every pair of 12 users and 15 items. A rating's value is its row number. */
const grid = Array.from({ length: 180 }, (_, at) => [at % 12, Math.floor(at / 12), at, (at * 37) % 50]);
const arrayOf = (run, name) =>
  sandbox.read((reader) => [...reader.run(run.id).arrays.open(name, 'float32').read()]);

function partsOf(dataset, run) {
  return sandbox.withSession(dataset, async (session) => {
    const { train, validation, test } = splitOf(session, run.parameters);
    const valuesOf = (matrix) => [...(matrix?.values.read() ?? [])];
    return { trained: valuesOf(train), held: [...valuesOf(validation), ...valuesOf(test)] };
  });
}

describe('leaked rows', () => {
  it('are the test pairs that the training table has too, which are left out if there are others', async () => {
    const dataset = sandbox.addRatings(grid.slice(0, 100));
    for (const analysis of ['als', 'star-gcn']) {
      const size = analysis === 'als' ? small : { epochs: 1 };
      const tested = (rows) =>
        sandbox.run(dataset, analysis, { ...size, testDataset: sandbox.addRatings(rows).id });
      const [fair, unfair] = [await tested(grid.slice(100)), await tested(grid.slice(93).reverse())];
      const { testRows, testRmse } = fair.result;
      expect(unfair.result).toMatchObject({
        leakedRows: 7,
        repeatRows: 7,
        testRows,
        testRmse: expect.closeTo(testRmse, 6),
      });
      expect(testWarnings(unfair)).toContainEqual(
        expect.stringMatching(/repeats 7 pairs of the training data/),
      );
      expect(leakWarning(unfair)).toBeUndefined();
      expect(leakWarning(await tested(grid.slice(93, 100)))).toMatch(/7 held-out rows were in both/);
    }
  });

  it('are the held-out rows that any run before trained on, on any dataset', async () => {
    const [dataset, other] = [grid, grid.slice(40).reverse()].map((rows) => sandbox.addRatings(rows));
    const trained = new Set();
    let startFrom;
    for (const [data, split] of [
      [other, { testFraction: 0.7 }],
      [dataset, { testFraction: 0.6, validationFraction: 0.2, seed: 2 }],
      [dataset, { split: 'time', validationFraction: 0.3 }],
    ]) {
      const run = await sandbox.run(data, 'als', { ...small, ...split, startFrom });
      const parts = await partsOf(data, run);
      expect(run.result.leakedRows).toBe(parts.held.filter((row) => trained.has(row)).length);
      expect(run.result.leakedRows > 0).toBe(startFrom !== undefined);
      for (const row of parts.trained) trained.add(row);
      startFrom = run.id;
    }
  });

  it('are none after a run on the same split', async () => {
    const dataset = sandbox.addRatings(grid);
    const startFrom = (await sandbox.run(dataset, 'als', small)).id;
    expect((await sandbox.run(dataset, 'als', { ...small, startFrom })).result.leakedRows).toBe(0);
  });
});

describe('implicit ALS', () => {
  it('counts the repeats of a table with no value column', async () => {
    const counts = grid.filter(() => random() < 0.4).map(([user, item]) => [user, item, pick([1, 2, 5])]);
    const clicks = counts.flatMap(([user, item, count]) => Array(count).fill([user, item]));
    const factorsOf = async (rows, more) =>
      arrayOf(
        await sandbox.run(sandbox.addRatings(rows), 'implicit-als', { ...small, ...more }),
        'item-factors',
      );
    expect(await factorsOf(clicks)).toEqual(await factorsOf(counts));
    expect(await factorsOf(clicks, { merge: 'last' })).toEqual(
      await factorsOf(counts.map(([user, item]) => [user, item, 1])),
    );
  });

  it('sets a return against its purchase, and leaves out a pair that comes to nothing', async () => {
    const returns = [grid[0], grid[1]].map(([user, item, value], at) => [user, item, -value - at, 0]);
    const train = (rows) =>
      sandbox.run(sandbox.addRatings(rows), 'implicit-als', { ...small, testFraction: 0 });
    expect((await train([...grid, ...returns])).result).toMatchObject({
      unchosenPairs: 2,
      trainRows: grid.length - 2,
    });
  });

  it.each([
    { split: 'random', validationFraction: 0.2 },
    { split: 'time', testFraction: 0.03, validationFraction: 0.03 },
    { split: 'time', testFraction: 0.03 },
  ])('judges lists without what a user gave back, as they are served: %o', async (choice) => {
    // The users who can be tested gave back the two top items, so their lists begin at the third.
    const users = Array.from({ length: 40 }, (_, user) => user);
    const rows = users.flatMap((user) => [
      ...['a', 'b'].flatMap((item) => [
        [user, item, 1, 0],
        [user, item, -1, 1],
      ]),
      ...['a', 'b'].flatMap((item) => [0, 1].map((half) => [`${item} ${user} ${half}`, item, 1, 0])),
      [user, `own ${user}`, 1, 0],
      [user, 'c', 1, user < 10 ? 0 : 2 + user],
    ]);
    const { result } = await sandbox.run(sandbox.addRatings(rows), 'popular', { ...choice, top: 1 });
    expect(result.testUsers).toBeGreaterThan(0);
    expect(result.ndcg).toBe(1);
    if (choice.validationFraction) expect(result.validationNdcg).toBe(1);
  });

  it('gives a sound loss or names the cause, with no ridge or with huge confidences', async () => {
    const huge = grid.filter(() => random() < 0.3).map(([user, item]) => [user, item, 10 ** (9 * random())]);
    for (const rows of [[['a', 'x', 4]], grid.filter(([user]) => user === 0), huge]) {
      for (const solver of ['cg', 'exact']) {
        for (const more of [{ lambda: 0 }, { confidence: 'linear' }]) {
          const outcome = await sandbox
            .run(sandbox.addRatings(rows), 'implicit-als', { solver, ...more })
            .catch((error) => error);
          if (outcome instanceof Error) expect(outcome.message).toMatch(/Raise λ/);
          else expect(Math.abs(outcome.result.loss)).toBeLessThan(2 * Math.abs(outcome.history[0].loss) + 1);
        }
      }
    }
  });
});

describe('a run', () => {
  it('trains the users and items that its start never did', async () => {
    const dataset = sandbox.addRatings([...grid, ['late', 'new', 5, 99]]);
    const settings = { ...small, lambda: 0.1, biases: false };
    const startFrom = (await sandbox.run(dataset, 'als', { ...settings, split: 'time' })).id;
    const run = await sandbox.run(dataset, 'als', { ...settings, testFraction: 0, startFrom });
    const [x, y] = ['user-factors', 'item-factors'].map((name) => arrayOf(run, name).slice(-2));
    expect(x[0] * y[0] + x[1] * y[1]).toBeGreaterThan(4);
  });

  it('is warned of when a baseline does as well', async () => {
    const blocks = grid.map(([user, item]) => [user, item, (user + item) % 2 ? 1 : 5]);
    for (const [analysis, rows] of [
      ['als', blocks],
      ['implicit-als', blocks.filter(([, , value]) => value === 5)],
    ]) {
      const dataset = sandbox.addRatings(rows);
      const run = await sandbox.run(dataset, analysis, { factors: 2, lambda: 0.1 });
      expect(baselineWarning(run, traitsOf(run))).toBeUndefined();
      const { mean, popular } = run.result.baselines;
      const result = { ...run.result, testRmse: mean?.rmse, ndcg: popular?.ndcg };
      expect(baselineWarning({ ...run, result }, traitsOf(run))).toMatch(/no better than/);
    }
  });

  it('names what is gone from the project, and a split that it would ignore', async () => {
    const dataset = sandbox.addRatings(grid);
    for (const analysis of ['als', 'implicit-als']) {
      const refusal = (parameters) => expect(sandbox.run(dataset, analysis, parameters)).rejects;
      await refusal({ testDataset: 'gone' }).toThrow(/The test dataset is no longer/);
      await refusal({ startFrom: 'gone' }).toThrow(/The run to start from is no longer/);
      await refusal({ testDataset: dataset.id, split: 'time' }).toThrow(/Split has nothing to divide/);
    }
  });

  it('is the same after any others, finished or cancelled, as in a fresh workspace', async () => {
    const repeats = grid
      .filter(() => random() < 0.6)
      .map(([user, item]) => [user, item % 9, pick([1, 4]), item]);
    const datasets = [repeats, repeats.slice(20)].map((rows) => sandbox.addRatings(rows));
    const choices = Object.entries({
      merge: ['last', 'mean', 'sum'],
      split: ['random', 'user', 'time', 'last', 'folds'],
      testDataset: [undefined, undefined, sandbox.addRatings(grid.slice(60)).id],
      testFraction: [0, 0.3],
      fold: [1, 2],
      seed: [1, 2],
      validationFraction: [0.2, 0.3],
    });
    const warm = sandbox.workspace;
    const shared = { ...small, validationFraction: 0.2 };
    for (let step = 0; step < 60; step++) {
      const [name, values] = pick(choices);
      shared[name] = pick(values);
      const implicit = { ...shared, lambda: 1, alpha: pick([1, 2]), top: pick([2, 3]) };
      const request = [
        datasets[(step >> 4) % 2],
        ...pick([
          ['als', shared],
          ['implicit-als', implicit],
        ]),
      ];
      const cancel = new CancelFlag();
      let reports = pick([0, 1, 2]);
      await expect(
        sandbox.run(...request, { cancel, report: () => reports-- === 0 && cancel.cancel() }),
      ).rejects.toMatchObject({ code: 'cancelled' });
      const { result } = await sandbox.run(...request);
      sandbox.workspace = new Workspace();
      const fresh = await sandbox.run(...request);
      sandbox.workspace.close();
      sandbox.workspace = warm;
      expect(result).toEqual(fresh.result);
    }
  });
});

import fc from 'fast-check';
import { afterAll, afterEach, expect, it, vi } from 'vitest';
import {
  levelBounds,
  levelOf,
  MOST_LEVELS,
} from '../../../electron/analyses/recommenders/networks/graph/levels.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { runCharts } from '../../../electron/analyses/results.ts';
import { champions, rivalModels, testCaveat } from '../../../electron/analyses/recommenders/rivals.ts';
import { fanOutsFor, parseFanOut } from '../../../electron/analyses/recommenders/networks/fan-out.ts';
import { planRefit } from '../../../electron/analyses/recommenders/refit.ts';
import { MappedArray } from '../../../electron/engine/devices/native/mapped-array.ts';
import { twoTastes } from '../../support/rating-graphs.ts';
import { describeWithData, readNumberedRows } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';

const small = {
  'star-gcn': { embedding: 4, hidden: 8, output: 4, factors: 4, epochs: 4 },
  lightgcn: { factors: 4, epochs: 4 },
};
const everyWay = Object.keys(small).flatMap((analysis) =>
  ['full', 'sampled'].map((batches) => [analysis, batches]),
);
const sandbox = new Sandbox({ backend: 'cpu', threads: 1 });
const tastes = sandbox.addRatings(twoTastes());
const train = (analysis, dataset, parameters, observer) =>
  sandbox.run(dataset, analysis, { ...small[analysis], ...parameters }, observer);
afterAll(() => sandbox.close());
afterEach(() => vi.restoreAllMocks());

it('deals every rating into exactly one batch of an epoch, in order', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 200 }), fc.nat(), fc.nat(), (entries, share, seed) => {
      const rows = Array.from({ length: entries }, (_, at) => [Math.floor(Math.sqrt(at)), at, at]);
      return sandbox.withSession(sandbox.addRatings(rows), async ({ views, dataset }) => {
        const split = views.split(dataset, {
          split: 'random',
          testFraction: 0,
          validationFraction: 0,
          merge: 'last',
        });
        const steps = 1 + (share % entries);
        const batches = Array.from({ length: steps }, (_, step) => {
          const { users, items, values } = views.ratingsTable(split, 'train').batch(steps, step, seed);
          return Array.from(users, (user, at) => [user, items[at], values[at]]);
        });
        const ascending = (batch) => batch.toSorted((a, b) => a[1] - b[1]);
        expect(ascending(batches.flat())).toEqual(rows);
        for (const batch of batches) expect(batch.length > 0 && batch).toEqual(ascending(batch));
      });
    }),
    { seed: 1, numRuns: 30 },
  ));

it('gives a level to each of a few ratings, and equal shares to many', () => {
  const boundsOf = (values) => levelBounds(MappedArray.from('float32', Float32Array.from(values)));
  expect([...boundsOf([10, 0, 8, 9, 10])]).toEqual([4, 8.5, 9.5]);
  expect([...boundsOf([3, 3])]).toEqual([]);
  const many = Array.from({ length: 1100 }, (_, at) => at ** 2);
  const bounds = boundsOf(many);
  const sizes = Object.values(Object.groupBy(many, (rating) => levelOf(bounds, rating))).map(
    ({ length }) => length,
  );
  expect(sizes).toHaveLength(MOST_LEVELS);
  for (const size of sizes) expect(Math.abs(size - 100)).toBeLessThanOrEqual(1);
});

it('reads a fan-out for each type and hop, and refuses one that does not fit', async () => {
  expect(fanOutsFor('2/4/all, 3', 3, 3)).toEqual([
    [2, 4, -1],
    [3, 3, 3],
    [3, 3, 3],
  ]);
  for (const text of ['', '0', '-1', '2,,3', '2/', '1.5', 'many'])
    expect(parseFanOut(text), text).toBeUndefined();
  const sampled = (fanOut) => train('star-gcn', tastes, { batches: 'sampled', fanOut });
  await expect(sampled('lots')).rejects.toThrow(/Fan-out must be numbers above 0/);
  await expect(sampled('1/2')).rejects.toThrow(/2 numbers for one hop, and the graph has 4 edge types/);
  await expect(sampled('1,2,3')).rejects.toThrow(/3 hops, and the model reads only 2/);
});

it.each(everyWay)(
  '%s on the %s graph resumes to the very result of an unbroken run',
  async (analysis, batches) => {
    const whole = await train(analysis, tastes, { batches });
    // Each epoch seems to take a minute, so that a checkpoint is due.
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const cancel = new CancelFlag();
    const record = ({ iteration }) => {
      now += 60_000;
      if (iteration === 3) cancel.cancel();
    };
    await expect(train(analysis, tastes, { batches }, { cancel, record })).rejects.toMatchObject({
      code: 'cancelled',
    });
    const stages = new Set();
    const resumed = await sandbox.execute(sandbox.project.contents.runs.at(-1), {
      report: ({ stage }) => stages.add(stage),
    });
    expect(stages).not.toContain('Epoch 2 of at most 4');
    expect(stages).toContain('Epoch 4 of at most 4');
    expect(resumed.result).toEqual(whole.result);
    expect(resumed.history).toEqual(whole.history);
  },
);

it.each(everyWay)('%s on the %s graph gives finite results for odd data', async (analysis, batches) => {
  const whole = { batches, earlyStopping: false, testFraction: 0 };
  const odd = [
    [['a', 'x', 4]],
    twoTastes().map(([user, item]) => [user, item, 3]),
    twoTastes().map(([user, item, rating], at) => [user, item, 1e6 * rating + at]),
  ];
  for (const rows of odd) {
    const { result } = await train(analysis, sandbox.addRatings(rows), { ...whole, epochs: 2 });
    expect(Number.isFinite(result.trainRmse ?? result.loss)).toBe(true);
  }
});

it('names the cause when it cannot train', async () => {
  const clicks = sandbox.addRatings(twoTastes().map(([user, item]) => [user, item]));
  await expect(train('star-gcn', clicks)).rejects.toThrow(/no rating column. LightGCN works without one/);
  expect((await train('lightgcn', clicks)).result.recall).toBeGreaterThan(0);
  await expect(train('star-gcn', sandbox.addRatings([['a', 'x', 4]]))).rejects.toThrow(
    /no validation ratings/,
  );
});

it('is charted by epoch, refitted, and set beside ALS on the same test rows', async () => {
  const dataset = sandbox.addRatings(twoTastes());
  const runs = [
    await sandbox.run(dataset, 'als', { iterations: 2 }),
    await train('star-gcn', dataset, { epochs: 12, learningRate: 0.02 }),
    await train('star-gcn', dataset, { epochs: 1 }),
    await train('lightgcn', dataset),
  ];
  const [als, star] = runs;
  expect(runCharts(star).map(({ title }) => title)).toContain('Error by epoch');
  expect(star.result.testRows).toBe(als.result.testRows);
  await expect(sandbox.run(dataset, 'als', { startFrom: star.id, factors: 4 })).rejects.toThrow(
    /has 8 factors/,
  );
  expect(rivalModels(runs)).toEqual([['rating', runs.slice(0, 3)]]);
  expect(champions(runs.slice(0, 3))).toEqual([als, star]);
  expect(testCaveat([als, star])).toBeUndefined();
  expect(star.result.baselines.biases.rmse).toBeCloseTo(als.result.baselines.biases.rmse, 6);
  const trial = { ...(await sandbox.run(dataset, 'als', { validationFraction: 0.1 })), sweep: { id: 's' } };
  const winner = { ...als, id: 'w', retrains: trial.id };
  expect(testCaveat([trial, star])).toMatch(/never saw its validation rows/);
  expect(rivalModels([trial, winner, star])).toEqual([['rating', [winner, star]]]);
  expect(testCaveat([als, await train('star-gcn', dataset, { epochs: 1, seed: 2 })])).toMatch(
    /differ in “Seed”/,
  );

  const { result } = await sandbox.run(
    dataset,
    'star-gcn',
    planRefit(star, sandbox.project.contents).parameters,
  );
  expect([result.trainRows, result.history.length]).toEqual([twoTastes().length, star.result.keptIteration]);
});

// Training to the end is for `npm run bench -- gnn`, which holds the final scores to their targets.
describeWithData('A few epochs on real data, with the default settings', () => {
  async function briefly(analysis, name, epochs) {
    const [dataset, test] = ['train', 'test'].map((part) =>
      sandbox.addRatings(readNumberedRows(`ratings/${name}/split/${part}.tsv`)),
    );
    return (await sandbox.run(dataset, analysis, { testDataset: test.id, epochs })).result;
  }

  it('take STAR-GCN past the biases', { timeout: 300_000 }, async () => {
    const { testRmse, baselines } = await briefly('star-gcn', 'ml-latest-small', 6);
    expect(testRmse).toBeLessThan(baselines.biases.rmse - 0.005);
  });

  it('take LightGCN to twice the recall of the popular items', { timeout: 300_000 }, async () => {
    const { recall, baselines } = await briefly('lightgcn', 'lastfm-2k', 4);
    expect(baselines.popular.recall).toBeCloseTo(0.0698, 3);
    expect(recall).toBeGreaterThan(2 * baselines.popular.recall);
  });
});

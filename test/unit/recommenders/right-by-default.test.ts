import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { asRows } from '../../../electron/common/table-batches.ts';
import { entryPages } from '../../../electron/analyses/recommenders/evaluate/entries.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { splitOf } from '../../../electron/analyses/recommenders/split/split.ts';
import { topListsTable } from '../../../electron/analyses/recommenders/questions/every-user.ts';
import {
  recommend,
  recommendToNewUser,
} from '../../../electron/analyses/recommenders/questions/recommend.ts';
import { remarksOf } from '../../../electron/analyses/recommenders/printed.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import {
  baselineWarning,
  fewUsersWarning,
  newcomersWarning,
} from '../../../electron/analyses/recommenders/evaluate/warnings.ts';
import { filterDataset } from '../../../electron/engine/datasets/filter-dataset.ts';
import { askModel } from '../../support/ask-model.ts';
import { dataFile, describeWithData, readNumberedRows } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

/** Rows written as `a,x,5 / b,y,1`. */
const table = (text) =>
  text.split(' / ').map((row) => row.split(',').map((cell, at) => (at < 2 ? cell : Number(cell))));

function runOn(analysis, train, test, parameters = {}) {
  const testDataset = sandbox.addRatings(test).id;
  return sandbox.run(sandbox.addRatings(train), analysis, { testDataset, ...parameters });
}

/** Each part as `{ 'user item': value }`. */
function partsOf(dataset, analysis, parameters) {
  return sandbox.withSession(dataset, async (session) => {
    const split = splitOf(session, specNamed(analysis).parameters.parse(parameters));
    const [users, items] = ['users', 'items'].map((domain) => session.dataset.ids(domain));
    const cellsOf = (matrix) =>
      [...(matrix ? entryPages(matrix) : [])].flatMap(({ rows, columns }) =>
        [...rows].map((row, at) => [
          `${users.get(row)} ${items.get(columns[at])}`,
          matrix.values.read(at, 1)[0],
        ]),
      );
    const names = ['train', 'validation', 'test'];
    return {
      ...Object.fromEntries(names.map((name) => [name, Object.fromEntries(cellsOf(split[name]))])),
      repeatRows: split.repeatRows,
    };
  });
}

function mergedByHand(rows, merge) {
  const cells = {};
  for (const [user, item, value] of rows.toSorted((a, b) => a[3] - b[3]))
    cells[`${user} ${item}`] = value + (merge === 'sum' ? (cells[`${user} ${item}`] ?? 0) : 0);
  return cells;
}

const where = (cells, keep) =>
  Object.fromEntries(Object.entries(cells).filter(([pair, value]) => keep(pair, value)));

function forEachLog(body) {
  const property = fc.asyncProperty(fc.nat(), (seed) => {
    const random = seeded(seed);
    const rows = Array.from({ length: 300 }, () => [9, 25, 4, 40].map((most) => Math.floor(random() * most)));
    return body(rows, sandbox.addRatings(rows));
  });
  return fc.assert(property, { seed: 1, numRuns: 10 });
}

function cutByHand(rows, split) {
  const times = rows.map((row) => row[3]).sort((a, b) => a - b);
  const isLate = ([user, , , time]) => {
    if (split === 'time') return time > times[rows.length - Math.round(0.2 * rows.length) - 1];
    const own = rows.filter((row) => row[0] === user).map((row) => row[3]);
    return time === Math.max(...own) && time > Math.min(...own);
  };
  return [rows.filter((row) => !isLate(row)), rows.filter(isLate)];
}

describe('a split by time', () => {
  it('cuts the rows first, and merges each side by itself', () =>
    forEachLog(async (rows, dataset) => {
      for (const split of ['time', 'last']) {
        const [known, test] = cutByHand(rows, split);
        const [train, validation] = cutByHand(known, split);
        expect(await partsOf(dataset, 'als', { split, validationFraction: 0.2 })).toEqual({
          train: mergedByHand(train, 'last'),
          validation: mergedByHand(validation, 'last'),
          test: mergedByHand(test, 'last'),
          repeatRows: 0,
        });
      }
    }));

  it('tests a ranking on neither zeros nor repeats, unless lists may hold seen items', () =>
    forEachLog(async (rows, dataset) => {
      for (const split of ['time', 'last']) {
        const [train, held] = cutByHand(rows, split).map((part) =>
          where(mergedByHand(part, 'sum'), (_, value) => value > 0),
        );
        const seen = mergedByHand(cutByHand(rows, split)[0], 'sum');
        const fresh = where(held, (pair) => !(pair in seen));
        const repeatRows = Object.keys(held).length - Object.keys(fresh).length;
        for (const includeSeen of [false, true]) {
          const parts = await partsOf(dataset, 'implicit-als', { split, includeSeen });
          expect(parts).toEqual({ train, validation: {}, test: includeSeen ? held : fresh, repeatRows });
        }
      }
    }));
});

describe('a repeated rating', () => {
  const filtered = async (rows, filter) => {
    const request = {
      datasetId: sandbox.addRatings(table(rows)).id,
      project: sandbox.project.snapshot(),
      filter,
    };
    return (await filterDataset(request, { cancel: new CancelFlag(), report() {} })).summary;
  };

  it('is the latest in time, and the last in the file only among equal times', async () => {
    const dataset = sandbox.addRatings(table('a,x,5,2024 / a,x,1,2020 / a,y,2,7 / a,y,3,7 / a,y,4,NaN'));
    expect(dataset.summary.mean).toBe(4);
    expect((await partsOf(dataset, 'als', { testFraction: 0 })).train).toEqual({ 'a x': 5, 'a y': 3 });
  });

  it('does not come back when a filter leaves out the one that replaced it', async () => {
    const rows = 'a,x,1,9 / a,x,5,1 / b,x,4,1 / c,x,2,1 / c,x,4,9';
    expect(await filtered(rows, { minValue: 4 })).toMatchObject({ ratings: 2, mean: 4 });
    expect(await filtered(rows, { minValue: 4, maxTime: 5 })).toMatchObject({ ratings: 2, mean: 4.5 });
  });

  it('is not what a repeated purchase is: each amount is filtered alone', async () => {
    const rows = 'a,x,900,1 / a,x,2,9 / b,x,3,1 / c,x,2,1 / d,x,1,1';
    expect(await filtered(rows, { minValue: 100 })).toMatchObject({ ratings: 1, mean: 900 });
  });
});

describe('a ranking', () => {
  it('takes a 0 for neither a like nor a target', async () => {
    const train = table('a,x,1 / a,y,0 / b,x,1 / b,y,0 / c,x,1');
    for (const [analysis, parameters] of [
      ['implicit-als'],
      ['lightgcn', { earlyStopping: false, epochs: 1 }],
    ]) {
      const { result } = await runOn(analysis, train, table('c,y,0'), parameters);
      expect(result).toMatchObject({ trainRows: 3, testRows: 0, hitRate: null });
    }
    const run = await runOn('implicit-als', train, table('c,y,0'));
    const answer = await askModel(sandbox, run, recommendToNewUser, {
      ratings: [{ item: 'x', value: 0 }],
      top: 1,
    });
    expect(answer.fallback).toBe('no-ratings');
  });

  it('earns nothing from the order of the file, and does not collapse', async () => {
    const train = table('a,x / b,y / c,z / d,w / e,w / f,w');
    for (const rows of [train, train.toReversed()]) {
      for (const lambda of [undefined, 30]) {
        const run = await runOn('implicit-als', rows, table('b,x / c,x / d,x'), { top: 1, lambda });
        expect([run.result.precision, run.result.baselines.popular.precision]).toEqual([0, 0]);
        expect(fewUsersWarning(run)).toMatch(/only 3 users/);
        const own = await askModel(sandbox, run, recommend, { user: 'd', top: 1, includeSeen: true });
        expect(own.fallback).toBe(lambda ? 'no-signal' : undefined);
        if (!lambda) expect(own.items[0]).toMatchObject({ id: 'w', score: expect.closeTo(0.75, 0.5) });
      }
    }
  });

  it('of a huge catalogue is tested on a sample of the users, and says how exact that is', async () => {
    const run = await sandbox.run(sandbox.addWorkload('wide-25m', { share: 0.1 }), 'popular');
    const { sample, testUsers, ndcg } = run.result;
    expect(sample.users).toBeGreaterThanOrEqual(100_000);
    expect(sample.users).toBeLessThan(testUsers);
    // A user's NDCG lies between 0 and 1, so its variance is at most its mean.
    expect(sample.ndcgMargin).toBeLessThan(1.96 * Math.sqrt(ndcg / sample.users));
    expect(sample.ndcgMargin).toBeGreaterThan(0.196 * Math.sqrt(ndcg / sample.users));
    expect(remarksOf(run, {})).toMatch(/sample of 1\d\d,\d{3} users/);
  });

  it('says so when a split by time leaves mostly newcomers to test on', async () => {
    const rows = Array.from({ length: 200 }, (_, time) => [
      time % 20 === 19 ? 'a' : `u${time >> 2}`,
      `i${time % 7}`,
      1,
      time,
    ]);
    const dataset = sandbox.addRatings(rows);
    const warningOf = async (split) =>
      newcomersWarning(await sandbox.run(dataset, 'popular', { split, includeSeen: true }));
    expect(await warningOf('time')).toMatch(/^9\d\.\d% of the test rows/);
    expect(await warningOf('last')).toBeUndefined();
  });

  it('leaves repeats out of a test file, or lists seen items', async () => {
    const train = table('a,x / a,y / b,x / b,z / c,y / c,z');
    const without = await runOn('implicit-als', train, table('a,x / b,x'));
    expect(without.result).toMatchObject({ repeatRows: 2, testRows: 0, leakedRows: 0, ndcg: null });
    expect(fewUsersWarning(without)).toMatch(/Include seen items/);
    const run = await runOn('implicit-als', train, table('a,x / b,x'), { includeSeen: true, top: 2 });
    expect(run.result).toMatchObject({ repeatRows: 2, testRows: 2, recall: 1 });
    const listed = async (includeSeen) =>
      (await askModel(sandbox, run, recommend, { user: 'a', top: 2, includeSeen })).items
        .map(({ id }) => id)
        .sort();
    expect([await listed(), await listed(false)]).toEqual([['x', 'y'], ['z']]);
  });
});

describeWithData('with no λ given', () => {
  const numbered = (name) => readNumberedRows(name).map(([user, item, value]) => [user, item, Number(value)]);
  const tweets = () =>
    readFileSync(dataFile('ratings/movietweetings-100k/ratings.dat'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split('::').map((cell, at) => (at < 2 ? cell : Number(cell))));

  it('both models beat their timeless baselines on very sparse ratings, and say when the trending items beat them', async () => {
    const rows = tweets();
    const dataset = sandbox.addRatings(rows.map((row) => row.slice(0, 3)));
    for (const analysis of ['als', 'implicit-als'])
      expect(baselineWarning(await sandbox.run(dataset, analysis), traitsOf({ analysis }))).toBeUndefined();
    const [early, late] = [true, false].map((side) => rows.filter((row) => row[3] <= 1376776212 === side));
    const run = await runOn('implicit-als', early, late);
    expect(run.result.ndcg).toBeGreaterThan(run.result.baselines.popular.ndcg);
    expect(baselineWarning(run, { task: 'ranking' })).toMatch(/no better than a list of the trending items/);
  });

  it('the unit of the ratings does not matter, and the λ reported repeats the run', async () => {
    const [train, test] = ['train', 'test'].map((part) =>
      numbered(`ratings/ml-latest-small/split/${part}.tsv`),
    );
    const { result } = await runOn('als', train, test);
    for (const unit of [0.05, 20]) {
      const scaled = (rows) => rows.map(([user, item, value]) => [user, item, value * unit]);
      expect((await runOn('als', scaled(train), scaled(test))).result.testRmse / unit).toBeCloseTo(
        result.testRmse,
        2,
      );
    }
    const { lambda, ridgeExponent, biasLambda, testRmse } = result;
    expect((await runOn('als', train, test, { lambda, ridgeExponent, biasLambda })).result.testRmse).toBe(
      testRmse,
    );
  });

  it('a user whose only artist nobody else plays gets the labelled fallback, in a file too', async () => {
    const plays = sandbox.addRatings(numbered('ratings/lastfm-2k/user_artists.dat'));
    const run = await sandbox.run(plays, 'implicit-als', { testFraction: 0 });
    const restriction = { minRatings: 100 };
    const answer = await askModel(sandbox, run, recommend, {
      user: '112',
      top: 3,
      explain: true,
      restriction,
    });
    expect(answer.fallback).toBe('no-signal');
    expect(answer.items.filter(({ explanation }) => explanation)).toEqual([]);
    const rows = await askModel(sandbox, run, async (model) =>
      (await Array.fromAsync((await topListsTable(model, { top: 3, restriction })).batches)).flatMap(asRows),
    );
    expect(rows.filter(([user]) => user === '112').map(([, item, , , fallback]) => [item, fallback])).toEqual(
      answer.items.map(({ id }) => [id, true]),
    );
    expect(rows.filter((row) => row[4]).length / rows.length).toBeLessThan(0.01);
  });

  it('a shop’s log split by time gives the figures of the same cut made by hand', async () => {
    const rows = ['train', 'test'].flatMap((part) =>
      String(gunzipSync(readFileSync(dataFile(`ratings/online-retail/${part}.csv.gz`))))
        .trim()
        .split('\n')
        .slice(1)
        .map((line) => line.split(','))
        .map(([user, item, time]) => [user, item, 1, Number(time)]),
    );
    const { result } = await sandbox.run(sandbox.addRatings(rows), 'implicit-als', { split: 'time' });
    const { result: byHand } = await runOn('implicit-als', ...cutByHand(rows, 'time'));
    for (const key of ['trainRows', 'testRows', 'repeatRows', 'coldRows', 'testUsers', 'lambda'])
      expect(result[key], key).toBe(byHand[key]);
    expect(result.ndcg).toBeCloseTo(byHand.ndcg, 3);
    expect(result.ndcg).toBeCloseTo(0.098, 2);
  });
});

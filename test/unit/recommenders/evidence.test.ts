import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { Comparer } from '../../../electron/analyses/recommenders/compare/compare-runs.ts';
import { testWarnings } from '../../../electron/analyses/recommenders/evaluate/warnings.ts';
import { recommend } from '../../../electron/analyses/recommenders/questions/recommend.ts';
import { hasModel } from '../../../electron/analyses/recommenders/recommenders.ts';
import { wellRatedFrom } from '../../../electron/analyses/recommenders/well-rated.ts';
import { silentMonitor } from '../../../electron/common/progress.ts';
import { writeExport } from '../../../electron/engine/export/offers.ts';
import { askModel } from '../../support/ask-model.ts';
import { describeWithData, readNumberedRows } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const sandbox = new Sandbox({ backend: 'cpu', threads: 1 });
const inFolder = useTemporaryFolder();
afterAll(() => sandbox.close());

const random = seeded(5);
/** Two tastes, with repeats, and users who keep arriving. */
const log = Array.from({ length: 3000 }, (_, at) => {
  const user = Math.floor(random() * (40 + at / 25));
  return [
    `u${user}`,
    `i${2 * Math.floor(30 * random() ** 2) + (user % 2)}`,
    1 + Math.floor(5 * random()),
    at,
  ];
});
const dataset = sandbox.addRatings(log);
const small = { factors: 4, iterations: 3 };
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function exported(run, name) {
  const file = inFolder(`${run.id}-${name}.csv`);
  const request = { project: sandbox.project.snapshot(), subjectId: run.id, name, format: 'csv', file };
  await writeExport(request, { workspace: sandbox.workspace, monitor: silentMonitor() });
  const [names, ...rows] = readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return Object.assign(rows, { column: (name) => rows.map((row) => Number(row[names.indexOf(name)])) });
}

function compare(first, second, request = {}) {
  return sandbox.withSession(dataset, async (session) =>
    new Comparer(session, sandbox.project.contents.runs).compare([first, second], request),
  );
}

function ndcgOf(list, relevant, k = 10) {
  const gain = (ranks) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);
  const hits = [...list.slice(0, k).keys()].filter((rank) => relevant.has(list[rank]));
  return gain(hits) / gain([...Array(Math.min(k, relevant.size)).keys()]);
}

const itemsByUser = (rows) =>
  new Map(
    [...Map.groupBy(rows, ([user]) => user)].map(([user, own]) => [user, new Set(own.map((row) => row[1]))]),
  );

describe('a run', () => {
  it('exports each user’s figures, which add up to its own', async () => {
    const ranking = await sandbox.run(dataset, 'implicit-als', small);
    expect(mean((await exported(ranking, 'user-figures')).column('ndcg'))).toBeCloseTo(
      ranking.result.ndcg,
      6,
    );
    const { mean: centre, low, high } = ranking.result.intervals.ndcg;
    expect([low < centre, centre < high, centre]).toEqual([
      true,
      true,
      expect.closeTo(ranking.result.ndcg, 6),
    ]);

    const rating = await sandbox.run(dataset, 'als', { ...small, split: 'time' });
    const users = await exported(rating, 'user-figures');
    const [rows, errors] = [users.column('testRows'), users.column('rmse')];
    const squared = mean(errors.map((error, at) => rows[at] * error ** 2)) / mean(rows);
    expect(Math.sqrt(squared)).toBeCloseTo(rating.result.testRmse, 5);
  });

  it('gives at each other length what a run of that length gives', async () => {
    const { atK } = (await sandbox.run(dataset, 'popular', { cutoffs: [25, 3] })).result;
    expect(atK.map(({ k }) => k)).toEqual([3, 10, 25]);
    for (const { k, ...figures } of atK)
      expect((await sandbox.run(dataset, 'popular', { top: k })).result).toMatchObject(figures);
  });

  it.each(['implicit-als', 'trending'])(
    'of %s scores new users on the list that they get',
    async (analysis) => {
      const run = await sandbox.run(dataset, analysis, {
        split: 'time',
        top: 3,
        ...(analysis !== 'trending' && small),
      });
      const [train, test] = [await exported(run, 'train-rows'), await exported(run, 'test-rows')];
      const given = await askModel(sandbox, run, recommend, { user: 'a stranger', top: 3 });
      expect(given.trending).toBe(analysis === 'trending' || undefined);
      const [list, known] = [given.items.map(({ id }) => id), itemsByUser(train)];
      const scores = [...itemsByUser(test)]
        .filter(([user]) => !known.has(user))
        .map(([, own]) => ndcgOf(list, own, 3));
      const { byCohort, ndcg, testUsers } = run.result;
      expect(byCohort.cold).toMatchObject({ users: scores.length, ndcg: expect.closeTo(mean(scores), 9) });
      expect(byCohort.all.ndcg).toBeCloseTo(mean([...scores, ...Array(testUsers).fill(ndcg)]), 9);
    },
  );

  it.each(['random', 'time', 'last'])('exports a %s split that gives the same run', async (split) => {
    const run = await sandbox.run(dataset, 'popular', { split });
    const parts = [await exported(run, 'train-rows'), await exported(run, 'test-rows')];
    expect(parts[0].length + parts[1].length).toBe(log.length);
    const [train, test] = parts.map((rows) =>
      sandbox.addRatings(rows.map((row) => row.slice(0, 3)).reverse()),
    );
    const again = await sandbox.run(train, 'popular', { testDataset: test.id });
    expect(again.result).toMatchObject({ testRows: run.result.testRows, repeatRows: run.result.repeatRows });
    expect(await compare(run, again)).toMatchObject({
      verdict: 'same',
      difference: { users: run.result.testUsers },
    });
  });
});

describe('a comparison', () => {
  it('is of the two runs’ figures, with a narrower interval than either', async () => {
    const [model, popular] = [
      await sandbox.run(dataset, 'item-neighbours'),
      await sandbox.run(dataset, 'popular'),
    ];
    const { metric, difference, verdict } = await compare(model, popular);
    expect([metric, verdict]).toEqual(['ndcg', 'better']);
    expect(difference.mean).toBeCloseTo(model.result.ndcg - popular.result.ndcg, 6);
    expect(difference).toEqual(model.result.againstBaselines.popular);
    expect((await compare(popular, model, { metric: 'recall' })).verdict).toBe('worse');
  });

  it('takes in the folds that both settings were run on', async () => {
    const folds = async (lambda, all) => {
      const runs = [];
      for (const fold of all)
        runs.push(await sandbox.run(dataset, 'als', { ...small, lambda, split: 'folds', fold }));
      return runs;
    };
    const [loose, tight] = [await folds(0.001, [1, 2, 3]), await folds(1, [3, 2])];
    const pooled = await compare(loose[0], tight[0], { allFolds: true });
    expect(pooled.folds.map(({ runs }) => runs)).toEqual(
      [1, 2].map((at) => [loose[at].name, tight[2 - at].name]),
    );
    expect(pooled.folds[0].mean).toBeCloseTo(loose[1].result.testRmse - tight[1].result.testRmse, 5);
    expect(pooled.verdict).toBe('worse');
    await expect(compare(loose[0], tight[0])).rejects.toThrow(/different rows .* differ in “Test fold”/);
  });

  it('is refused for other rows, lengths or tasks', async () => {
    const run = await sandbox.run(dataset, 'popular');
    const refusal = async (...other) =>
      compare(run, await sandbox.run(dataset, ...other)).catch(({ message }) => message);
    expect(await refusal('popular', { seed: 2 })).toMatch(/different rows .* differ in “Seed”/);
    expect(await refusal('popular', { top: 5 })).toMatch(/lists of 10, and .* lists of 5/);
    expect(await refusal('als', small)).toMatch(/makes lists and .* predicts ratings/);
    expect(await refusal('popular', { testFraction: 0 })).toMatch(/no test rows/);
  });
});

describe('lists that were made elsewhere', () => {
  const train = sandbox.addRatings(
    [...'xyzw'].flatMap((item, at) => [
      ['abcd'[at], item],
      ['e', item],
    ]),
  );
  const test = sandbox.addRatings([
    ['a', 'y'],
    ['a', 'z'],
    ['b', 'w'],
    ['c', 'x'],
    ['né', 'z'],
  ]);
  let files = 0;
  function evaluate(text, parameters = {}) {
    const lists = inFolder(`lists-${files++}.csv`);
    writeFileSync(lists, text.replaceAll(' / ', '\n'));
    return sandbox.run(train, 'evaluate', { lists, testDataset: test.id, top: 3, ...parameters });
  }
  const expected = mean([ndcgOf(['z', 'w', 'y'], new Set('yz')), ndcgOf(['other', 'w'], new Set('w')), 0]);

  it.each([
    'user,item,rank / a,x,1 / a,z,2 / a,w,3 / a,y,4 / b,other,1 / b,w,2 / né,z,1',
    'Rank;Item ID;User ID / 3;y;a / 9;w;b / 0;x;a / 1;z;a / 2;w;a / 0;other;b / 8;z;a / 0;z;ne\u0301',
    'user,item,score / a,y,-3 / a,w,0.30000001 / a,x,9 / a,z,0.30000002 / b,w,0.1 / b,other,0.2 / né,z,1',
    'a,x,1 / a,z,2 / a,y,4 / a,w,3 / b,other,1 / b,w,2 / né,z,1',
    'user,item / a,x / a,z / b,other / a,w / a,y / b,w / né,z',
  ])('are scored by the rules of any run: %s', async (text) => {
    const run = await evaluate(text);
    expect(run.result).toMatchObject({
      usersWithoutList: 1,
      seenPlaces: 1,
      untrainedPlaces: 1,
      testUsers: 3,
    });
    expect([run.result.ndcg, run.result.byCohort.cold.ndcg]).toEqual([expect.closeTo(expected, 9), 1]);
    expect(testWarnings(run)[0]).toMatch(/no list for 1 test user/);
    expect(hasModel(run)).toBe(false);
  });

  it('are refused with the cause', async () => {
    await expect(evaluate('user,item,rank / x,a,1 / y,b,1')).rejects.toThrow(
      /None of the users .* such as "x"/,
    );
    await expect(evaluate('user,item,when / a,x,1 / b,y,1')).rejects.toThrow(/no column called rank.*"when"/);
    await expect(
      evaluate('user,item,rank / a,x,1', { testDataset: undefined, testFraction: 0 }),
    ).rejects.toThrow(/no test rows/);
  });
});

it('lets in every item that is rated about as often as the others', () => {
  expect(wellRatedFrom(Int32Array.from({ length: 500 }, (_, item) => 15 + (item % 10)))).toBeLessThan(15);
  expect(wellRatedFrom(Int32Array.of(0, 1, 1, 1))).toBe(1);
  expect(wellRatedFrom(Int32Array.from({ length: 500 }, (_, item) => 10 ** 6 / (item + 1)))).toBe(100);
});

describeWithData('a rating model on ml-latest-small', () => {
  it('is measured on the lists that it gives, which are not of barely rated films', async () => {
    const [train, test] = ['train', 'test'].map((part) =>
      sandbox.addRatings(readNumberedRows(`ratings/ml-latest-small/split/${part}.tsv`)),
    );
    const run = await sandbox.run(train, 'als', { testDataset: test.id, iterations: 5 });
    const { likedFrom, baselines, ndcg, wellRatedFrom: least } = run.result;
    expect([likedFrom, baselines.popular.ndcg]).toEqual([4, expect.closeTo(0.158, 3)]);
    expect(ndcg).toBeGreaterThan(0.07);
    const fewest = async (restriction) => {
      const { items } = await askModel(sandbox, run, recommend, { user: '3', top: 100, restriction });
      return Math.min(...items.map(({ ratings }) => ratings));
    };
    expect(least).toBeGreaterThan(10);
    expect(await fewest()).toBeGreaterThanOrEqual(least);
    expect(await fewest({ minRatings: 0 })).toBeLessThan(least);
  });
});

import { readdirSync } from 'node:fs';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { nextSettings } from '../../../electron/analyses/recommenders/best/climb.ts';
import { leaderboardOf } from '../../../electron/analyses/recommenders/best/results.ts';
import { canGoOn, goingOn } from '../../../electron/analyses/recommenders/best/suggestion.ts';
import { fitWeights } from '../../../electron/analyses/recommenders/best/weights.ts';
import { recommend } from '../../../electron/analyses/recommenders/questions/recommend.ts';
import { planRefit } from '../../../electron/analyses/recommenders/refit.ts';
import { warningsOf } from '../../../electron/analyses/results.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { runFolder } from '../../../electron/engine/project/working/layout.ts';
import { askModel } from '../../support/ask-model.ts';
import { describeWithData, readNumberedRows } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';
import { withoutTimings } from '../../support/without-timings.ts';

const range = (length) => Array.from({ length }, (_, at) => at);
const sandbox = new Sandbox({ backend: 'cpu', threads: 1 });
afterAll(() => sandbox.close());
afterEach(() => vi.restoreAllMocks());

/** In order of time. Users keep mostly to one of four shelves, and rate its items higher. */
const rows = (() => {
  const random = seeded(7);
  return range(2400).map((time) => {
    const user = Math.floor(120 * random());
    const shelf = random() < 0.8 ? user % 4 : Math.floor(4 * random());
    const rating = (shelf === user % 4 ? 3 : 1) + Math.floor(3 * random());
    return [`u${user}`, `i${shelf}-${Math.floor(40 * random() ** 1.5)}`, rating, time];
  });
})();
const [past, future] = [rows.slice(0, 2000), rows.slice(2000)];
const [training, test] = [past, future].map((some) => sandbox.addRatings(some));
const quick = {
  lists: { goal: 'lists', models: ['popular', 'trending', 'item-neighbours'] },
  ratings: { goal: 'ratings', models: ['als'] },
};
const lists = { ...quick.lists, testDataset: test.id };

function choiceOf({ result: { parts, tries, leaderboard } }) {
  const own = parts.map((part) => ({ ...part, parameters: { ...part.parameters, testDataset: undefined } }));
  return withoutTimings({ parts: own, tries, leaderboard });
}

describe('the search for the best', () => {
  // Each test row takes another's item and the opposite rating.
  const other = future.map(([user, , rating, time], at) => [user, past[at][1], 6 - rating, time]);
  it.each(Object.values(quick))('chooses the same $goal whatever the test rows say', async (given) => {
    const figureOf = ({ result }) => result.ndcg ?? result.testRmse;
    const whole = (tested) => sandbox.addRatings([...past, ...tested]);
    for (const [first, second] of [
      [
        await sandbox.run(training, 'best', { ...given, testDataset: test.id }),
        await sandbox.run(training, 'best', { ...given, testDataset: sandbox.addRatings(other).id }),
      ],
      [
        await sandbox.run(whole(future), 'best', { ...given, testFraction: 1 / 6 }),
        await sandbox.run(whole(other), 'best', { ...given, testFraction: 1 / 6 }),
      ],
    ]) {
      expect(choiceOf(second)).toEqual(choiceOf(first));
      expect(figureOf(second)).not.toBe(figureOf(first));
      expect(first.result.tries.length).toBeGreaterThan(4);
    }
  });

  it('shows its board as it goes, keeps only the winner, and refits it without a search', async () => {
    const run = await sandbox.run(training, 'best', lists);
    const { leaderboard, parts, search, validationNdcg, trainRows } = run.result;
    expect(leaderboardOf({ result: null, history: run.history })).toEqual(leaderboard);
    expect(leaderboardOf({ result: null, history: run.history.slice(0, 1) })).toMatchObject([
      { isLeader: true },
    ]);
    expect(leaderboard[0]).toMatchObject({
      figure: { mean: validationNdcg },
      difference: { low: 0, high: 0 },
    });
    for (const { figure, difference } of leaderboard)
      expect(difference.mean).toBeCloseTo(figure.mean - validationNdcg, 9);
    expect(leaderboard.find(({ name }) => name === 'Most popular').difference.high).toBeLessThan(0);
    expect([search.end, trainRows]).toEqual(['settled', training.summary.ratings]);
    const kept = readdirSync(runFolder(sandbox.project.folder, run.id)).flatMap(
      (name) => /^(?:part|try)-\d+-/.exec(name) ?? [],
    );
    expect(new Set(kept)).toEqual(new Set(parts.map(({ prefix }) => prefix)));

    const plan = planRefit(run, sandbox.project.contents);
    const again = await sandbox.run(training, plan.analysis, { ...plan.parameters, testDataset: test.id });
    expect(again.result).toMatchObject({ ndcg: run.result.ndcg, tries: [] });
  });

  it('validates as its test file is laid out in time', async () => {
    const lastOf = new Map(rows.map((row) => [row[0], row]));
    for (const [isTest, validatedBy] of [
      [(row) => row[3] >= 2000, 'time'],
      [(row) => lastOf.get(row[0]) === row, 'last'],
      [(row) => row[3] % 5 === 0, 'random'],
    ]) {
      const [held, rest] = [true, false].map((side) =>
        sandbox.addRatings(rows.filter((row) => isTest(row) === side)),
      );
      const { result } = await sandbox.run(rest, 'best', { models: ['popular'], testDataset: held.id });
      expect(result.search.validatedBy).toBe(validatedBy);
    }
  });

  it('goes back to a model’s own defaults once the data proves to have no trend', async () => {
    const { tries, parts } = (await sandbox.run(training, 'best', { testDataset: test.id, models: ['ease'] }))
      .result;
    const { lambda } = (await sandbox.run(training, 'ease')).parameters;
    expect(tries[0].used.lambda).toBeGreaterThan(lambda);
    expect(parts[0].parameters).toMatchObject({ lambda, trend: 0 });
  });

  it('keeps a usable model whenever it is stopped, and goes on to the same winner', async () => {
    let reports = 0;
    const whole = await sandbox.run(training, 'best', lists, { report: () => reports++ });
    for (const share of [0.1, 0.5, 0.9, 1]) {
      const cancel = new CancelFlag();
      let left = Math.floor(share * reports);
      const stopped = await sandbox.run(training, 'best', lists, {
        cancel,
        report: () => --left === 0 && cancel.cancel(),
      });
      const answer = await askModel(sandbox, stopped, recommend, { user: 'u1', top: 5 });
      expect([answer.items.length, answer.fallback]).toEqual([5, undefined]);
      expect(stopped.result.ndcg).toBeGreaterThan(0);
      expect(stopped.result.search.end).toBe(share < 1 ? 'stopped' : 'settled');
      if (share === 1) continue;
      expect(warningsOf(stopped)[0]).toMatch(/was stopped/);
      await sandbox.reopen();
      const resumed = await sandbox.run(training, 'best', goingOn(stopped).parameters);
      expect(resumed.result.tries.slice(0, stopped.result.tries.length)).toEqual(stopped.result.tries);
      expect([choiceOf(resumed), resumed.result.ndcg]).toEqual([choiceOf(whole), whole.result.ndcg]);
      expect(canGoOn(stopped, sandbox.project.contents.runs)).toBe(false);
      await expect(
        sandbox.run(training, 'best', { ...goingOn(stopped).parameters, seed: 2 }),
      ).rejects.toThrow(/keep its dataset/);
    }
  });

  it('keeps a slow model as it was tried when it is stopped, and says so', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const cancel = new CancelFlag();
    const run = await sandbox.run(
      training,
      'best',
      { ...quick.ratings, testDataset: test.id },
      {
        cancel,
        report: ({ stage }) => (now += 1000) && stage.startsWith('Tuning') && cancel.cancel(),
      },
    );
    expect(warningsOf(run)[0]).toMatch(/ALS did not get to learn from the validation rows/);
    const alone = await sandbox.run(training, 'als', run.result.parts[0].parameters);
    const request = { user: 'u1', top: 3, explain: true, restriction: { minRatings: 1 } };
    const [kept, expected] = [
      await askModel(sandbox, run, recommend, request),
      await askModel(sandbox, alone, recommend, request),
    ];
    const reasons = ({ items }) => items.map(({ id, score, explanation }) => [id, score, explanation]);
    expect([run.result.testRmse, reasons(kept)]).toEqual([
      expect.closeTo(alone.result.testRmse, 6),
      reasons(expected),
    ]);
  });

  it('keeps to its budget, on a clock that ticks with the work', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const report = () => (now += 100);
    const { tries } = (await sandbox.run(training, 'best', { ...lists, budget: '1h' }, { report })).result;
    const budget = Math.floor(now / 2000);
    now = 0;
    const { result } = await sandbox.run(training, 'best', { ...lists, budget: `${budget}s` }, { report });
    expect(now / 1000).toBeLessThanOrEqual(1.05 * budget);
    expect(result.tries.length).toBeLessThan(tries.length);
    expect(result.search.end).toBe('budget');
    expect(result.parts.every(({ isRetrained }) => isRetrained)).toBe(true);
  });

  it('gives its winner the validation rows before it gives it more rounds', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const roundsWithin = async (budget) => {
      const { parts } = (
        await sandbox.run(
          training,
          'best',
          { goal: 'ratings', models: ['bayesian'], budget },
          { report: () => (now += 100) },
        )
      ).result;
      return [parts[0].isRetrained, parts[0].parameters.iterations];
    };
    expect(await roundsWithin('1h')).toEqual([true, 100]);
    const whole = now / 1000;
    expect(await roundsWithin(`${0.85 * whole}s`)).toEqual([true, 30]);
    expect(await roundsWithin(`${0.2 * whole}s`)).toEqual([true, expect.toSatisfy((rounds) => rounds < 30)]);
  });

  it('passes over a model that cannot be trained, and says why', async () => {
    const timeless = sandbox.addRatings(past.map((row) => row.slice(0, 3)));
    const { result } = await sandbox.run(timeless, 'blend', { models: ['trending', 'popular'] });
    expect(result.passedOver).toEqual([
      { name: 'Trending', reason: expect.stringContaining('needs a time column') },
    ]);
  });

  it.each([
    [{ budget: 'soon' }, rows, /Time budget must be a time/],
    [{ goal: 'ratings', models: ['popular'] }, rows, /must be among als/],
    [{ goal: 'ratings' }, rows.map((row) => row.slice(0, 2)), /no rating column/],
    [
      {},
      rows.map(([, item, rating, time]) => [time, item, rating, time]),
      /No validation row.*Split at random/,
    ],
  ])('refuses %j where it cannot work', (given, some, message) =>
    expect(sandbox.run(sandbox.addRatings(some), 'best', given)).rejects.toThrow(message),
  );
});

it('climbs to the lowest loss on its ladders, with no try made twice', () => {
  const entry = { ladders: { size: [8, 16, 32, 64], ridge: { times: 2 } } };
  const tried = new Map();
  const next = () => nextSettings(entry, (settings) => tried.get(JSON.stringify(settings)), 1e-3);
  for (let settings = next(); settings; settings = next()) {
    const used = { size: 20, ridge: 100, ...settings };
    const loss = 1 + Math.log(used.size / 64) ** 2 + Math.log(used.ridge / 12.5) ** 2;
    tried.set(JSON.stringify(settings), { used, loss });
  }
  const outcomes = [...tried.values()].sort((a, b) => a.loss - b.loss);
  expect(outcomes[0].used).toEqual({ size: 64, ridge: 12.5 });
  expect(new Set(outcomes.map(({ used }) => JSON.stringify(used))).size).toBe(tried.size);
});

it('finds the weights of a known mixture, and none for a model of no use', () => {
  const wanted = [0.2, 0, 0.5, 0.3];
  const lossOf = (weights) => 0.1 + weights.reduce((sum, weight, at) => sum + (weight - wanted[at]) ** 2, 0);
  const weights = fitWeights({ lossOf }, 4, 1e-3);
  weights.forEach((weight, at) => expect(weight).toBeCloseTo(wanted[at], 1));
  expect(weights[1]).toBe(0);
});

describeWithData('on lastfm-2k', () => {
  it('the search beats the default of each model that it tries', async () => {
    const [train, held] = ['train', 'test'].map((part) =>
      sandbox.addRatings(readNumberedRows(`ratings/lastfm-2k/split/${part}.tsv`)),
    );
    const [models, testDataset] = [['implicit-als', 'item-neighbours'], held.id];
    const { ndcg } = (await sandbox.run(train, 'best', { models, testDataset, budget: '1h' })).result;
    for (const model of models)
      expect(ndcg).toBeGreaterThan((await sandbox.run(train, model, { testDataset })).result.ndcg);
    expect(ndcg).toBeGreaterThan(0.27);
  });
});

import { describe, expect, it } from 'vitest';
import {
  intervalsOf,
  pairedDifference,
} from '../../../electron/analyses/recommenders/evaluate/user-figures.ts';
import { describeDifference, verdictOf } from '../../../electron/analyses/recommenders/evaluate/verdict.ts';
import { randomWord } from '../../../electron/common/random-word.ts';

function uniform(seed) {
  let counter = 0;
  return () => (randomWord(seed, counter++) + 0.5) / 2 ** 32;
}

function figures(metric, count, valueOf, rowsOf = () => 1) {
  const users = new Int32Array(count).map((_, user) => user);
  return { users, rows: users.map(rowsOf), values: { [metric]: Float32Array.from(users, valueOf) } };
}

function coverage(seeds, truth, intervalFor) {
  const intervals = Array.from({ length: seeds }, (_, seed) => intervalFor(uniform(seed)));
  return intervals.filter(({ low, high }) => low <= truth && truth <= high).length / seeds;
}

function expectNominal(share) {
  expect(share).toBeGreaterThan(0.9);
  expect(share).toBeLessThan(0.99);
}

describe('a 95% interval holds the truth about that often', () => {
  it.each([200, 3000])('for an NDCG that is mostly 0, of %i users', (users) => {
    const sample = (random) => figures('ndcg', users, () => (random() < 0.3 ? random() : 0));
    expectNominal(coverage(200, 0.15, (random) => intervalsOf(sample(random)).ndcg));
  });

  it('for an RMSE whose users have very different numbers of rows', () => {
    const sample = (random) => figures('rmse', 400, random, () => Math.ceil(-20 * Math.log(random())));
    expectNominal(coverage(200, Math.sqrt(1 / 3), (random) => intervalsOf(sample(random)).rmse));
  });

  it('for a difference over folds, in which a user’s luck repeats', () => {
    const differ = (random) => {
      const [ease, luck] = [0, 1].map(() => Array.from({ length: 150 }, random));
      const fold = () => [
        figures('ndcg', 150, (user) => ease[user] + 0.2 * luck[user] + 0.02 * random()),
        figures('ndcg', 150, (user) => ease[user]),
      ];
      return pairedDifference('ndcg', fold(), fold(), fold());
    };
    expectNominal(coverage(200, 0.11, differ));
  });
});

it('is as wide as the normal interval for two million users, even if they are in order of their figure', () => {
  const users = 2e6;
  const { mean, low, high } = intervalsOf(figures('ndcg', users, (user) => user / users)).ndcg;
  expect(mean).toBeCloseTo(0.5, 5);
  expect((high - low) / (2 * 1.96 * Math.sqrt(1 / 12 / users))).toBeCloseTo(1, 0.7);
});

describe('a paired difference', () => {
  const random = uniform(1);
  const base = figures('rmse', 300, () => 0.5 + random());
  const changed = (change) => figures('rmse', 300, (user) => base.values.rmse[user] + change());
  const verdict = (first, second) => verdictOf('rmse', pairedDifference('rmse', [first, second]));

  it('sees a gain that the two intervals hide', () => {
    const better = changed(() => -0.01 * random());
    expect(intervalsOf(better).rmse.high).toBeGreaterThan(intervalsOf(base).rmse.mean);
    expect([verdict(better, base), verdict(base, better)]).toEqual(['better', 'worse']);
    expect(describeDifference('rmse', pairedDifference('rmse', [better, base]), ['A', 'B'])).toMatch(
      /^A is better than B: its RMSE is 0\.00\d\d lower \(95% interval −0\.00\d\d to −0\.00\d\d\)/,
    );
  });

  it('calls noise unclear, and a handful of users too', () => {
    expect(
      verdict(
        changed(() => 0.2 * (random() - 0.5)),
        base,
      ),
    ).toBe('unclear');
    expect(
      verdict(
        figures('rmse', 5, () => 0),
        base,
      ),
    ).toBe('unclear');
    expect(verdict(base, base)).toBe('same');
  });

  it('takes the users that both sides have', () => {
    const side = (users, ndcg) => ({
      users: Int32Array.from(users),
      rows: Int32Array.from(users).fill(1),
      values: { ndcg: Float32Array.from(ndcg) },
    });
    const first = side([1, 4, 7], [1, 0.5, 0.75]);
    expect(pairedDifference('ndcg', [first, side([0, 4, 5, 7], [1, 0.25, 1, 0])])).toEqual({
      mean: 0.5,
      low: 0.25,
      high: 0.75,
      users: 2,
    });
    expect(pairedDifference('ndcg', [first, side([2], [1])])).toBeUndefined();
  });
});

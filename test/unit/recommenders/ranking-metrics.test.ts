import { describe, expect, it } from 'vitest';
import { listSpread } from '../../../electron/analyses/recommenders/evaluate/list-spread.ts';
import { RankingTally } from '../../../electron/analyses/recommenders/evaluate/ranking-metrics.ts';
import { seeded } from '../../support/seeded.ts';

function metrics(k, ...users) {
  const tally = new RankingTally(k, 20);
  for (const [list, relevant, scores = list.map((_, at) => -at)] of users)
    tally.add({ items: Int32Array.from(list), scores: Float32Array.from(scores) }, Int32Array.from(relevant));
  const { coverage } = listSpread(tally.listed, new Int32Array(20).fill(1), 1);
  return { ...tally.result(), coverage };
}

describe('ranking metrics', () => {
  it('divide precision by k even when the list is short', () => {
    expect(metrics(10, [[4, 5, -1], [4]])).toEqual({
      precision: 0.1,
      recall: 1,
      ndcg: 1,
      map: 1,
      hitRate: 1,
      coverage: 0.1,
    });
  });

  it('take the ideal list as the shorter of k and the relevant items', () => {
    const { ndcg, map, recall } = metrics(3, [
      [0, 9, 1],
      [0, 1, 2, 3],
    ]);
    expect(ndcg).toBeCloseTo(0.703918, 6);
    expect(map).toBeCloseTo((1 + 2 / 3) / 3, 12);
    expect(recall).toBe(0.5);
  });

  it('average over users, and count each listed item once', () => {
    expect(metrics(2, [[1, 2], [2]], [[2, 3], [7]])).toMatchObject({
      hitRate: 0.5,
      map: 0.25,
      coverage: 0.15,
    });
  });

  it('give no hit to equals that do not all fit', () => {
    expect(metrics(2, [[1, 2, 3], [2], [9, 5, 5]])).toMatchObject({ precision: 0, ndcg: 0, coverage: 0.1 });
    expect(metrics(2, [[1, 2, 3], [2], [9, 5, 4]]).precision).toBe(0.5);
  });

  it('score equals that fit as the mean over their orders', () => {
    const orders = ['123', '132', '213', '231', '312', '321'].map((order) => [
      0,
      ...[...order].map(Number),
      7,
    ]);
    const relevant = [0, 1, 3, 9];
    const mean = metrics(4, ...orders.map((list) => [list, relevant]));
    for (const list of orders) {
      const tied = metrics(4, [list, relevant, [9, 5, 5, 5, 1]]);
      for (const key of Object.keys(mean)) expect(tied[key]).toBeCloseTo(mean[key], 12);
    }
  });

  it('are null without users', () => {
    expect(new Set(Object.values(new RankingTally(5, 20).result()))).toEqual(new Set([null]));
  });
});

it('tells how popular, novel and concentrated the lists are', () => {
  const [listed, counts] = [Int32Array.of(3, 1, 0, 0, 0), Int32Array.of(8, 2, 4, 1, 0)];
  const trained = [...listed.subarray(0, 4)];
  const gaps = trained.flatMap((one) => trained.map((other) => Math.abs(one - other)));
  expect(listSpread(listed, counts, 16)).toEqual({
    coverage: 0.5,
    popularity: (3 * 0.5 + 0.125) / 4,
    novelty: (3 * 1 + 3) / 4,
    concentration: gaps.reduce((sum, gap) => sum + gap) / (2 * 4 * 4),
  });
});

it('gives at several lengths at once what each gives alone, with any ties', () => {
  const random = seeded(9);
  const lengths = [1, 3, 4, 7];
  const [together, ...alone] = [
    new RankingTally(3, 20, lengths),
    ...lengths.map((k) => new RankingTally(k, 20)),
  ];
  for (let user = 0; user < 300; user++) {
    const items = Int32Array.from({ length: 9 * random() }, (_, at) => (7 * at + user) % 20);
    const scores = Float32Array.from(items, () => Math.floor(6 * random()))
      .sort()
      .reverse();
    const relevant = Int32Array.from({ length: 1 + 8 * random() }, (_, at) => 2 * at);
    for (const tally of [together, ...alone]) tally.add({ items, scores }, relevant);
  }
  expect(lengths.map((k) => together.result(k))).toEqual(alone.map((tally) => tally.result()));
});

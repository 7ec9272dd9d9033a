import { describe, expect, it } from 'vitest';
import { adviseOnFeedback } from '../../../electron/analyses/recommenders/feedback.ts';
import { mainReasons } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { describeSize } from '../../../electron/common/datasets/describe-size.ts';
import { nounsOf } from '../../../electron/common/datasets/words.ts';
import { activityOf } from '../../../electron/engine/datasets/activity.ts';
import { valueHistogram } from '../../../electron/engine/datasets/histogram.ts';
import { MappedArray } from '../../../electron/engine/devices/native/mapped-array.ts';
import { useImporter } from '../../support/importing.ts';
import { seeded } from '../../support/seeded.ts';

const { load } = useImporter();
const cancel = new CancelFlag();
const total = (bins) => bins.reduce((sum, { count }) => sum + count, 0);

it.each([
  ['user,item,rating', [5, 3, 4], '2 ratings, 2 users, 2 items'],
  ['CustomerID,Product,Quantity', [5, 3, 4], '3 purchases, 2 customers, 2 products'],
  ['userID,artistID,weight', [5, 3, 4000], '3 play counts, 2 users, 2 artists'],
  ['user,item', [], '3 interactions, 2 users, 2 items'],
])('speaks of a table with the columns %s in its own words', async (header, values, size) => {
  const rows = ['a,x', 'b,y', 'a,x'].map((pair, at) => [pair, values[at] ?? []].flat().join());
  expect(describeSize((await load([header, ...rows].join('\n'))).record)).toBe(size);
});

it('tells returns from the negative side of a scale', () => {
  const advice = (counts) =>
    adviseOnFeedback(Float32Array.from(counts.flatMap(([value, times]) => Array(times).fill(value))))
      .analysis;
  expect(
    advice([
      [-24, 2],
      [1, 30],
      [6, 60],
      [480, 8],
    ]),
  ).toBe('implicit-als');
  expect(
    advice([
      [-1, 3],
      [1, 70],
      [2, 20],
      [3, 7],
    ]),
  ).toBe('implicit-als');
  expect(
    advice([
      [-1, 10],
      [1, 90],
    ]),
  ).toBe('als');
  expect(
    advice([
      [-2, 3],
      [-1, 7],
      [0, 30],
      [1, 40],
      [2, 15],
      [3, 5],
    ]),
  ).toBe('als');
  expect(
    advice([
      [-1, 15],
      [6, 25],
      [8, 40],
      [10, 20],
    ]),
  ).toBe('als');
});

it('spreads a long tail over the bins, with zeros and returns in bins of their own', () => {
  const random = seeded(2);
  const values = [-80995, -3, 0, 80995, ...Array.from({ length: 500 }, () => Math.ceil(100 ** random()))];
  const { scale, bins } = valueHistogram(MappedArray.from('float32', Float32Array.from(values)), cancel);
  expect([scale, bins[0].count, bins[1].count, bins.at(-1).count, total(bins)]).toEqual([
    'log',
    2,
    1,
    1,
    504,
  ]);
  expect(Math.max(...bins.map(({ count }) => count))).toBeLessThan(150);
});

describe('activity over time', () => {
  it.each([
    [2, 'hour'],
    [90, 'day'],
    [400, 'week'],
    [5000, 'month'],
    [15000, 'quarter'],
    [60000, 'year'],
  ])('of %i days is counted by the %s, whatever a stray time says', (days, unit) => {
    const random = seeded(days);
    const times = Array.from({ length: 1000 }, () => 1.5e9 + Math.floor(days * 86400 * random()));
    const all = MappedArray.from('float64', Float64Array.from([...times, -1e11, NaN]));
    const activity = activityOf(all, { first: -1e11, last: Math.max(...times) }, false, cancel);
    expect(activity.unit).toBe(unit);
    for (const { from, to, count } of activity.bins)
      expect(count).toBe(times.filter((time) => time >= from && time < to).length);
    expect([activity.outside < 8, activity.outside + total(activity.bins)]).toEqual([true, 1002]);
  });
});

it('names only the reasons that mattered, with what the user gave', () => {
  const item = (score, base, ...parts) => ({
    score,
    explanation: {
      base,
      because: parts.map(([name, value, contribution]) => ({ id: name, name, value, contribution })),
    },
  });
  const [stars, plays] = [undefined, { event: 'play' }].map((words) => nounsOf({ words, hasValue: true }));
  expect(mainReasons(item(4.5, 4, ['A', 4.5, 0.3], ['B', 5, 0.02]), stars)).toEqual(['A (rated 4.5)']);
  expect(mainReasons(item(4.5, 4.49, ['A', 5, 0.004]), stars)).toEqual([]);
  expect(mainReasons(item(0.5, 0, ['A', 1200, 0.3], ['B', 1, 0.2]), plays)).toEqual(['A (1,200 plays)', 'B']);
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { adviseOnFeedback } from '../../../electron/analyses/recommenders/feedback.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { filterDataset } from '../../../electron/engine/datasets/filter-dataset.ts';
import { valueHistogram } from '../../../electron/engine/datasets/histogram.ts';
import { profileDataset } from '../../../electron/engine/datasets/profile.ts';
import { withDataset } from '../../../electron/engine/datasets/with-dataset.ts';
import { MappedArray } from '../../../electron/engine/devices/native/mapped-array.ts';
import { contentsOf, quietMonitor, useImporter } from '../../support/importing.ts';

const { folder, load, write } = useImporter();
const requestFor = (record) => ({ project: { folder, datasets: [record], runs: [] }, datasetId: record.id });
const filtered = async (record, filter) =>
  contentsOf(folder, await filterDataset({ ...requestFor(record), filter }, quietMonitor()));
const profileOf = async (text) =>
  withDataset(requestFor((await load(text)).record), (dataset) => profileDataset(dataset, new CancelFlag()));

const ratings =
  'user,item,rating,time,place\na,x,4,2024-01-01,home\na,x,0.1,2024-01-02 10:00,\na,y,5,,work\nb,y,5,2024-03-01,home';
const named = () =>
  load(ratings, { sideTables: [{ file: write('itemId,title,year\nx,Ex,1990\ny,Why,2001', 'items.csv') }] });

describe('profile', () => {
  it('describes ratings after the merge', async () => {
    const { density, values, degrees, times } = await profileOf(ratings);
    expect(density).toBe(0.75);
    expect(values.bins.map(({ from, count }) => [from, count])).toEqual([
      [0.1, 1],
      [5, 2],
    ]);
    expect(degrees[1]).toEqual({
      domain: 'items',
      least: 1,
      median: 1.5,
      mean: 1.5,
      most: 2,
      bins: [
        { from: 1, to: 1, count: 1 },
        { from: 2, to: 3, count: 1 },
      ],
    });
    expect(times).toEqual({ first: Date.UTC(2024, 0, 1) / 1000, last: Date.UTC(2024, 2, 1) / 1000 });
  });

  it('describes a star with a lone vertex', async () => {
    const { density, degrees } = await profileOf('h a\nh b\nh c\nh d\nd h\nz z');
    expect(density).toBe(4 / 15);
    expect(degrees[0].bins.map(({ count }) => count)).toEqual([1, 4, 0, 1]);
  });

  it.each([
    [5, 'exact'],
    [30, 'linear'],
  ])('finds %i rare values among a million common ones', (rare, scale) => {
    const values = Float32Array.from({ length: 1_000_000 }, (_, at) => 1 + (at % 3));
    for (let at = 0; at < rare; at++) values[31_337 * (at + 1)] = 0.5 + at / 7 + 1 / 64;
    const found = valueHistogram(MappedArray.from('float32', values), new CancelFlag());
    expect([found.scale, found.bins.reduce((sum, { count }) => sum + count, 0)]).toEqual([
      scale,
      values.length,
    ]);
    if (scale === 'exact') expect(found.bins.filter(({ count }) => count === 1)).toHaveLength(rare);
  });

  it('puts every value in the bin that holds it', () =>
    fc.assert(
      fc.property(
        fc
          .constantFrom(
            fc.float({ noNaN: true, noDefaultInfinity: true }),
            fc.integer({ min: 1, max: 400_000 }),
          )
          .chain((value) => fc.array(value, { minLength: 1, maxLength: 80, size: 'max' })),
        (numbers) => {
          const { bins, scale } = valueHistogram(
            MappedArray.from('float32', Float32Array.from(numbers)),
            new CancelFlag(),
          );
          const holds = ({ from, to }, value) =>
            scale === 'exact'
              ? value === Math.fround(from)
              : value >= Math.fround(from) && value < Math.fround(to);
          expect(bins.map(({ count }) => count)).toEqual(
            bins.map((bin) => numbers.filter((value) => holds(bin, value)).length),
          );
          expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(numbers.length);
        },
      ),
      { seed: 1 },
    ));
});

describe('filters', () => {
  /** Removes the rows of one inactive id at a time. */
  function byBruteForce(rows, isGraph, needs) {
    const partners = (id, side) =>
      new Set(
        rows.flatMap((row) =>
          isGraph
            ? row.includes(id)
              ? row.slice(0, 2).filter((end) => end !== id)
              : []
            : row[side] === id
              ? [row[1 - side]]
              : [],
        ),
      ).size;
    const weak = rows.find((row) => [0, 1].some((side) => partners(row[side], side) < needs[side]));
    if (!weak) return rows;
    const side = Number(partners(weak[0], 0) >= needs[0]);
    return byBruteForce(
      rows.filter((row) => (isGraph ? !row.includes(weak[side]) : row[side] !== weak[side])),
      isGraph,
      needs,
    );
  }

  it('agree with brute force', () => {
    const id = fc.constantFrom(...'abcdefg');
    const need = fc.integer({ min: 1, max: 3 });
    const rowsOf = fc.array(fc.tuple(id, id, fc.nat(4), fc.nat(9)), {
      minLength: 12,
      maxLength: 50,
      size: 'max',
    });
    return fc.assert(
      fc.asyncProperty(
        rowsOf,
        fc.boolean(),
        need,
        need,
        fc.nat(2),
        async (rows, isGraph, first, second, minValue) => {
          const { record } = await load(
            `${isGraph ? 'source,target' : 'user,item'},weight,time\n${rows.join('\n')}`,
          );
          const activity = isGraph ? { minDegree: first } : { minUserRatings: first, minItemRatings: second };
          const result = filtered(record, { ...activity, minValue, maxTime: 8 });
          const inTime = rows.filter((row) => row[3] <= 8);
          const weights = Float32Array.from(rows, (row) => row[2]);
          const areRatings = !isGraph && adviseOnFeedback(weights).analysis === 'als';
          // A rating that a later one replaced does not come back when that one is dropped.
          const lastOf = ([user, item]) =>
            inTime.toSorted((a, b) => a[3] - b[3]).findLast((row) => row[0] === user && row[1] === item);
          const expected = byBruteForce(
            inTime.filter((row) => row[2] >= minValue && (!areRatings || lastOf(row)[2] >= minValue)),
            isGraph,
            [first, isGraph ? first : second],
          );
          if (expected.length === 0) await expect(result).rejects.toThrow(/No row of data passes/);
          else expect((await result).rows).toEqual(expected);
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  it('carry names and attributes along, and drop the ids that are left with nothing', async () => {
    const { record, ids, attributes } = await filtered((await named()).record, { minValue: 5 });
    expect(record).toMatchObject({
      name: 'data (filtered)',
      nameAttributes: { items: 'title' },
      origin: { parentRows: 4 },
    });
    expect(ids).toEqual({ users: ['a', 'b'], items: ['y'] });
    expect(attributes).toEqual({
      'rows.place': ['work', 'home'],
      'items.title': ['Why'],
      'items.year': [2001],
    });
  });

  it('include a bound that float32 cannot hold exactly', async () => {
    expect((await filtered((await named()).record, { maxValue: 0.1 })).rows).toHaveLength(1);
  });

  it.each([
    [{}, /no condition/],
    [{ minUserRatings: 2 }, /is a graph/],
    [{ minTime: 0 }, /no times/],
    [{ minDegree: 0 }, /minDegree is not valid/],
  ])('refuse %j', async (filter, message) => {
    await expect(filtered((await load('a b')).record, filter)).rejects.toThrow(message);
  });
});

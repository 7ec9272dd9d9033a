import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { als } from '../../../electron/analyses/recommenders/models/als/spec.ts';
import { implicitAls } from '../../../electron/analyses/recommenders/models/implicit-als/spec.ts';
import { cliques } from '../../../electron/analyses/mining/cliques/spec.ts';
import { findProblems } from '../../../electron/common/parameters/descriptor.ts';
import { fieldsOf } from '../../../electron/common/parameters/fields.ts';
import { specs } from '../../../electron/analyses/specs.ts';
import { match } from '../../../electron/analyses/mining/match/spec.ts';
import { InputError } from '../../../electron/common/errors.ts';
import { gridValues, readAxis } from '../../../electron/analyses/experiments/axis.ts';
import {
  describePlan,
  isSweepable,
  newSweepMark,
  planSweep,
} from '../../../electron/analyses/experiments/sweep.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';
import { requiredParameters } from '../../support/required-parameters.ts';

const field = (name, descriptor = als) => fieldsOf(descriptor).find((one) => one.name === name);
const axesOf = (texts, descriptor = als) =>
  Object.entries(texts).map(([name, text]) => readAxis(field(name, descriptor), text));
const plan = (texts, more = {}, descriptor = als) =>
  planSweep(descriptor, { fixed: {}, axes: axesOf(texts, descriptor), ...more });
const valuesOf = (name, text) => gridValues(field(name), readAxis(field(name), text));
const holds = (property) => fc.assert(property, { seed: 5, numRuns: 150 });
const some = (values) => fc.uniqueArray(values, { minLength: 1, maxLength: 3 });

const lists = fc.record(
  {
    lambda: some(fc.constantFrom(0, 0.5, 3, 30)),
    factors: some(fc.integer({ min: 1, max: 512 })),
    alpha: some(fc.constantFrom(0.1, 1, 10)),
    merge: some(fc.constantFrom('last', 'mean', 'sum')),
    testFraction: some(fc.constantFrom(0.1, 0.2, 0.3)),
  },
  { requiredKeys: ['lambda'] },
);
const listed = (given) => Object.entries(given).map(([parameter, values]) => ({ parameter, values }));
const ranges = fc
  .tuple(
    fc.double({ min: 1e-6, max: 1e4, noNaN: true }),
    fc.double({ min: 1.0001, max: 1e4, noNaN: true }),
    fc.integer({ min: 2, max: 40 }),
    fc.constantFrom('log', 'linear'),
  )
  .map(([from, ratio, steps, scale]) => ({ parameter: 'lambda', from, to: from * ratio, steps, scale }));

describe('an axis', () => {
  it('is read as a list or a range', () => {
    expect(valuesOf('lambda', '0.01..1:5:log')).toEqual([0.01, 0.0316, 0.1, 0.316, 1]);
    expect(valuesOf('lambda', '0..1')).toEqual([0, 0.25, 0.5, 0.75, 1]);
    expect(valuesOf('lambda', '0.1..0.4:4')).toEqual([0.1, 0.2, 0.3, 0.4]);
    expect(valuesOf('lambda', '1e-3, .5,.5')).toEqual([0.001, 0.5]);
    expect(valuesOf('factors', '8..128:log')).toEqual([8, 16, 32, 64, 128]);
    expect(valuesOf('factors', '1..3:9')).toEqual([1, 2, 3]);
    expect(valuesOf('biases', 'true,false')).toEqual([true, false]);
    expect(readAxis(field('pattern', match), 'a-b, b-c; triangle').values).toEqual(['a-b, b-c', 'triangle']);
  });

  it('steps evenly from one end of a range to the other', () => {
    holds(
      fc.property(ranges, (range) => {
        const values = gridValues(field('lambda'), range);
        expect([values.length, values[0], values.at(-1)]).toEqual([range.steps, range.from, range.to]);
        const scaled = values.map(range.scale === 'log' ? Math.log : Number);
        const step = (scaled.at(-1) - scaled[0]) / (range.steps - 1);
        scaled.forEach((value, at) => expect(Math.abs((value - scaled[0]) / step - at)).toBeLessThan(0.1));
      }),
    );
  });
});

describe('a grid', () => {
  it('has every combination once for each seed, valid, and with a validation part', () => {
    holds(
      fc.property(lists, fc.integer({ min: 1, max: 3 }), (given, seeds) => {
        const { runs, settings } = planSweep(implicitAls, {
          fixed: { seed: 7 },
          axes: listed(given),
          repeat: { seeds },
        });
        const expected = { ...given, seed: [7, 8, 9].slice(0, seeds) };
        const size = Object.values(expected).reduce((product, { length }) => product * length, 1);
        const keys = runs.map((run) =>
          String(Object.entries(expected).map(([name, values]) => values.indexOf(run[name]))),
        );
        expect([runs.length, new Set(keys).size, settings * seeds]).toEqual([size, size, size]);
        expect(keys.join()).not.toContain('-1');
        expect(runs.flatMap((run) => findProblems(implicitAls, run))).toEqual([]);
        expect(runs.every((run) => run.validationFraction === 0.1)).toBe(true);
      }),
    );
  });

  it('never comes back to data that it has left', () => {
    holds(
      fc.property(lists, (given) => {
        const { runs } = planSweep(implicitAls, { fixed: {}, axes: listed(given), repeat: { seeds: 2 } });
        for (const names of [
          ['merge', 'testFraction', 'seed'],
          ['merge', 'testFraction', 'seed', 'alpha'],
        ]) {
          const keys = runs.map((run) => String(names.map((name) => run[name])));
          expect(keys.filter((key, at) => key !== keys[at - 1])).toHaveLength(new Set(keys).size);
        }
      }),
    );
  });

  it('puts each fold on the device once', async () => {
    const sandbox = new Sandbox();
    const random = seeded(1);
    const dataset = sandbox.addRatings(
      Array.from({ length: 900 }, (_, at) => [at % 31, at % 37, 5 * random()]),
    );
    const transpose = await sandbox.withSession(dataset, async ({ backend }) =>
      vi.spyOn(backend, 'transpose'),
    );
    const { runs } = plan(
      { lambda: '0.1,1', factors: '2,3' },
      { fixed: { folds: 3, iterations: 1 }, repeat: 'folds' },
    );
    for (const parameters of runs) await sandbox.run(dataset, 'als', parameters);
    sandbox.close();
    expect([runs.length, transpose.mock.calls.length]).toEqual([12, 3]);
  });

  it('does not repeat a run for a parameter that has no effect on it', () => {
    const { runs } = plan({ solver: 'cg,exact', cgSteps: '2,4,8' });
    expect(runs.map(({ solver, cgSteps }) => [solver, cgSteps])).toEqual([
      ['cg', 2],
      ['cg', 4],
      ['cg', 8],
      ['exact', undefined],
    ]);
  });

  it('keeps a validation share that was given, and takes none when nothing is tuned', () => {
    expect(plan({ lambda: '1,2' }, { fixed: { validationFraction: 0.3 } })).toMatchObject({
      runs: [{ validationFraction: 0.3 }, {}],
      notices: [],
    });
    expect(plan({}, { repeat: 'folds' }).runs.map((run) => [run.fold, run.validationFraction])).toEqual(
      [1, 2, 3, 4, 5].map((fold) => [fold, 0]),
    );
    expect(plan({ fold: '1,2', seed: '3' }, { fixed: { split: 'folds' } })).toMatchObject({
      runs: [{ validationFraction: 0 }, { validationFraction: 0 }],
      notices: [],
    });
  });

  it('takes each value of a list parameter as a list of one', () => {
    const from = fieldsOf(specs.find(({ name }) => name === 'pagerank')).find(({ name }) => name === 'from');
    expect(readAxis(from, 'a, b').values).toEqual([['a'], ['b']]);
  });

  it('can vary any parameter of any analysis', () => {
    for (const descriptor of specs.filter(isSweepable)) {
      for (const one of fieldsOf(descriptor)) {
        const pool = [
          ...one.options,
          true,
          false,
          0.2,
          0.3,
          3,
          4,
          'triangle',
          'diamond',
          '8,4',
          'all',
          ['a'],
          ['b'],
          [5],
          [20],
          1e-4,
          1e-5,
          '1',
          '2',
          ['value > 1'],
          ['value > 2'],
          500,
          900,
        ];
        const needed = Object.entries(one.onlyWhen ?? {}).map(([name, wanted]) => [name, [wanted].flat()[0]]);
        const given = { ...requiredParameters, pagerank: { from: ['a', 'b'] } }[descriptor.name];
        const fixed = { ...given, ...Object.fromEntries(needed) };
        const values = pool
          .filter((value) => findProblems(descriptor, { ...fixed, [one.name]: value }).length === 0)
          .slice(0, 2);
        const { runs } = planSweep(descriptor, { fixed, axes: [{ parameter: one.name, values }] });
        expect(
          runs.map((run) => run[one.name]),
          `${descriptor.name} ${one.name}`,
        ).toEqual([values[0], values[1]]);
      }
    }
  });
});

describe('a random search', () => {
  const search = (axes, trials, seed) => planSweep(als, { fixed: {}, axes, random: { trials, seed } });

  it('draws different settings inside the range, and more trials only add to them', () => {
    holds(
      fc.property(ranges, fc.nat(), (range, seed) => {
        const [few, many] = [5, 12].map((trials) =>
          search([range], trials, seed).runs.map(({ lambda }) => lambda),
        );
        expect(new Set(many).size).toBe(12);
        expect(many.slice(0, 5)).toEqual(few);
        expect(many.every((lambda) => lambda >= range.from && lambda <= range.to)).toBe(true);
      }),
    );
  });

  it('spreads evenly over decades and over whole numbers, differently for each seed', () => {
    const axes = axesOf({ lambda: '0.01..100:log', factors: '1..4' });
    const { runs } = search(axes, 1200, 1);
    for (const bin of [
      ({ lambda }) => Math.min(3, Math.floor(Math.log10(lambda)) + 2),
      ({ factors }) => factors - 1,
    ]) {
      for (const at of [0, 1, 2, 3])
        expect(Math.abs(runs.filter((run) => bin(run) === at).length - 300)).toBeLessThan(60);
    }
    expect(search(axes, 5, 2).runs).not.toEqual(search(axes, 5, 1).runs);
  });

  it('stops, and says so, when there are fewer settings than trials', () => {
    const { runs, notices } = search(axesOf({ factors: '2..4', biases: 'true,false' }), 50, 1);
    expect(runs).toHaveLength(6);
    expect(notices.join()).toContain('Only 6 different settings');
  });
});

it('a sweep that makes no sense is refused by its cause', () => {
  const random = { trials: 1, seed: 1 };
  const cases = [
    [() => plan({}), 'Choose a parameter'],
    [() => plan({ lambda: '' }), 'at least one value'],
    [() => plan({ lambda: '1,x' }), 'must be a number'],
    [() => plan({ lambda: '1..' }), 'is not a range'],
    [() => plan({ lambda: '1...5' }), 'is not a range'],
    [() => plan({ lambda: '2..1' }), 'smaller number'],
    [() => plan({ lambda: '0..1:log' }), 'starts above 0'],
    [() => plan({ lambda: '0..1:1' }), 'from 2 to'],
    [() => plan({ factors: '1.5..4' }), 'whole number'],
    [() => plan({ factors: '1..513' }, { random }), 'at most 512'],
    [() => plan({ solver: 'cg,lu' }), 'one of cg, exact'],
    [() => plan({ patience: '1,2' }), 'no effect with this “Stop early”'],
    [() => plan({ validationFraction: '0,0.1' }), 'cannot be 0'],
    [() => plan({ lambda: '0..1:1000', factors: '1..500:500' }), '500,000 runs'],
    [() => plan({ lambda: '0..1:1000' }, { repeat: 'folds' }), '5,000 runs'],
    [() => plan({ lambda: '1' }, { repeat: { seeds: NaN } }), 'number of seeds'],
    [() => plan({ seed: '1,2' }, { repeat: { seeds: 2 } }), 'Seed cannot vary'],
    [() => plan({}, { repeat: 'folds', fixed: { testDataset: 'other' } }), 'no folds'],
    [() => plan({ maxSize: '3,4' }, { repeat: 'folds' }, cliques), 'has no folds'],
    [
      () => planSweep(als, { fixed: {}, axes: [...axesOf({ lambda: '1' }), ...axesOf({ lambda: '2' })] }),
      'twice',
    ],
  ];
  for (const [attempt, cause] of cases) {
    expect(attempt).toThrow(cause);
    expect(attempt).toThrow(InputError);
  }
});

it('a sweep is counted in words, and gets a name that is free', () => {
  const request = { fixed: {}, axes: axesOf({ lambda: '1,2' }), repeat: 'folds' };
  expect(describePlan(planSweep(als, request), request)).toBe('10 runs: 2 settings × 5 folds');
  expect(newSweepMark([{}, { sweep: { id: 'a', name: 'Sweep 2' } }]).name).toBe('Sweep 3');
});

import { init } from 'echarts';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { chartTheme, pictureOption } from '../../../electron/common/charts/chart.ts';
import {
  metricCoordinate,
  overlaidCurves,
  parallelCoordinates,
  parameterCoordinate,
} from '../../../electron/analyses/experiments/charts.ts';
import { runCharts } from '../../../electron/analyses/results.ts';
import { als } from '../../../electron/analyses/recommenders/models/als/spec.ts';
import {
  bestSetting,
  curveEnds,
  differingFields,
  rankRuns,
  settingsOf,
  spreadOf,
} from '../../../electron/analyses/experiments/comparison.ts';
import { adviseOnFeedback } from '../../../electron/analyses/recommenders/feedback.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';
import { readFileSync } from 'node:fs';

const { validation, headline } = specNamed('als').metrics;
let made = 0;
const run = (parameters, validationRmse, testRmse = 1, more = {}) => ({
  id: `run-${++made}`,
  name: `ALS ${made}`,
  analysis: 'als',
  status: 'done',
  parameters: als.parameters.parse(parameters),
  history: [],
  result: { validationRmse, testRmse },
  ...more,
});
const best = (runs) => bestSetting(als, settingsOf(als, runs));
const fold = (lambda, at, value) => run({ lambda, split: 'folds', folds: 3, fold: at }, value);

function draw(spec) {
  const chart = init(null, chartTheme('light'), { renderer: 'svg', ssr: true, width: 1000, height: 500 });
  chart.setOption(pictureOption(spec));
  const svg = chart.renderToSVGString();
  chart.dispose();
  expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  return svg;
}

describe('a comparison', () => {
  it('shows only the parameters that differ where they apply', () => {
    const names = (...all) =>
      differingFields(
        als,
        all.map((parameters) => run(parameters)),
      ).map(({ name }) => name);
    expect(names({}, { lambda: 2 })).toEqual(['lambda']);
    expect(names({}, { solver: 'exact', cgSteps: 9 }, { patience: 7 })).toEqual(['solver']);
    expect(names({}, { testDataset: 'other' })).toEqual(['testDataset']);
  });

  it('chooses by validation, whatever the test says, and not at all without it', () => {
    const runs = [
      run({ lambda: 1 }, 0.9, 0.1),
      run({ lambda: 2 }, 0.8, 0.99),
      run({ lambda: 3 }, undefined, 0.01),
    ];
    expect(best(runs)).toEqual({ setting: [runs[1]] });
    expect(rankRuns(als, runs)).toEqual([runs[1], runs[0], runs[2]]);
    expect(best(runs.slice(2))).toBeUndefined();
  });

  it('chooses by the mean over folds, and passes over a setting that lacks some', () => {
    const steady = [fold(1, 1, 0.8), fold(1, 2, 0.8), fold(1, 3, 0.8)];
    const lucky = [fold(2, 1, 0.5), fold(2, 2, 1), fold(2, 3, 1)];
    expect(best([...lucky, ...steady, fold(3, 1, 0.1)])).toEqual({ setting: steady });
  });

  it('says when the settings were measured on different rows', () => {
    expect(best([run({ split: 'time' }, 1), run({}, 2)]).caveat).toContain('“Split”');
    expect(best([run({ lambda: 1 }, 1), run({ seed: 2 }, 2)]).caveat).toContain('folds or seeds');
    const leaked = run({ startFrom: 'refit' }, 1, 1, { result: { validationRmse: 1, leakedRows: 9 } });
    expect(best([leaked, run({}, 2)]).caveat).toContain('not measured fairly');
  });

  it('gives the spread of a setting, counting a run that was done twice once', () => {
    const runs = [2, 4, 4, 4, 5, 5, 7, 9].map((value, seed) => run({ seed }, value));
    const [setting, ...others] = settingsOf(als, [
      ...runs,
      run({ seed: 0 }, 2),
      run({ seed: 99 }, 1, 1, { status: 'failed' }),
    ]);
    expect(others).toEqual([]);
    expect(spreadOf(setting, validation)).toEqual({
      runs: 8,
      mean: 5,
      deviation: Math.sqrt(32 / 7),
      least: 2,
      most: 9,
    });
  });

  it('takes a curve’s best point where validation was best', () => {
    const history = [
      [3, 1],
      [1, 2],
      [2, 4],
    ].map(([validationRmse, testRmse], at) => ({ iteration: at + 1, validationRmse, testRmse }));
    expect(curveEnds(run({}, 2, 4, { history }), headline)).toEqual({
      best: 2,
      bestIteration: 2,
      last: 4,
      validated: true,
    });
    const unvalidated = history.map(({ iteration, testRmse }) => ({ iteration, testRmse }));
    expect(curveEnds(run({}, 2, 4, { history: unvalidated }), headline)).toMatchObject({
      best: 1,
      validated: false,
    });
  });

  it('draws every run, on axes that reach them all', () => {
    const runs = Array.from({ length: 30 }, (_, at) =>
      run({ lambda: 2 ** at }, 100 + at, 1, {
        history: [1, 2].map((iteration) => ({ iteration, validationRmse: 100 + at * iteration })),
      }),
    );
    const compared = { runs, singledOut: runs.slice(0, 2), metric: validation, describe: () => '' };
    const lambda = parameterCoordinate(
      { name: 'lambda', title: 'λ' },
      runs,
      ({ parameters }) => parameters.lambda,
      String,
    );
    const [curves, parallel] = [
      overlaidCurves(compared),
      parallelCoordinates(compared, [lambda, metricCoordinate(validation)]),
    ].map(draw);
    for (const svg of [curves, parallel])
      expect(svg.match(/<polyline[^>]*stroke="#85909c"/g)).toHaveLength(28);
    expect(curves).toContain('>160<');
    const heights = /<polyline points="([^"]*)"/g;
    const tops = [...parallel.matchAll(heights)].map(([, points]) => Number(points.split(' ').at(-1)));
    expect(Math.min(...tops), 'the lines stay under the title').toBeGreaterThan(90);
    expect(lambda.scale).toBe('log');
  });

  it('keeps a count exact past 2^53', () => {
    const { headline: cliques } = specNamed('cliques').metrics;
    expect(cliques.of({ result: { counts: { 3: '9007199254740993', 4: '2' } } })).toBe('9007199254740995');
  });
});

describe('a recommender’s charts', () => {
  let sandbox, dataset;
  beforeAll(() => {
    sandbox = new Sandbox();
    const random = seeded(3);
    dataset = sandbox.addRatings(
      Array.from({ length: 60_000 }, (_, at) => [
        at % 6000,
        Math.floor(60 * random()),
        1 + Math.floor(5 * random()),
      ]),
    );
  });
  afterAll(() => sandbox.close());
  const chartsOf = async (analysis, parameters) => {
    const record = await sandbox.run(dataset, analysis, { factors: 2, iterations: 3, ...parameters });
    return [record, Object.fromEntries(runCharts(record).map((spec) => [spec.title, draw(spec)]))];
  };

  it('mark the kept iteration and the baseline', async () => {
    const [{ result }, charts] = await chartsOf('als', { earlyStopping: true, iterations: 20 });
    for (const text of ['Validation', 'Biases only (test)', `Kept: ${result.keptIteration}`])
      expect(charts['Held-out error, close up']).toContain(`>${text}<`);
    expect(Object.keys(charts)).toHaveLength(6);
  });

  it('say when a curve is from a sample of the users', async () => {
    const [, many] = await chartsOf('implicit-als', { split: 'user', testFraction: 0.4 });
    expect(many['Ranking by iteration']).toMatch(
      /Sampled: the curves come from 5,000 of the [56],\d+ test users/,
    );
    const [, few] = await chartsOf('implicit-als', { testFraction: 0.01 });
    expect(few['Ranking by iteration']).toMatch(/From all \d+ test users/);
  });

  it('leave out what a run without test rows lacks', async () => {
    expect(Object.keys((await chartsOf('implicit-als', { testFraction: 0 }))[1])).toEqual([
      'Loss by iteration',
    ]);
    expect(Object.keys((await chartsOf('als', { testFraction: 0 }))[1])).toEqual(['Error by iteration']);
  });
});

it('the advice follows the values', () => {
  const cases = [
    [undefined, 'implicit-als', 'no value column'],
    [[1, 1, 1], 'implicit-als', 'Every value is 1'],
    [[1, 1, 1, 1, 2, 3], 'implicit-als', '67% are no more than 1'],
    [[2, 3, 5, 9, 400], 'implicit-als', 'long tail'],
    [[-9.5, 1, 1, 400], 'als', 'negative'],
    [[0, 0, 0, 1], 'als', '0 or 1'],
    [[1, 3, 4, 4, 5], 'als', '4 levels from 1 to 5'],
    [Array.from({ length: 101 }, (_, at) => at), 'als', 'no long tail'],
  ];
  for (const [values, analysis, reason] of cases)
    expect(adviseOnFeedback(values && Float32Array.from(values))).toEqual({
      analysis,
      reason: expect.stringContaining(reason),
    });
});

describeWithData('the advice on real data', () => {
  it('tells play counts from ratings', () => {
    const advice = (file, separator) => {
      const lines = readFileSync(dataFile(`ratings/${file}`), 'utf8')
        .trim()
        .split('\n')
        .slice(1);
      return adviseOnFeedback(Float32Array.from(lines, (line) => Number(line.split(separator)[2]))).analysis;
    };
    expect(advice('lastfm-2k/user_artists.dat', '\t')).toBe('implicit-als');
    expect(advice('ml-latest-small/ratings.csv', ',')).toBe('als');
    expect(advice('movietweetings-100k/ratings.dat', '::')).toBe('als');
  });
});

import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startWeft, weft, weftResult } from '../../support/cli.ts';
import { seeded } from '../../support/seeded.ts';

describe('weft sweep', () => {
  let folder, ratings;
  const at = (name) => path.join(folder, name);
  beforeAll(() => {
    folder = mkdtempSync(path.join(tmpdir(), 'weft-sweep-'));
    const random = seeded(2);
    const rows = Array.from({ length: 3000 }, (_, row) => {
      const [user, item] = [row % 101, row % 59];
      return `u${user},i${item},${(3 + 2 * Math.sin(user) * Math.cos(item) + 0.3 * random()).toFixed(2)}`;
    });
    writeFileSync((ratings = at('ratings.csv')), ['user,item,rating', ...rows].join('\n'));
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it('chooses by mean validation error, and each run is what weft als gives', async () => {
    const fixed = ['--factors', 2, '--folds', 2];
    const result = await weftResult(
      'sweep',
      ratings,
      ...fixed,
      '--vary',
      'lambda=10,0.01',
      '--all-folds',
      '--project',
      at('p.weft'),
    );
    expect(result).toMatchObject({
      sweep: 'Sweep 1',
      runCount: 4,
      settingCount: 2,
      chosenBy: 'validationRmse',
    });
    const chosen = result.runs.filter(({ parameters }) => parameters.lambda === 0.01);
    const [first, second] = chosen.map((run) => run.result.validationRmse);
    expect(result.best).toMatchObject({
      parameters: { lambda: 0.01 },
      runs: chosen.map(({ name }) => name),
      metrics: { validationRmse: { mean: (first + second) / 2, least: Math.min(first, second) } },
    });
    const alone = await weftResult(
      'als',
      at('p.weft'),
      ...fixed,
      '--lambda',
      0.01,
      '--split',
      'folds',
      '--fold',
      2,
      '--validation-fraction',
      0.1,
    );
    expect(chosen[1].result).toEqual(alone);

    // The winner is tested as a plain run is: with its validation rows put back.
    const plain = await weftResult('sweep', at('p.weft'), ...fixed, '--lambda', 0.01, '--all-folds');
    expect(result.best.retrained).toEqual(['ALS 5', 'ALS 6']);
    expect(result.best.metrics.testRmse).toEqual(plain.settings[0].metrics.testRmse);
    expect(result.best.metrics.testRmse.mean).toBeLessThan(result.settings[0].metrics.testRmse.mean);
    expect((await weftResult('recommend', at('p.weft'), '--for', 'u1')).run).toBe('ALS 6');

    const again = await weftResult(
      'sweep',
      ratings,
      '--implicit',
      '--vary',
      'factors=1..8',
      '--random',
      2,
      '--project',
      at('p.weft'),
    );
    expect(again).toMatchObject({
      sweep: 'Sweep 2',
      analysis: 'implicit-als',
      runCount: 2,
      chosenBy: 'validationNdcg',
    });
    expect(again.best.metrics.validationNdcg.mean).toBe(
      Math.max(...again.runs.map((run) => run.result.validationNdcg)),
    );
    expect((await weftResult('show', at('p.weft'))).runs).toHaveLength(9);
  });

  it('goes on past a run that fails, and prints a table', async () => {
    const { status, stdout, stderr } = await weft(
      'sweep',
      ratings,
      '--vary',
      'split=time,random,user',
      '--iterations',
      2,
    );
    expect(status).toBe(0);
    expect(stderr).toMatch(/^3 runs\.[^]*ALS 1 failed: This split needs a time column/);
    expect(stdout).toMatch(
      /Run +split +Validation RMSE +Test RMSE[^]*Best on validation: --split \w+\nTrained again.*\n.*not all measured alike/,
    );
    expect((await weft('sweep', ratings, '--split', 'time', '--vary', 'factors=1,2')).status).toBe(2);
  });

  it('sweeps a graph analysis', async () => {
    writeFileSync(at('k4.txt'), '1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n');
    const { runs, best } = await weftResult(
      'sweep',
      at('k4.txt'),
      '--analysis=match',
      '--vary',
      'pattern=triangle; a-b, b-c',
    );
    expect([best, ...runs.map(({ result }) => result.subgraphs)]).toEqual([null, '4', '12']);
  });

  it('only counts in a dry run', async () => {
    const words = [
      '--vary',
      'lambda=0.01..1:5:log',
      '--vary',
      'cg-steps=2,4',
      '--seeds',
      3,
      '--project',
      at('dry.weft'),
    ];
    expect((await weft('sweep', ratings, ...words, '--dry-run')).stdout).toBe(
      '30 runs: 10 settings × 3 seeds.\n',
    );
    expect(existsSync(at('dry.weft'))).toBe(false);
  });

  it('names what is wrong, before it reads the data', async () => {
    const cases = [
      [[], 'nothing to sweep'],
      [['--vary', 'lambda'], 'NAME=VALUES'],
      [['--vary', 'alpha=1,2'], 'no parameter called "alpha"'],
      [['--vary', 'lambda=1,2', '--lambda', 3], 'both fixed and varied'],
      [['--vary', 'lambda=1,2', '--patience', 3], '--patience applies only with --early-stopping'],
      [['--all-folds', '--split', 'time'], 'cannot go with --split time'],
    ];
    for (const [words, cause] of cases)
      expect(await weft('sweep', at('absent.csv'), ...words)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(cause),
      });
  });

  it('saves its runs when it is interrupted', async () => {
    // Short runs come first and then one that fails aloud, so the signal finds the sweep part of the way through.
    const words = ['--vary', 'split=random,time,user', '--vary', 'lambda=0.1..1:20'];
    const { child, ended } = startWeft(['sweep', ratings, ...words, '--project', at('stopped.weft')]);
    await new Promise((resolve) => child.stderr.on('data', (text) => text.includes('failed') && resolve()));
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 130, stderr: expect.stringContaining('weft resume') });
    const statuses = (await weftResult('show', at('stopped.weft'))).runs.map(({ status }) => status);
    expect([statuses[0], statuses.at(-1)]).toEqual(['done', 'interrupted']);
  });
});

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { twoTastes } from '../../support/rating-graphs.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-gnn-'));
const project = path.join(folder, 'tastes.weft');
const [train, test] = ['train', 'test'].map((name) => {
  const rows = twoTastes().filter((_, at) => (at % 5 === 0) === (name === 'test'));
  writeFileSync(path.join(folder, `${name}.csv`), ['user,item,rating', ...rows].join('\n'));
  return path.join(folder, `${name}.csv`);
});
const brief = ['--epochs', 3, '--threads', 1];
afterAll(() => rmSync(folder, { recursive: true }));

describe('weft gnn', { timeout: 120_000 }, () => {
  it('answers for STAR-GCN as explicit ALS does, and its saved model serves a new user', async () => {
    const result = await weftResult(
      'gnn',
      train,
      '--model',
      'star-gcn',
      '--test',
      test,
      ...brief,
      '--project',
      project,
    );
    const errors = { trainRmse: expect.any(Number), testRmse: expect.any(Number) };
    expect(result).toMatchObject({ ...errors, coldRows: expect.any(Number) });
    expect(result.history).toMatchObject([1, 2, 3].map((iteration) => ({ iteration, ...errors })));

    const { stdout, stderr } = await weft(
      'recommend',
      project,
      '--rate',
      'i0=5',
      '--rate',
      'i1=1',
      '--explain',
    );
    expect(stdout).toMatch(/For a new user, by STAR-GCN 1\nRank +Item +Score/);
    expect(stderr).toMatch(/STAR-GCN gives no reasons/);
  });

  it('prints LightGCN beside its baseline', async () => {
    const { stdout } = await weft(
      'gnn',
      '--model=lightgcn',
      train,
      '--batches',
      'sampled',
      '--fan-out',
      '4,2',
      ...brief,
    );
    expect(stdout).toMatch(
      /Epoch +Loss[^]*NDCG@10.*\nLightGCN +0\.\d{4}.*\n95% interval.*\nBaseline: most popular/,
    );
  });

  it.each([
    [[], /gnn needs --model star-gcn or --model lightgcn\./],
    [['--model', 'gcn'], /was given "gcn"/],
    [['--model', 'lightgcn', '--fan-out', '5'], /--fan-out applies only with --batches sampled/],
  ])('refuses %j', async (words, message) => {
    expect(await weft('gnn', train, ...words)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

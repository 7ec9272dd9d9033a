// The list models on real data, beside figures from short NumPy programs.
import { readFileSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { dataFile, describeWithData, readNumberedRows, readOnlineRetail } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';

describeWithData('list models on real data', () => {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.close());

  function scorer(rowsOf) {
    const [train, test] = ['train', 'test'].map((part) => sandbox.addRatings(rowsOf(part)));
    return async (model, given) =>
      (await sandbox.run(train, model, { ...given, testDataset: test.id })).result.ndcg;
  }

  it('reach EASE’s on ml-latest-small', async () => {
    const ndcg = scorer((part) => readNumberedRows(`ratings/ml-latest-small/split/${part}.tsv`));
    expect(await ndcg('ease')).toBeCloseTo(0.3722, 3);
  });

  it('reach those of the trend and of repeats on Online Retail', async () => {
    const ndcg = scorer(readOnlineRetail);
    expect(await ndcg('ease', { lambda: 300 })).toBeCloseTo(0.1006, 3);
    expect(await ndcg('ease', { lambda: 300, trendHalfLife: 14 })).toBeCloseTo(0.1537, 3);
    expect(await ndcg('repeat', { halfLife: 180, trendHalfLife: 14 })).toBeCloseTo(0.3694, 3);
  });

  it('reach those of trending and of item neighbours on MovieTweetings', async () => {
    const lines = readFileSync(dataFile('ratings/movietweetings-100k/ratings.dat'), 'utf8')
      .trim()
      .split('\n');
    const rows = lines.map((line) => line.split('::'));
    const ndcg = scorer((part) => rows.filter((row) => Number(row[3]) > 1376776212 === (part === 'test')));
    expect(await ndcg('trending', { halfLife: 3 })).toBeCloseTo(0.1434, 3);
    expect(await ndcg('trending')).toBeGreaterThan(0.143);
    expect(await ndcg('item-neighbours')).toBeCloseTo(0.054, 2);
  });
});

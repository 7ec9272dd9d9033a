import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';
import { expectNoStall } from './support/gauges.ts';

const RUNS = 500;

test(
  'the window stays live through 500 runs, and they are all there once reopened',
  { tag: '@soak' },
  async ({ app, folder }) => {
    const { page } = app;
    await app.request('dataset.addSamples');
    await app.row('Sample paper citations').click();
    await app.openTab('Runs');
    const datasetId = await app.idOf('Sample paper citations');

    const request = { datasetId, analysis: 'cliques', parameters: { maxSize: 3 }, choice: {} };
    await expectNoStall(app, folder, async () => {
      expect((await app.request('runs.start', Array(RUNS).fill(request))).value).toHaveLength(RUNS);
      // By a plain selector: looking for roles is long work on the very thread that is measured.
      const newest = page.locator(`[role=treeitem]:has([title="Cliques ${RUNS}"])`);
      await newest.locator('[aria-label=Done]').waitFor({ timeout: 90_000 });
    });
    expect(await page.getByRole('treeitem').count()).toBeLessThan(50);

    const file = path.join(folder, 'many.weft');
    await app.saveAs(file);
    await app.menu('new');
    await expect(page.getByRole('treeitem')).toHaveCount(0);
    await app.answer('open', file);
    await app.menu('open');
    await expect(app.row(`Cliques ${RUNS}`).getByLabel('Done')).toBeVisible();
    const { runs } = await weftResult('show', file);
    expect(runs.map(({ name, result }) => [name, result])).toEqual(
      Array.from({ length: RUNS }, (_, at) => [`Cliques ${at + 1}`, { counts: { 3: expect.any(String) } }]),
    );

    const heading = page.getByRole('heading', { level: 1 });
    await page.getByRole('tree').press('End');
    await expect(heading).toHaveText('Cliques 1');
    await expect(app.row('Cliques 1')).toBeInViewport();
    await page.keyboard.press('ArrowUp');
    await expect(heading).toHaveText('Cliques 2');
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('ArrowLeft');
    await expect(page.getByRole('treeitem')).toHaveCount(2);
  },
);

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/app.ts';
import { expectNoStall } from './support/gauges.ts';
import { importFile } from './support/import-file.ts';
import { failOnceBegun } from './support/late-fault.ts';

/** Each rating is the user's level plus the item's, so a model with biases can learn them all. */
function ratingsCsv(isWanted) {
  const lines = ['user,item,rating'];
  for (let user = 0; user < 200; user++) {
    for (let item = 0; item < 60; item++) {
      if (isWanted((user * 7 + item * 3) % 10))
        lines.push(`u${user},i${item},${1 + (user % 3) + (item % 5) / 2}`);
    }
  }
  return lines.join('\n');
}

/** Every pair of vertices that `isJoined`. */
function edgeList(vertices, isJoined) {
  const lines = ['# An edge list'];
  for (let a = 0; a < vertices; a++) for (let b = 0; b < a; b++) if (isJoined(a, b)) lines.push(`${a}\t${b}`);
  return lines.join('\n');
}

async function startRun(app, dataset, fields = {}) {
  await app.row(dataset).click();
  await app.button('New run').click();
  if (dataset.endsWith('ratings')) await app.openTab('ALS');
  for (const [name, value] of Object.entries(fields))
    await app.page.getByRole('textbox', { name }).fill(value);
  await app.button('Start').click();
}

const chart = (app, name) => app.page.getByRole('figure', { name }).locator('x-vue-echarts svg');
/** The lines of a chart's series, told from its axes by their width. */
const curves = (app) =>
  chart(app, 'Error by iteration')
    .locator('g[clip-path] > path[stroke-width="2"]')
    .evaluateAll((lines) => lines.map((line) => line.getAttribute('d')));
const pointsOn = async (app) => (await curves(app)).map((line) => line.split('L').length);

test('open files, train, count, save, quit, and find it all again', async ({ launch, write, folder }) => {
  let app = await launch();
  await expect(app.page.getByLabel('Status')).toContainText(/CUDA: |CPU: .*CUDA is not used: \w+/);

  await importFile(
    app,
    write(
      'held-out.csv',
      ratingsCsv((part) => part === 0),
    ),
  );
  await importFile(
    app,
    write(
      'ratings.csv',
      ratingsCsv((part) => part > 0),
    ),
  );
  await expect(app.page.getByText('10,800 ratings · 200 users · 60 items').first()).toBeVisible();
  await app.button('New run').click();
  await app.openTab('ALS');
  await app.page.getByRole('group', { name: 'Test dataset' }).locator('.n-select').click();
  await app.page.locator('.n-base-select-option', { hasText: 'held-out' }).click();
  await expect(app.page.getByRole('textbox', { name: 'Test share' })).toBeHidden();
  await app.button('Start').click();
  await expect(app.status()).toHaveText('Done');
  await expect(app.page.getByText(/% of 1,200$/)).toBeVisible();
  const testRmse = await app.tile('Test RMSE').innerText();
  expect(Number(testRmse)).toBeLessThan(0.2);
  await expect.poll(() => pointsOn(app)).toEqual([15, 15]);

  await app.answer('save', path.join(folder, 'chart.svg'));
  await app.page.getByRole('figure', { name: 'Error by iteration' }).getByLabel('Save chart').click();
  await app.page.getByText('Save as SVG').click();
  await expect(app.page.getByText(/Saved .*chart\.svg/)).toBeVisible();
  expect(readFileSync(path.join(folder, 'chart.svg'), 'utf8')).toContain('>Error by iteration<');

  // The complete graph on 70 vertices has "70 choose k" cliques of size k.
  await app.drop(
    write(
      'complete.txt',
      edgeList(70, () => true),
    ),
  );
  await app.button('Import').click();
  await startRun(app, 'complete', { 'Largest size': '35' });
  async function expectCounts() {
    await expect(app.page.getByRole('row', { name: '3 54,740' })).toBeVisible();
    await expect(chart(app, 'Cliques by size')).toContainText('Cliques (log scale)');
    await app.page.getByLabel('Page number').fill('3');
    await app.page.keyboard.press('Enter');
    await expect(app.page.getByRole('row', { name: '35 112,186,277,816,662,845,432' })).toBeVisible();
  }
  await expectCounts();

  const file = path.join(folder, 'study.weft');
  await app.saveAs(file);
  await app.quit();

  app = await launch(file);
  await app.row('ALS 1').click();
  await expect(app.page.getByRole('treeitem')).toHaveCount(5);
  await expect(app.tile('Test RMSE')).toHaveText(testRmse);
  await expect.poll(() => pointsOn(app)).toEqual([15, 15]);
  await app.row('Cliques 1').click();
  await expectCounts();
});

test('a run draws as it goes, cancels promptly, and leaves the window live', async ({
  app,
  folder,
  write,
}) => {
  // A GPU could finish the training below before it is cancelled.
  await app.page.getByTitle('Backend for new runs').click();
  await app.page.getByRole('menuitem', { name: 'CPU: ' }).click();
  await expect(app.page.getByTitle('Backend for new runs: CPU')).toBeVisible();

  let state = 1;
  const coin = () => (state = (state * 48271) % 2147483647) % 10 > 0;
  await importFile(app, write('dense.txt', edgeList(300, coin)));
  await importFile(
    app,
    write(
      'ratings.csv',
      ratingsCsv(() => true),
    ),
  );
  await startRun(app, 'ratings', { Factors: '256', Iterations: '10000' });
  await expect.poll(async () => (await curves(app)).length).toBe(2);
  async function watchAndCancel() {
    const drawn = await curves(app);
    await expect.poll(() => curves(app)).not.toEqual(drawn);
    await expect(app.page.getByText(/about .* left/)).toBeVisible();
    await app.cancelPromptly();

    // Counting every clique of so dense a graph would take years.
    await startRun(app, 'dense');
    await expect(app.page.getByText(/s so far/)).toBeVisible();
    await app.openTab('Details');
    await expect(app.page.getByText('Backend used')).toBeVisible();
    await app.cancelPromptly();
    await startRun(app, 'dense', { 'Largest size': '3' });
    await expect(app.status()).toHaveText('Done');
  }
  // The test's own searches by role run on the page's thread too.
  await expectNoStall(app, folder, watchAndCancel, 1000);

  await app.row('ALS 1').click();
  await app.button('Resume').click();
  await expect(app.status()).toHaveText('Running');
  // The fixture now quits in the middle of this run.
});

test('bad files and parameters are named, and the project is unharmed', async ({ launch, write, folder }) => {
  const app = await launch('--sample');
  const { page } = app;
  await expect(app.row('Cliques 1').getByLabel('Done')).toBeVisible();
  await expect.poll(() => pointsOn(app)).toEqual([15, 15]);
  const before = await page.getByRole('treeitem').allInnerTexts();

  for (const [command, file, cause] of [
    ['open-data', path.join(folder, 'missing.csv'), /missing\.csv does not exist/],
    ['open-data', write('blank.csv', ''), /blank\.csv is empty/],
    ['open-data', folder, /is a folder/],
    ['open', write('text.weft', 'not an archive'), /text\.weft.* not a Weft project/],
  ]) {
    await app.answer('open', file);
    await app.menu(command);
    await expect(page.getByText(cause)).toBeVisible();
  }

  await app.row('ALS 1').click();
  await app.button('Run with changes').click();
  const factors = page.getByRole('textbox', { name: 'Factors', exact: true });
  for (const [typed, cause] of [
    ['0', 'at least 1'],
    ['513', 'at most 512'],
    ['2.5', 'a whole number'],
    ['many', 'a number'],
  ]) {
    await factors.fill(typed);
    await expect(page.getByText(`Factors must be ${cause}.`)).toBeVisible();
    await expect(app.button('Start')).toBeDisabled();
    await factors.press('Enter');
  }
  expect(await page.getByRole('treeitem').allInnerTexts()).toEqual(before);

  await factors.fill('8');
  await page.getByRole('group', { name: 'Split' }).getByText('At random').click();
  await page.getByText('The latest, by time').click();
  await expect(page.getByText('This split needs a time column')).toBeVisible();
  await expect(app.button('Start')).toBeDisabled();

  await failOnceBegun(page);
  await app.button('Start').click();
  await expect(app.status()).toHaveText('Failed');
  await expect(page.getByRole('alert').filter({ hasText: 'cannot be done' })).toContainText(
    'no validation ratings',
  );
  await startRun(app, 'Sample film ratings');
  await expect(app.status()).toHaveText('Done');
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { excuses } from '../../resources/scripts/excuses.ts';
import { dataFile, hasRealData } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { importFile } from './support/import-file.ts';

test('a shop’s log goes to the best model, through a stop, and out as lists', async ({ app, folder }) => {
  test.skip(!hasRealData, excuses.noData);
  test.slow();
  const { page } = app;
  const board = app.tableRows('Leaderboard');
  await importFile(app, dataFile('ratings/online-retail/train.csv.gz'), {
    sideTable: dataFile('ratings/online-retail/items.csv'),
  });

  await app.button('New run').click();
  await expect(page.getByRole('radio', { name: /Make lists\s*Suggested/ })).toBeChecked();
  await expect(page.getByRole('checkbox', { name: /already has/ })).toBeChecked();
  await page.getByRole('button', { name: /^Advanced/ }).click();
  for (const name of ['Implicit ALS', 'Repeat', 'Trending', 'Most popular'])
    await page.getByRole('checkbox', { name, exact: true }).click();
  await app.button('Start').click();

  await expect(board.filter({ hasText: 'Clearly worse' }).first()).toBeVisible();
  await app.button('Stop, and keep the best so far').click();
  await expect(page.getByText('The search was stopped, and this is its best so far.')).toBeVisible();
  await app.button('Go on searching').click();

  const winner = page.getByRole('region', { name: 'Winner' });
  await expect(page.getByRole('heading', { name: 'Find the best 2' })).toBeVisible();
  await expect(winner).toContainText('Repeat', { timeout: 150_000 });
  await expect(board.first()).toContainText('Leader');
  await expect(board.last()).toHaveText(/Most popular.*0\.\d{4} to 0\.\d{4}.*Clearly worse/);
  await expect(page.getByText(/compared on the latest of the training rows/)).toBeVisible();
  expect(Number(await app.tile('NDCG@10').innerText())).toBeGreaterThan(0.25);
  await expect(app.tableRows('Other runs')).toHaveText([/Find the best 2.*This run/, /Find the best 1/]);
  const searches = page.getByRole('treeitem', { name: /Find the best/ });
  await expect(searches).toHaveText([/Find the best 2/]);
  await searches.locator('.fold').click();
  await expect(searches).toHaveText([/Find the best 2/, /Find the best 1.*Before it went on/]);

  const file = path.join(folder, 'lists.csv');
  await winner.getByRole('button', { name: 'Export every user’s list' }).click();
  await app.answer('save', file);
  await app.button('Export lists…').click();
  await expect(page.getByText(/Exported [\d,]+ rows/)).toBeVisible({ timeout: 60_000 });
  const [header, ...lines] = readFileSync(file, 'utf8').trim().split('\n');
  expect(header).toMatch(/user,item,rank,score,.*item_name/);
  expect(lines).toHaveLength(10 * new Set(lines.map((line) => line.split(',')[0])).size);
  expect(lines.length).toBeGreaterThan(40_000);
});

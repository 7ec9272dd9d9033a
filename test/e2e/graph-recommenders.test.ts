import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { writeFilmClub } from '../support/film-club.ts';
import { expect, test } from './support/app.ts';

test('trains both graph recommenders, questions them, and compares one with ALS', async ({
  launch,
  folder,
}) => {
  const project = path.join(folder, 'club.weft');
  await weftResult('als', ...writeFilmClub(folder), '--factors', 2, '--project', project);
  const app = await launch(project);
  const { page } = app;
  const field = (name) => page.getByRole('textbox', { name, exact: true });
  const choose = async (box, text) => {
    await page.getByRole('combobox', { name: box }).fill(text);
    await page.getByRole('option').first().click();
  };
  const newRun = async (model) => {
    await page.getByRole('treeitem').first().getByText('ratings', { exact: true }).click();
    await app.button('New run').click();
    await app.openTab(model);
    await field('Epochs').fill('8');
  };

  await newRun('STAR-GCN');
  await page.getByText('The full graph', { exact: true }).click();
  await page.getByText('Sampled mini-batches').click();
  await field('Fan-out').fill('many');
  await expect(app.button('Start')).toBeDisabled();
  await field('Fan-out').fill('2/4/8,3');
  await app.button('Start').click();
  await expect(app.tableRows('Beside the baselines').first()).toContainText('This model', {
    timeout: 60_000,
  });
  await expect(page.getByRole('figure', { name: 'Error by epoch' })).toContainText('Validation');

  await app.openTab('New user');
  await choose('Add an item', 'Cowboy 3');
  await expect(page.getByText('STAR-GCN gives no reasons')).toBeVisible();
  await expect(app.tableRows('Recommendations')).toHaveCount(10);

  await app.button('Compare').click();
  await expect(app.tableRows('Models')).toHaveCount(2);
  await expect(app.tableRows('Models').filter({ hasText: 'STAR-GCN' })).toContainText('Fan-out: 2/4/8,3');
  await expect(page.getByRole('figure', { name: 'Test RMSE by iteration or epoch' })).toBeVisible();

  await newRun('LightGCN');
  await app.button('Start').click();
  await expect(app.tableRows('Beside the baselines').last()).toContainText('Most popular', {
    timeout: 60_000,
  });
  await app.openTab('Recommendations');
  await choose('Find a user', 'Ann Lee');
  await expect(app.tableRows('Recommendations').first()).toContainText('Because of Space');
  await app.tableRows('Recommendations').first().click();
  await expect(page.getByRole('list', { name: 'Parts of the score' })).toContainText('own embedding');
});

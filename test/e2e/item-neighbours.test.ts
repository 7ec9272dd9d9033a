import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { writeFilmClub } from '../support/film-club.ts';
import { expect, test } from './support/app.ts';

test('a model without factors or a curve is trained, questioned, swept and compared', async ({
  launch,
  folder,
}) => {
  const project = path.join(folder, 'club.weft');
  await weftResult('als', ...writeFilmClub(folder), '--implicit', '--factors', 3, '--project', project);
  await weftResult('popular', project, '--project', project);
  const app = await launch(project);
  const { page } = app;
  const tab = (name) => page.getByRole('tab', { name, exact: true });
  const choose = async (box, text) => {
    await page.getByRole('combobox', { name: box }).fill(text);
    await page.getByRole('option').first().click();
  };

  await page.getByRole('treeitem').first().getByText('ratings', { exact: true }).click();
  await app.button('New run').click();
  await app.openTab('Item neighbours');
  await page.getByRole('textbox', { name: 'Neighbours', exact: true }).fill('20');
  await app.button('Start').click();
  await expect(app.tableRows('Beside the baselines').last()).toContainText('Most popular');
  await expect(tab('Diagnostics')).toBeVisible();
  await expect(tab('Factors')).toHaveCount(0);

  const list = app.tableRows('Recommendations');
  await app.openTab('Recommendations');
  await choose('Find a user', 'Ann Lee');
  await expect(list.first()).toContainText('Because of Space');
  await list.first().click();
  await expect(page.getByRole('list', { name: 'Parts of the score' })).not.toContainText('Rounding');

  await app.openTab('New user');
  await choose('Add an item', 'Cowboy 3');
  await expect(list.first()).toHaveText(/^Cowboy \d+, The\s*Because of Cowboy 3, The/);
  await expect(page.getByRole('region', { name: 'Your ratings' }).getByRole('textbox')).toHaveCount(0);

  const number = app.row('Item neighbours 1').getByText('1', { exact: true });
  await expect(number).toBeInViewport({ ratio: 0.99 });

  await app.openTab('Items');
  await choose('Find an item', 'Cowboy 3');
  await expect(app.tableRows('Similar items').first()).toContainText('Western');
  await expect(page.getByRole('figure', { name: 'Item map' })).toHaveCount(0);

  await app.openTab('Batch');
  await app.answer('save', path.join(folder, 'lists.csv'));
  await app.button('Export lists…').click();
  await expect(page.getByText(/Exported 900 rows/)).toBeVisible();

  await app.button('Compare').click();
  await expect(app.tableRows('Models')).toHaveCount(3);
  await expect(page.getByRole('figure', { name: 'Test NDCG by iteration' })).toBeVisible();

  await app.row('Most popular 1').click();
  await expect(app.tableRows('Beside the baselines')).toHaveText([/This model/, /95% interval/]);
  await expect(tab('Items')).toHaveCount(0);

  await app.row('Item neighbours 1').click({ button: 'right' });
  await page.locator('.n-dropdown-option', { hasText: /^Sweep/ }).click();
  await page.getByRole('button', { name: /^Start/ }).click();
  await expect(page.getByText('Trained again with the validation rows')).toBeVisible();
  await expect(app.tableRows('Compared runs')).toHaveCount(3);
});

import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { writeFilmClub } from '../support/film-club.ts';
import { expect, test } from './support/app.ts';

test('draws Bayesian factors with the side table’s attributes, and explains a list', async ({
  launch,
  folder,
}) => {
  const project = path.join(folder, 'club.weft');
  await weftResult('inspect', ...writeFilmClub(folder), '--project', project);
  const app = await launch(project);
  const { page } = app;
  await app.button('New run').click();
  await app.openTab('Bayesian factors');
  await page.getByRole('textbox', { name: 'Iterations', exact: true }).fill('5');
  await app.button('Start').click();
  await expect(page.getByText('average 50 draws. It learnt from the items’ genres and year.')).toBeVisible({
    timeout: 60_000,
  });
  await expect(page.getByRole('figure', { name: 'Error by iteration' })).toBeVisible();

  await app.openTab('Recommendations');
  await page.getByRole('combobox', { name: 'Find a user' }).fill('Ann Lee');
  await page.getByRole('option').first().click();
  await app.tableRows('Recommendations').first().click();
  await expect(page.getByRole('list', { name: 'Parts of the score' })).toContainText('Averaging');
});

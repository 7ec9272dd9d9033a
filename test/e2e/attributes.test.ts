import { DuckDBInstance } from '@duckdb/node-api';
import path from 'node:path';
import { expect, test } from './support/app.ts';
import { importFile } from './support/import-file.ts';

test('a table added after a run gives it names, can be undone, and is saved', async ({
  app,
  write,
  folder,
  launch,
}) => {
  const { page } = app;
  await importFile(app, write('routes.txt', 'LHR JFK\nJFK SFO\nSFO LHR\nJFK NRT\n'));
  const datasetId = await app.idOf('routes');
  await app.request('runs.start', [
    { datasetId, analysis: 'pagerank', parameters: {}, choice: { backend: 'cpu' } },
  ]);
  const showRun = async () => {
    await page.getByRole('treeitem', { name: /PageRank/ }).click();
    return page.getByRole('main');
  };
  await expect(await showRun()).toContainText('JFK');

  await app.row('routes').click();
  await app.openTab('Attributes');
  await expect(page.getByText('No names or attributes yet')).toBeVisible();
  const airports =
    'tooltip,code,zone,passengers\nHeathrow,LHR,10,79.2\nKennedy,JFK,20,62.5\nSan Francisco,SFO,20,50.2\nOrly,ORY,10,32.3\n';
  await app.answer('open', write('airports.csv', airports));
  await app.button('Add a table…').click();
  await app.button('Add').click();
  await expect(page.getByText('Which column has them?')).toBeVisible();
  await app.button('code').click();
  await expect(page.getByText('it describes 3 of 4 ids')).toBeVisible();

  const attribute = (name) => app.tableRows('Attributes').filter({ hasText: name });
  await attribute('tooltip').getByRole('button', { name: 'Use as names' }).click();
  await expect(attribute('tooltip')).toContainText('Gives the names');
  await page.getByLabel('What zone holds').selectOption({ label: 'Categories' });
  await expect(await showRun()).toContainText('Kennedy');
  await expect(page.getByText('top: Kennedy')).toBeVisible();

  for (let step = 0; step < 3; step++) await app.menu('undo');
  await expect(page.getByRole('main')).not.toContainText('Kennedy');
  await expect(page.getByText('top: JFK')).toBeVisible();
  for (let step = 0; step < 3; step++) await app.menu('redo');
  await expect(page.getByRole('main')).toContainText('Kennedy');

  const file = path.join(folder, 'routes.weft');
  await app.saveAs(file);
  await app.quit();
  const again = await launch(file);
  await again.row('routes').click();
  await again.openTab('Attributes');
  await expect(again.page.getByLabel('What zone holds').locator('option:checked')).toHaveText('Categories');
  await expect(again.button('Gives the names')).toBeVisible();
});

test('a dropped folder of Parquet parts is one table', async ({ app, folder }) => {
  const parts = path.join(folder, 'ratings');
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  await connection.run(
    `COPY (SELECT 'u' || n % 5 AS user, 'i' || n AS item, 1 + n % 3 AS rating FROM range(12) t(n)) TO '${parts}' (FORMAT parquet, PARTITION_BY rating)`,
  );
  connection.closeSync();
  instance.closeSync();
  await app.drop(parts);
  await app.button('Import').click();
  await expect(app.tile('Ratings')).toHaveText('12');
});

test('a table of names that is dropped by itself is offered to the dataset that has its ids', async ({
  app,
  write,
}) => {
  const { page } = app;
  await importFile(app, write('routes.txt', 'LHR JFK\nJFK SFO\nSFO LHR\nJFK NRT\n'));
  await importFile(app, write('friends.txt', 'ann bob\nbob cy\ncy ann\nann di\n'));
  await app.drop(write('airports.csv', 'id,name\nLHR,Heathrow\nJFK,Kennedy\nORY,Orly\n'));
  await expect(page.getByText('looks like names and attributes for routes')).toBeVisible();
  await app.button('Add it to that dataset').click();
  await app.button('Add').click();
  await expect(page.getByText('it describes 2 of 4 ids')).toBeVisible();

  await app.openTab('Overview');
  await page.getByRole('button', { name: 'Count a pattern…' }).click();
  await app.button('Start').click();
  await expect(page.getByRole('main')).toContainText('Heathrow');
  await app.row('routes').click();
  await expect(app.tile('Vertices')).toHaveText('4');
  await expect(page.getByRole('navigation', { name: 'First steps' })).toHaveCount(0);
});

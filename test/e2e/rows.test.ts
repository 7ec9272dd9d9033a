import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';
import { addCondition } from './support/conditions.ts';

test('the Rows tab searches, sorts, filters and exports what it shows', async ({ launch, folder, write }) => {
  const project = path.join(folder, 'films.weft');
  const rows = Array.from(
    { length: 30 },
    (_, at) =>
      `u${at},${['007', '7', 'x'][at % 3]},${1 + (at % 5)},2024-01-${String(at + 1).padStart(2, '0')} 18:00`,
  );
  const ratings = write('ratings.csv', ['user,item,rating,time', ...rows].join('\n'));
  const films = write(
    'films.csv',
    'item,title,genres,year\n007,Bond,Action|Crime,1962\n7,Seven,Crime,1995\nx,Ex,,2014\n',
  );
  await weftResult('inspect', ratings, '--item-table', films, '--project', project);
  const app = await launch(project);
  const { page } = app;
  const column = (table, place) => app.tableRows(table).locator(`td:nth-child(${place})`);
  const filter = async (...condition) => {
    await app.button('Add filter').click();
    await addCondition(app, ...condition);
  };

  await app.row('ratings').click();
  await app.openTab('Rows');
  await expect(app.status()).toHaveText('30 ratings');
  await filter('item.genres', '=', 'Crime');
  await expect(app.status()).toHaveText('20 ratings');
  await filter('Time', '≤', '2024-01-10');
  await page.getByLabel('Search ratings').fill('bond');
  await app.button('Rating').click();
  await expect(column('Ratings', 1)).toHaveText(['u9', 'u3', 'u6', 'u0']);

  await app.answer('save', path.join(folder, 'found.csv'));
  await app.button('Export table…').click();
  await page.getByText('Saved 4 ratings').waitFor();
  expect(readFileSync(path.join(folder, 'found.csv'), 'utf8')).toMatch(
    /^User,Item name,Item,Rating,Time\nu9,Bond,007,5,.*\nu3,.*\nu6,.*\nu0,.*\n$/,
  );

  await page.getByLabel('Search ratings').fill('nobody');
  await page.getByText('No rating passes').waitFor();
  await filter('item.genres', '≠', 'Crim');
  await page.getByText('No item has "Crim"').waitFor();
  await app.button('Show all ratings').click();
  await expect(app.status()).toHaveText('30 ratings');

  await page.getByLabel('Table', { exact: true }).getByText('Items').click();
  await app.button('year').click();
  await filter('genres', 'is present');
  await expect(column('Items', 1)).toHaveText(['7', '007']);
});

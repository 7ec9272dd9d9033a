import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { excuses } from '../../resources/scripts/excuses.ts';
import { expect, test } from './support/app.ts';
import { addCondition } from './support/conditions.ts';
import { importFile } from './support/import-file.ts';
import { dataFile, hasRealData } from '../support/real-data.ts';

const linesOf = (bytes) =>
  String(bytes)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));

test('goes from amlsim’s files to an exported ring with its payments', async ({ app, folder }) => {
  test.skip(!hasRealData, excuses.noData);
  const { page } = app;
  const transactions = dataFile('graphs/amlsim/transactions.csv.gz');
  await importFile(app, transactions, {
    name: 'payments',
    sideTable: dataFile('graphs/amlsim/nodes.csv.gz'),
  });

  await app.button('New run').click();
  await app.openTab('Pattern count');
  await page.getByLabel('Pattern as text').fill('a->b->c->a, a->d');
  await addCondition(app, 'e.value', '≥', '100');
  await page.getByRole('checkbox', { name: 'In order of time' }).click();
  await page.getByLabel('Within').fill('30d');
  await expect(page.getByRole('main')).toContainText('give the window as a number too');
  await page.getByLabel('Within').fill('30');

  const reading = page.getByRole('region', { name: 'What is counted' });
  await page.locator('.number', { hasText: 'e4' }).click();
  await addCondition(app, 'e4.value', '≥', '0.9 * e1.value');
  await expect(reading).toContainText('The value of e4 (a→d) is at least 0.9 times the value of e1 (a→b).');
  await page.getByRole('button', { name: 'Vertex d', exact: true }).click();
  await app.button('Delete the selection').click();
  await expect(reading).not.toContainText('0.9');
  await app.button('Undo').click();
  await expect(reading).toContainText('0.9');
  await app.button('Redo').click();
  await expect(reading).toContainText('Each edge is later than the one before: e1, then e2, then e3.');
  await expect(page.getByText('give the window as a number too')).toHaveCount(0);
  await app.button('Start').click();
  await expect(page.getByRole('group', { name: 'Subgraphs' })).toContainText('37');
  await expect(app.tableRows('Rows')).toHaveCount(3);
  await expect(page.getByRole('img', { name: /^Timeline from/ })).toBeVisible();

  await app.row('payments').click();
  await app.button('New run').click();
  await app.openTab('Flows');
  await addCondition(app, 'e.value', '≥', '100');
  await app.button('Start').click();
  await app.tableRows('Groups').nth(1).click();
  const evidence = page.getByRole('region', { name: 'Evidence' });
  await expect(evidence).toContainText('Ring 2');
  await expect(evidence).toHaveAttribute('aria-busy', 'false');
  const ring = (await app.tableRows('Groups').nth(1).getByRole('cell').nth(1).innerText()).split(' → ');

  const file = path.join(folder, 'ring.csv');
  await app.answer('save', file);
  await app.button('Export rows').click();
  await expect(page.getByText(/^Exported \d+ rows/)).toBeVisible();
  const [, ...payments] = linesOf(readFileSync(file));
  const given = linesOf(gunzipSync(readFileSync(transactions)));
  for (const [row, ...cells] of payments) expect(cells.map(Number)).toEqual(given[row].map(Number));
  expect(new Set(payments.map(([, from, to]) => `${from} ${to}`))).toEqual(
    new Set(ring.map((from, at) => `${from} ${ring[(at + 1) % ring.length]}`)),
  );

  await evidence.getByRole('button', { name: 'Explore', exact: true }).click();
  await expect(page.getByRole('main')).toContainText(`${ring.length} vertices`);
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { excuses } from '../../resources/scripts/excuses.ts';
import { weftResult } from '../support/cli.ts';
import { dataFile, hasRealData } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { addCondition } from './support/conditions.ts';
import { importFile } from './support/import-file.ts';

const direction = ({ page }) => page.getByRole('region', { name: 'Direction' });
const cells = (app, row) => app.page.getByRole('table').locator('tbody tr').nth(row).getByRole('cell');

async function openForm(app, dataset, analysis) {
  await app.row(dataset).click();
  await app.button('New run').click();
  await app.openTab(analysis);
}

test('shows a graph’s direction, follows it, lets it be corrected, and says why a run cannot start', async ({
  app,
  write,
}) => {
  const { page } = app;
  await importFile(app, write('talk.txt', 'a b\nb a\nb c\nc d\n'));
  await expect(direction(app)).toContainText('Directed, since some pairs appear both ways');
  await expect(app.tile('Arcs')).toHaveText('4');
  await expect(app.tile('Reciprocity')).toHaveText('50%');
  await expect(page.getByRole('main')).not.toContainText('merged with');

  await app.button('Read as undirected').click();
  await expect(direction(app)).toContainText('Undirected, as was chosen');
  await app.button('Read as directed').click();
  await expect(direction(app)).toContainText('Directed, as was chosen');
  await expect(page.getByRole('treeitem')).toHaveCount(1);

  await openForm(app, 'talk', 'Frequent patterns');
  await expect(page.getByRole('alert')).toContainText('needs vertex labels');
  await expect(app.button('Start')).toBeDisabled();
  await app.openTab('PageRank');
  await page.getByRole('switch', { name: 'Use weights' }).click();
  await expect(page.getByRole('alert')).toContainText('weights would change nothing');
  await expect(app.button('Start')).toBeDisabled();
  await page.getByRole('switch', { name: 'Use weights' }).click();
  await app.button('Start').click();
  await expect(app.status()).toHaveText('Done');
  await expect(page.getByRole('main')).toContainText('following direction');

  await app.row('talk').click();
  await app.button('Read as undirected').click();
  await expect(app.row('talk (undirected)')).toBeVisible();
  await expect(app.row('PageRank 1')).toBeVisible();
});

test('keeps amounts, the last day of a range and awkward ids, from the file to the export', async ({
  app,
  write,
  folder,
}) => {
  const { page } = app;
  const rows = [
    '@ann,b,250000.01,2013-03-01',
    'b,c,20000001,2013-03-31 18:00',
    'c,@ann,999999.97,2013-04-01',
  ];
  await importFile(app, write('pay.csv', `from,to,weight,time\n${rows.join('\n')}`));
  await app.openTab('Filter');
  await addCondition(app, 'Time', '≥', '2013-03-01');
  await addCondition(app, 'Time', '≤', '2013-03-31');
  await app.button('Make dataset').click();
  await expect(app.tile('Arcs')).toHaveText('2');
  await app.openTab('Rows');
  await expect(cells(app, 0)).toContainText(['@ann', '250000.01']);

  await app.button('Export…').click();
  await expect(page.getByRole('button', { name: /^Edges as/ }).first()).toHaveText('Excel');
  await app.answer('save', path.join(folder, 'out.csv'));
  await app.button('Edges as CSV').click();
  await expect(page.getByText(/^1 cell .* apostrophe/)).toBeVisible();
  expect(readFileSync(path.join(folder, 'out.csv'), 'utf8')).toMatch(/'@ann,b,250000.01,.*\nb,c,20000001,/);
  await app.button('Export…').click();
  await app.answer('save', path.join(folder, 'out.xlsx'));
  await app.button('Edges as Excel').click();
  await expect(page.getByText(/^Exported .*out.xlsx/)).toBeVisible();
  expect(await weftResult('inspect', path.join(folder, 'out.xlsx'))).toMatchObject({ edges: 2 });
});

test.describe('on real graphs', () => {
  test.skip(!hasRealData, excuses.noData);

  test('shows and filters amlsim’s steps as plain numbers', async ({ app }) => {
    const { page } = app;
    await importFile(app, dataFile('graphs/amlsim/transactions.csv.gz'));
    await expect(page.getByRole('region', { name: 'About this dataset' })).toContainText(/Times\s*1 to 149/);
    await app.openTab('Filter');
    await addCondition(app, 'Time', '=', '30');
    await app.button('Make dataset').click();
    await expect(page.getByRole('region', { name: 'About this dataset' })).toContainText('Time = 30');
    await app.openTab('Rows');
    await expect(cells(app, 0).last()).toHaveText('30');
  });

  test('compares graphs by the label that the pattern form reads', async ({ launch, write, folder }) => {
    const project = path.join(folder, 'p.weft');
    await weftResult('inspect', dataFile('graphs/polblogs/polblogs.gml'), '--project', project);
    await weftResult('match', write('pair.txt', 'a b\nb c\n'), '--pattern', 'a:0-b:1', '--project', project);
    const app = await launch(project);
    await app.row('Pattern count 1').click({ button: 'right' });
    await app.page.getByText('Compare across graphs').last().click();
    await app.page.getByRole('button', { name: /^Count/ }).click();
    await expect(app.page.getByRole('main')).toContainText('1,575');
  });
});

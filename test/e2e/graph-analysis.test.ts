import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

const HUB = '<img src=x> & hub';
const range = (length) => Array.from({ length }, (_, at) => at);

/** Two wheels of 15 spokes, whose hubs alone are labelled, joined by one edge; and a pair apart from both. */
function wheels() {
  const hubs = { a: HUB.replace('&', '&amp;').replace('<', '&lt;'), b: 'other hub' };
  const edge = (from, to) => `<edge source="${from}" target="${to}"/>`;
  const parts = Object.entries(hubs).flatMap(([side, hub]) => [
    `<node id="${hub}"><data key="club">${side}</data></node>`,
    ...range(15).map((at) => `<node id="${side}${at}"/>`),
    ...range(15).map((at) => edge(hub, side + at) + edge(side + at, side + ((at + 1) % 15))),
  ]);
  return `<graphml><key id="club" for="node" attr.name="club" attr.type="string"/><graph edgedefault="undirected">
    ${parts.join('')}<node id="x"/><node id="y"/>${edge(hubs.a, 'b0')}${edge('x', 'y')}</graph></graphml>`;
}

const chart = ({ page }, name) => page.getByRole('figure', { name });
const firstRow = ({ page }) =>
  page.getByRole('table', { name: 'Vertices' }).locator('tbody tr').first().getByRole('cell');
const option = ({ page }, text) => page.locator('.n-base-select-option', { hasText: text }).first();

async function openForm(app, analysis) {
  await app.row('wheels').click();
  await app.button('New run').click();
  await app.openTab(analysis);
}

test('ranks, labels and measures a graph, and works on the results in one table', async ({
  launch,
  write,
  folder,
}) => {
  const project = path.join(folder, 'p.weft');
  const ratings = range(60).map((at) => `u${at % 10},i${at % 7},${1 + ((at * at) % 5)}`);
  await weftResult(
    'als',
    write('stars.csv', `user,item,rating\n${ratings.join('\n')}`),
    '--factors',
    3,
    '--project',
    project,
  );
  await weftResult('measures', write('wheels.graphml', wheels()), '--project', project);
  const app = await launch(project);
  const { page } = app;

  await openForm(app, 'PageRank');
  await page.getByRole('combobox', { name: 'Personalise from' }).fill('img');
  await page.getByRole('option', { name: HUB }).click();
  await app.button('Start').click();
  await expect(firstRow(app)).toHaveText(['1', HUB, /^0\.3\d{3}$/, '16']);
  await expect(chart(app, 'Convergence')).toContainText('Tolerance');

  await openForm(app, 'Label propagation');
  await app.button('Start').click();
  await expect(app.tile('Predicted')).toHaveText('30');
  await expect(app.tile('Unreached')).toHaveText('2');

  await app.row('wheels').click();
  await app.openTab('Vertices');
  await expect(firstRow(app)).toHaveText(['1', HUB, '16', '1', '3', '0.1250', /^0\.3/, 'a', '1.000', 'a']);
  await app.button('Add filter').click();
  await page.getByLabel('Column', { exact: true }).pressSequentially('Propagated');
  await option(app, 'Propagated label').click();
  await page.getByLabel('Value').fill('b');
  await app.button('Apply').click();
  await expect(page.getByRole('main').getByRole('status')).toHaveText('16 vertices');
  await app.button('Confidence').click();
  await app.button('Confidence').click();
  await expect(firstRow(app).nth(1)).toHaveText('b0');
  await app.answer('save', path.join(folder, 'b.csv'));
  await app.button('Export table…').click();
  await page.getByText('Saved 16 vertices').waitFor();
  expect(readFileSync(path.join(folder, 'b.csv'), 'utf8')).toMatch(/^id,Degree,Component,.*,club\nb0,4,1,3,/);
  await page.getByLabel('Search vertices').fill('nobody');
  await page.getByText('No vertex passes').waitFor();

  await app.openTab('Matrix');
  await expect(app.tile('Symmetric')).toHaveText('Yes');
  await expect(app.tile('Entries')).toHaveText('124');
  await expect(chart(app, 'Matrix heat map')).toContainText('in each cell');

  await app.row('ALS 1').click();
  await app.openTab('Factors');
  await expect(chart(app, 'Error left after each factor')).toContainText('Factors used');
  const { runs } = await weftResult('show', project);
  await expect(app.tile('With 3 factors')).toHaveText(runs[0].result.testRmse.toFixed(4));
});

import path from 'node:path';
import { labelColour } from '../../electron/common/charts/label-colours.ts';
import { weftResult } from '../support/cli.ts';
import { MARKUP, writeFilmClub } from '../support/film-club.ts';
import { expect, test } from './support/app.ts';
import { pixelsOf } from './support/pixels.ts';

function explorerOf({ page }) {
  const canvas = page.getByRole('application', { name: 'Neighbourhood' });
  return {
    canvas,
    status: page.getByRole('status', { name: 'Sample' }),
    legend: page.getByRole('group', { name: 'Legend' }),
    details: page.getByRole('region', { name: 'Vertex' }),
    settled: () => expect(canvas).toHaveAttribute('aria-busy', 'false', { timeout: 30_000 }),
    async find(text) {
      await page.getByRole('combobox', { name: 'Find a vertex' }).fill(text);
      await page.keyboard.press('Enter');
    },
    async choose(box, text) {
      await page
        .locator('.n-base-selection')
        .filter({ has: page.getByLabel(box, { exact: true }) })
        .click();
      await page.keyboard.type(text);
      await page.locator('.n-base-select-option').filter({ hasText: text, visible: true }).first().click();
    },
  };
}

test('opens ratings as a graph, explores it, saves the sample, and makes a graph of a model', async ({
  launch,
  folder,
}) => {
  const project = path.join(folder, 'club.weft');
  await weftResult(
    'als',
    ...writeFilmClub(folder),
    '--implicit',
    '--factors',
    3,
    '--lambda',
    1,
    '--project',
    project,
  );
  const app = await launch(project);
  const { page } = app;
  const { canvas, status, legend, details, settled, choose, find } = explorerOf(app);
  await app.button('Open as a graph').click();
  await expect(page.getByText('Choose a vertex to start from')).toBeVisible();

  await find('Ann Lee');
  await expect(status).toHaveText('9 vertices · 8 edges');
  await expect(legend).toContainText(/type\s*item\s*user\s*Edge rating/);
  await expect(details).toContainText('8 of 8 neighbours shown');

  // Ann is the only user in the picture, so her colour shows where she is.
  await settled();
  const middleOf = async (label) => pixelsOf(app, await canvas.screenshot(), labelColour(label));
  const ann = await middleOf('user');
  await canvas.click({ position: { x: 5, y: 200 } });
  await expect(details).toBeHidden();
  await canvas.click({ position: ann });
  await expect(details.getByRole('heading', { name: 'Ann Lee' })).toBeVisible();

  await page.getByLabel('Fan-out').fill('1');
  await page.keyboard.press('Enter');
  await expect(status).toContainText(/4 vertices · 3 edges\s*Sampled\s*1 expanded vertex has more/);
  await settled();
  await canvas.dblclick({ position: await middleOf('user') });
  await expect(status).not.toContainText('4 vertices');
  await app.button('Step back').click();
  await expect(status).toContainText('4 vertices');

  await choose('Types to follow', '5');
  await expect(status).toContainText('2 vertices · 1 edge');
  await settled();
  const [user, item] = [await middleOf('user'), await middleOf('item')];
  await canvas.click({ position: { x: (user.x + item.x) / 2, y: (user.y + item.y) / 2 } });
  await expect(page.getByRole('region', { name: 'Edge' })).toContainText(/1 row\s*Ann Lee – .*Weight\s*5/);
  await canvas.click({ position: user });
  await details.getByRole('list', { name: 'Neighbours' }).getByRole('button').first().click();
  await expect(details).toContainText('Sci-Fi|Action');
  await page.getByLabel('Hops').getByText('3').click();
  await choose('Colour', 'genres');
  await expect(legend).toContainText('Sci-Fi|Action');
  await find(MARKUP);
  await expect(details.getByRole('heading', { name: MARKUP })).toBeVisible();

  await expect(app.button('Save as a dataset')).toBeEnabled();
  const [size] = /\d+ vertices · \d+ edges/.exec(await status.innerText());
  await app.button('Save as a dataset').click();
  await expect(page.getByRole('heading', { name: 'ratings (graph) around Ann Lee' })).toBeVisible();
  await expect(page.getByText(size)).toBeVisible();
  await expect(page.getByText(/3 hops from Ann Lee, .*fan-out 1 for each rating; only 5/)).toBeVisible();

  await app.row('Implicit ALS 1').click();
  await app.button('More actions').click();
  await page.getByText('Make a graph of similar items…').click();
  await page.getByLabel('Least ratings of an item').fill('900');
  await app.button('Make graph').click();
  await expect(page.getByRole('alert')).toContainText('Fewer than two items');
  await page.getByLabel('Least ratings of an item').fill('5');
  await app.button('Make graph').click();
  await expect(page.getByText('Choose a vertex to start from')).toBeVisible();
  await find('Cowboy 3');
  await expect(status).toContainText('11 vertices');
  const neighbours = await details.getByRole('listitem').allInnerTexts();
  expect(neighbours.map((name) => name.split(' ')[0])).toEqual(Array(10).fill('Cowboy'));
});

test('draws thousands of vertices, and colours them by a run', async ({ launch, folder, write }) => {
  const edges = Array.from({ length: 8000 }, (_, at) => `v${Math.floor(at / 20)},v${at + 1}`);
  const project = path.join(folder, 'tree.weft');
  await weftResult(
    'match',
    write('tree.csv', `source,target\n${edges.join('\n')}`),
    '--pattern',
    'path-3',
    '--participation',
    '--project',
    project,
  );
  const app = await launch(project);
  const { page } = app;
  const { status, legend, choose } = explorerOf(app);
  await app.openTab('Explore');
  await page.getByRole('button', { name: /^v1 / }).click();
  await page.getByLabel('Fan-out').fill('30');
  await page.getByLabel('Hops').getByText('4').click();
  await expect(status).toContainText(/5,000 vertices.*stops at/);
  await choose('Colour', 'Matches of path-3');
  await expect(legend).toContainText('Matches of path-3');

  await page.getByLabel('Direction').getByText('In').click();
  await expect(status).toHaveText('2 vertices · 1 edge');
  await app.openTab('Overview');
  await app.openTab('Explore');
  await expect(status).toHaveText('2 vertices · 1 edge');
});

import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

const range = (length) => Array.from({ length }, (_, at) => at);

/** Clubs of 14, 12 and 10, in which all but the first two point to each other one way. A ring of arcs joins the clubs. */
function clubs() {
  const sizes = { '<b>chess': 14, go: 12, darts: 10 };
  const names = Object.keys(sizes);
  const id = (club, member) => `${names[club].replace('<b>', '')}${member}`;
  const parts = Object.values(sizes).flatMap((size, club) => [
    ...range(size).map(
      (at) => `<node id="${id(club, at)}"><data key="club">${names[club].replace('<', '&lt;')}</data></node>`,
    ),
    ...range(size).flatMap((b) =>
      range(b > 1 ? b : 0).map((a) => `<edge source="${id(club, a)}" target="${id(club, b)}"/>`),
    ),
    `<edge source="${id(club, 5)}" target="${id((club + 1) % 3, 6)}"/>`,
  ]);
  return `<graphml><key id="club" for="node" attr.name="club" attr.type="string"/><graph edgedefault="directed">${parts.join('')}</graph></graphml>`;
}

async function start(app, analysis) {
  await app.row('clubs').click();
  await app.button('New run').click();
  await app.openTab(analysis);
  await app.button('Start').click();
}

test('finds a graph’s communities, triads and likely links', async ({ launch, write, folder }) => {
  const project = path.join(folder, 'p.weft');
  const kept = await weftResult(
    'communities',
    write('clubs.graphml', clubs()),
    '--keep',
    3,
    '--project',
    project,
  );
  expect(kept).toMatchObject({ communities: 3, dataset: 'clubs, community 3' });
  const app = await launch(project);
  const { page } = app;

  await start(app, 'Communities');
  await expect(app.tableRows('Communities').first()).toContainText('club <b>chess');
  const card = page.getByRole('region', { name: 'Chosen community' });
  await expect(card).toContainText('club <b>chess: 100% (all: 39%)');
  await card.getByRole('button', { name: /^2 · go/ }).click();
  await expect(card).toContainText('12 vertices and 65 edges');
  await app.button('Save as dataset').click();
  await expect(page.getByRole('heading', { name: 'clubs, community 2' })).toBeVisible();
  await expect(app.tile('Vertices')).toHaveText('12');

  await start(app, 'Communities');
  await card.getByRole('button', { name: 'Explore' }).click();
  await expect(page.getByRole('main')).toContainText('14 vertices');

  await start(app, 'Motif census');
  await app.tableRows('Motif counts').first().waitFor();
  await app.button('Count triads').click();
  await expect(app.tableRows('Triad counts').filter({ hasText: '030T' })).toContainText('674');

  await start(app, 'Link prediction');
  await expect(app.tableRows('Methods')).toHaveCount(4);
  await page.getByRole('combobox', { name: 'Vertex', exact: true }).fill('darts0');
  await page.getByRole('option', { name: 'darts0' }).click();
  await expect(app.tableRows('Likely links').first().getByRole('cell')).toHaveText([
    'darts1',
    /^0\.8/,
    '8',
    /and 6 more$/,
  ]);
});

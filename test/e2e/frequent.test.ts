import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

const range = (length) => Array.from({ length }, (_, at) => at);

/** Each of 60 people pays each of 60 others, and the first ten are paid back. A search for an odd cycle never ends. */
function payments() {
  const node = (id) => `<node id="${id}"><data key="role">person</data></node>`;
  const edge = (from, to, kind) =>
    `<edge source="${from}" target="${to}"><data key="kind">${kind}</data></edge>`;
  const lines = [
    ...range(120).map(node),
    ...range(60).flatMap((from) => range(60).map((to) => edge(from, 60 + to, 'card payment'))),
    ...range(10).map((to) => edge(60 + to, to, 'refund')),
  ];
  return `<graphml><key id="role" for="node" attr.name="role" attr.type="string"/>
    <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
    <graph edgedefault="directed">${lines.join('\n')}</graph></graphml>`;
}

test('finds labelled arcs, opens one in the editor, and keeps what an endless search found', async ({
  launch,
  folder,
  write,
}) => {
  const project = path.join(folder, 'payments.weft');
  const file = write('payments.graphml', payments());
  await weftResult(
    'frequent',
    file,
    '--arcs',
    '--edge-label',
    'kind',
    '--max-edges',
    2,
    '--project',
    project,
  );
  const app = await launch(project);
  const { page } = app;
  const cards = page.getByRole('list', { name: 'Frequent patterns' }).getByRole('listitem');

  await app.row('Frequent patterns 1').click();
  await expect(page.getByText('· following direction · Most edges: 2 · Edge label: kind')).toHaveText(
    /kind$/,
  );
  await page.locator('.n-select', { has: page.getByLabel('With labels') }).click();
  await page.locator('.n-base-select-option', { hasText: 'refund' }).click();
  await page.keyboard.press('Escape');
  await expect(cards).toContainText(range(4).map(() => /refund.*Support\s*10/));
  await cards.first().getByRole('button', { name: 'Edit' }).click();
  await expect(page.getByLabel('Pattern as text')).toHaveValue('a:person-[refund]->b:person');
  await app.button('Start').click();
  await expect(app.tile('Subgraphs')).toHaveText('10');

  await app.row('payments').click();
  await app.button('New run').click();
  await app.openTab('Frequent patterns');
  await page.getByRole('textbox', { name: 'Most edges' }).fill('20');
  await app.button('Start').click();
  const sizes = page.getByRole('list', { name: 'Found so far' }).getByRole('listitem');
  await expect(sizes.nth(3)).toContainText('4 patterns of 4 edges');
  await app.button('Stop, and keep those found').click();
  await expect(page.getByRole('alert')).toContainText('The search was stopped');
  await expect(cards.first()).toContainText(/Support\s*120/);
});

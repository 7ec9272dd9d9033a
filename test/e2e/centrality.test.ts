import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

/** Two rings of payments, which only the broker joins, and one way only. */
function payments() {
  const ring = (side) => [0, 1, 2, 3].map((at) => `${side}${at},${side}${(at + 1) % 4},${10 + at}`);
  const rows = [...ring('a'), ...ring('b'), 'a0,a2,21', 'a2,<i>broker</i>,5', '<i>broker</i>,b0,7.5'];
  return `sender,receiver,amount\n${rows.join('\n')}`;
}

async function choose({ page }, field, id) {
  await page.getByRole('combobox', { name: field, exact: true }).fill(id);
  await page.getByRole('option', { name: id }).click();
}

test('finds the broker, and follows the shortest paths into the explorer', async ({
  launch,
  write,
  folder,
}) => {
  const project = path.join(folder, 'p.weft');
  await weftResult('inspect', write('payments.csv', payments()), '--project', project);
  const app = await launch(project);
  const { page } = app;
  async function openForm(analysis) {
    await app.row('payments').click();
    await app.button('New run').click();
    await app.openTab(analysis);
  }

  await openForm('Centrality');
  await app.button('Start').click();
  const rows = page.getByRole('table', { name: 'Vertices' }).locator('tbody tr');
  await expect(rows.filter({ hasText: '<i>broker</i>' })).toContainText('16.00');
  await expect(page.getByRole('figure', { name: 'Highest betweenness' })).toContainText('<i>broker</i>');

  await openForm('Shortest paths');
  await choose(app, 'From', 'b1');
  await choose(app, 'To', 'a0');
  await app.button('Start').click();
  await expect(app.tile('Length')).toHaveText('No path');
  await app.button('Ignore direction…').click();
  await app.button('Start').click();
  await expect(app.tile('Length')).toHaveText('4 hops');
  await expect(page.getByRole('region', { name: 'Paths' }).getByRole('listitem')).toHaveText([
    /b1\s*b0\s*<i>broker<\/i>\s*a2\s*a0/,
  ]);
  await app.button('Show in the explorer').click();
  await expect(page.getByRole('main')).toContainText('5 vertices');
});

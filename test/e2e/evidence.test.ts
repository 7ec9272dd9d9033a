import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { seeded } from '../support/seeded.ts';
import { expect, test } from './support/app.ts';

function shopLog() {
  const random = seeded(3);
  const rows = Array.from({ length: 2400 }, (_, at) => {
    const customer = Math.floor(90 * random());
    const product = 3 * Math.floor(20 * random() ** 2) + (customer % 3);
    const quantity = Math.ceil(60 * random() ** 6) * (at % 40 === 0 ? -1 : 1);
    return [`c${customer}`, `p${product}`, quantity, new Date(1.7e12 + at * 36e5).toISOString()].join();
  });
  return ['CustomerID,Product,Quantity,InvoiceDate', ...rows].join('\n');
}

test('takes a shop’s log with returns to a comparison with outside lists', async ({
  launch,
  folder,
  write,
}) => {
  const [project, split] = ['shop.weft', 'train.csv'].map((name) => path.join(folder, name));
  const grid = ['--analysis', 'item-neighbours', '--vary', 'neighbours=2,20'];
  await weftResult('sweep', write('orders.csv', shopLog()), ...grid, '--project', project);
  await weftResult('export', project, '--what', 'train-rows', '--out', split);
  const customers = new Set(readFileSync(split, 'utf8').match(/^c\d+/gm));
  const lists = [...customers].flatMap((id) => [57, 58, 59].map((item, at) => `${id},p${item},${at + 1}`));

  const app = await launch(project);
  const { page } = app;
  await expect(app.tile('Purchases')).toHaveText('2,400');
  await expect(app.tile('Repeat rate')).toHaveText(/^\d\d\.?\d?%$/);
  await expect(page.getByRole('figure', { name: 'Purchases over time' })).toBeVisible();
  await expect(page.getByRole('figure', { name: 'Quantity histogram' })).toContainText('Below 0');

  await expect(page.getByRole('treeitem')).toHaveCount(2);
  await app.row('Sweep 1').click();
  await expect(page.getByRole('region', { name: 'Is the difference real?' })).toContainText('95% interval');
  await page.getByRole('tree').press('ArrowRight');
  await expect(page.getByRole('treeitem')).toHaveText([
    /orders/,
    /Sweep 1/,
    /Winner/,
    /neighbours 20/,
    /neighbours 2\D/,
  ]);

  await app.row('Winner').click();
  await expect(page.getByRole('group', { name: 'NDCG@10' })).toContainText(/95% interval 0\.\d+ to 0\.\d+/);
  await app.openTab('Recommendations');
  await page
    .getByRole('button', { name: /^Customer c/ })
    .first()
    .click();
  await expect(app.tableRows('History').first()).toContainText(/2024-02-\d\d/);

  await app.button('More actions').click();
  await page.getByRole('menuitem', { name: 'Score outside lists on its split…' }).click();
  await app.answer('open', write('theirs.csv', ['user,item,rank', ...lists].join('\n')));
  await page.getByRole('group', { name: 'File of lists' }).getByRole('button').click();
  await app.button('Start').click();
  await expect(app.tableRows('Beside the baselines').first()).toContainText('These lists');
  await app.button('Compare').click();
  await expect(app.tableRows('Models')).toHaveText([
    /Item neighbours 3.*Leads/,
    /Outside lists 1.*clearly worse/,
  ]);
  await expect(page.getByRole('figure', { name: 'Accuracy, and what the lists hold' })).toBeVisible();
});

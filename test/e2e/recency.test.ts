import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

/** Each reader goes through five volumes of a long series, in order. */
const rows = Array.from({ length: 1000 }, (_, at) => {
  const [reader, step] = [Math.floor(at / 5), at % 5];
  return `r${reader},Volume ${(reader + step) % 40},${1_700_000_000 + 86_400 * step + reader}`;
});

test('EASE with recency follows the order of a new user’s items', async ({ launch, write, folder }) => {
  const project = path.join(folder, 'library.weft');
  await weftResult(
    'inspect',
    write('loans.csv', ['user,item,timestamp', ...rows].join('\n')),
    '--project',
    project,
  );
  const app = await launch(project);
  const { page } = app;
  await app.button('New run').click();
  await app.openTab('EASE');
  await page.getByRole('textbox', { name: 'Recency', exact: true }).fill('0.5');
  await app.button('Start').click();
  await expect(app.tableRows('Beside the baselines').filter({ hasText: 'Trending' })).toHaveCount(1);

  await app.openTab('New user');
  for (const item of ['Volume 10', 'Volume 30']) {
    await page.getByRole('combobox', { name: 'Add an item' }).fill(item);
    await page.getByRole('option').first().click();
  }
  const best = app.tableRows('Recommendations').first();
  await expect(page.getByRole('region', { name: 'Your ratings' })).toContainText(/Volume 10\s*Counts 50%/);
  await expect(best).toContainText('Because of Volume 30');
  await app.button('Move Volume 10 later').click();
  await expect(best).toContainText('Because of Volume 10');
});

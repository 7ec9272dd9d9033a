import { expect, test } from './support/app.ts';
import { enterCondition } from './support/conditions.ts';
import { importFile, openInWizard } from './support/import-file.ts';

const firstRow = (page, table) =>
  page.getByRole('table', { name: table }).getByRole('row').nth(1).getByRole('cell');
const reading = (page) => page.getByRole('status', { name: 'Reading' });

test(
  'dropped ratings go through the wizard to their pages, and into a filter',
  { tag: '@chromium' },
  async ({ app, write }) => {
    const { page } = app;
    const ratings = write(
      'ratings.csv',
      'Export\nwho;what;stars;date\nx;ann;4,5;01/02/2024\nx;bob;n/a;01/02/2024\ny;ann;2;03/02/2024\ny;bob;5;03/02/2024\ny;bob;4;04/02/2024\n',
    );
    await app.drop(write('films.csv', 'id,title\nx,<img src=x>\ny,Why\n'), ratings);

    await test.step('any column takes any role', async () => {
      await expect(firstRow(page, 'Preview')).toHaveText(['3', 'x', 'ann', '4,5', '01/02/2024']);
      await page.getByLabel('Role of what').selectOption({ label: 'Ignored' });
      await expect(page.getByText('Choose a column for the item.')).toBeVisible();
      await expect(app.button('Import')).toBeDisabled();
      await page.getByLabel('Role of what').selectOption({ label: 'User' });
      await page.getByLabel('Role of who').selectOption({ label: 'Item' });
      await page.getByLabel('Encoding').selectOption({ label: 'Western European (windows-1252)' });
      await page.getByLabel('Separator').selectOption({ label: 'Semicolon' });
      await expect(app.button('Import')).toBeEnabled();
      await expect(reading(page)).toContainText('"what" is the user, "who" the item');
      const films = page.getByRole('group', { name: 'films.csv' });
      await expect(films.locator('option:checked')).toHaveText([
        'Automatic',
        'Automatic: id',
        'Automatic: title',
      ]);
    });

    await test.step('an ambiguous date is asked about', async () => {
      await app.button('Import').click();
      await expect(page.getByText('the date "01/02/2024" on line 3')).toBeVisible();
      await app.button('1 February 2024').click();
      await expect(app.tile('Ratings')).toHaveText('3');
      await expect(app.tile('Density')).toHaveText('75%');
      await expect(page.getByRole('figure', { name: 'Rating histogram' })).toContainText('4.5');
      await expect(page.getByRole('figure', { name: 'Ratings per item' })).toContainText('median 1.5');
    });

    await test.step('the report and the rows', async () => {
      await app.button('See the report').click();
      const findings = page.getByRole('table', { name: 'Findings' });
      await expect(
        findings
          .getByRole('row', { name: /not a finite number/ })
          .getByRole('cell')
          .last(),
      ).toHaveText('4');
      await expect(
        findings
          .getByRole('row', { name: /Merged/ })
          .getByRole('cell')
          .last(),
      ).toHaveText('7');
      await app.openTab('Rows');
      await expect(firstRow(page, 'Ratings')).toHaveText(['ann', '<img src=x>', 'x', '4.5', '2024-02-01']);
    });

    await test.step('a filter makes a dataset', async () => {
      await app.openTab('Filter');
      await page.getByLabel('Least ratings of an item').fill('9');
      await app.button('Make dataset').click();
      await expect(page.getByText('No row of ratings passes the filter')).toBeVisible();
      await page.getByLabel('Least ratings of an item').fill('2');
      await enterCondition(app, 'Time', '≤', '2024-02-03');
      await app.button('Make dataset').click();
      await expect(page.getByRole('heading', { name: 'ratings (filtered)' })).toBeVisible();
      await expect(app.tile('Mean rating')).toHaveText('3.50');
    });
  },
);

test('a refused file and a cancelled import leave the project as it was', async ({ app, write }) => {
  const { page } = app;
  await importFile(app, write('edges.txt', '1 2 5\n2 3 5\n'), {
    kind: 'Graph',
    sideTable: write('nodes.csv', 'id,name\n1,Ann\n4,Di\n'),
  });
  await expect(app.tile('Vertices')).toHaveText('4');

  await openInWizard(app, write('empty.csv', ''));
  await expect(page.getByText('empty.csv is empty.')).toBeVisible();
  await expect(app.button('Import')).toBeDisabled();

  await openInWizard(app, write('slow.jsonl', '{"source":1,"target":2}\n'.repeat(4_000_000)));
  await app.button('Import').click();
  await page.getByRole('main').getByText('Reading slow.jsonl').waitFor();
  await page.getByRole('main').getByRole('button', { name: 'Cancel' }).click();
  await expect(app.button('Import')).toBeEnabled();
  await app.button('Close').click();
  await expect(app.tile('Edges').first()).toHaveText('2');
  await expect(page.getByRole('treeitem')).toHaveCount(1);
});

test('a matrix is swapped, and lists of equal width are asked about', async ({ app, write }) => {
  const { page } = app;
  await openInWizard(app, write('matrix.csv', 'film,ann,bob,cy,di\nUp,4,,,-1\nHer,,2,5,\nJaws,,,3,\n'));
  await expect(reading(page)).toContainText('ratings, from a matrix: each row is the user');
  await app.button('Swap users and items').click();
  await expect(reading(page)).toContainText('each column is the user, each row the item');
  await app.button('Import').click();
  await app.button('Yes: leave those rows out').click();
  await expect(app.tile('Mean rating')).toHaveText('3.50');
  await app.openTab('Rows');
  await expect(firstRow(page, 'Ratings')).toHaveText(['ann', 'Up', '4']);

  await openInWizard(app, write('lists.txt', '1 2 3\n2 1 3\n3 1 2\n'));
  await expect(app.button('Import')).toBeDisabled();
  await page.getByRole('button', { name: /^Lists/ }).click();
  await page.getByLabel('Direction').selectOption({ label: 'None' });
  await expect(reading(page)).toContainText(/a graph, from lists.*undirected/);
  await app.button('Import').click();
  await expect(app.tile('Edges').first()).toHaveText('3');
});

test('a bank’s export keeps its times of day, and goes on without amounts in two currencies', async ({
  app,
  write,
}) => {
  const lines = [
    'Date,Time,Payee,Payer,Amount',
    '2024-03-01,9:30 PM,Bob,Ann,$5.00',
    '2024-03-02,8:00 AM,Cy,Bob,€6.00',
  ];
  await openInWizard(app, write('bank.csv', lines.join('\n')));
  await expect(reading(app.page)).toContainText(
    '"Payer" is the source, "Payee" the target, "Amount" the weight, "Date" with "Time" the time',
  );
  await app.button('Import').click();
  await app.button('Keep the amounts only as text').click();
  await app.openTab('Rows');
  await expect(app.page.getByRole('row').nth(1)).toContainText(/Ann.*Bob.*2024-03-01 21:30.*\$5\.00/);
});

test('a second currency late in a file is asked about, and the answer is the weight', async ({
  app,
  write,
}) => {
  const rows = Array.from({ length: 5000 }, (_, at) => [
    `a${at % 40}`,
    `a${(7 * at + 1) % 40}`,
    `${10 + (at % 900)}.50`,
    at < 4000 ? 'EUR' : 'USD',
    `${7 + (at % 800)}.25`,
  ]);
  await openInWizard(
    app,
    write('bank.csv', ['Creditor,Debtor,Amount,Currency,Converted', ...rows].join('\n')),
  );
  await app.button('Import').click();
  await expect(app.page.getByText('"Currency" names several currencies')).toBeVisible();
  await app.button('Converted, such as "7.25"').click();
  await app.openTab('Import report');
  await expect(app.page.getByText('"Converted" the weight')).toBeVisible();
});

// Takes the manual's pictures in the real window, on the example files: `npm run docs:screenshots`. It needs pngquant.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { packageRoot } from '../../electron/system/package-root.ts';
import { writeExampleFiles } from '../../resources/scripts/manual/example-files.ts';
import { expect, test } from '../e2e/support/app.ts';
import { importFile, openInWizard } from '../e2e/support/import-file.ts';

const A_RUN = { timeout: 150_000 };

test.beforeEach(async ({ app, folder }) => {
  await writeExampleFiles(folder);
  await app.page.setViewportSize({ width: 1280, height: 800 });
  await app.page.emulateMedia({ colorScheme: 'light' });
});

async function shoot({ page }, name) {
  await expect(page.locator('[aria-busy=true], main [role=progressbar]')).toHaveCount(0, A_RUN);
  await page.mouse.move(0, 0);
  // Notices of what was just done fade by themselves.
  await expect(page.locator('.n-message')).toHaveCount(0);
  const file = path.join(packageRoot, 'docs', 'images', `${name}.png`);
  execFileSync('pngquant', ['--force', '--strip', '--nofs', '--output', file, '-'], {
    input: await page.screenshot(),
  });
}

async function finishRun(app) {
  await app.button('Start').click();
  await expect(app.status()).toHaveText('Done', A_RUN);
}

test('purchases', async ({ app, folder }) => {
  await openInWizard(app, path.join(folder, 'purchases.csv'), path.join(folder, 'products.csv'));
  await expect(app.button('Import')).toBeEnabled();
  await shoot(app, 'import');
  await app.button('Import').click();
  await app.button('New run').click();
  await expect(app.page.getByRole('radio', { name: /Make lists/ })).toBeChecked();
  await shoot(app, 'new-run');
  await finishRun(app);
  await shoot(app, 'best');
});

test('ratings', async ({ app, folder }) => {
  await importFile(app, path.join(folder, 'ratings.csv'), { sideTable: path.join(folder, 'films.csv') });
  await app.button('New run').click();
  await app.openTab('ALS');
  await finishRun(app);
  await app.openTab('Recommendations');
  const main = app.page.getByRole('main');
  await main
    .getByRole('button', { name: /^User / })
    .first()
    .click();
  await app.tableRows('Recommendations').first().click();
  await shoot(app, 'recommendations');
  await app.button('Run with changes').click();
  await app.button('Sweep…').click();
  await app.button('Start 5 runs').click();
  await app.page
    .getByText(/trained again|retrained/i)
    .first()
    .waitFor(A_RUN);
  await shoot(app, 'sweep');
});

test('friends', async ({ app, folder }) => {
  await importFile(app, path.join(folder, 'friends.csv'), { sideTable: path.join(folder, 'people.csv') });
  await app.openTab('Network');
  const legend = app.page.getByRole('group', { name: 'Legend' });
  await expect(legend).toContainText('Community', A_RUN);
  await app.button('Find the brokers').click();
  await expect(legend).toContainText('Betweenness', A_RUN);
  await shoot(app, 'network');
  await app.button('New run').click();
  await app.openTab('Pattern count');
  await app.page.getByLabel('Pattern as text').fill('a:Chess-b, b-c:Choir, a!-c');
  await shoot(app, 'pattern');
});

test('payments', async ({ app, folder }) => {
  await importFile(app, path.join(folder, 'payments.csv'));
  await app.button('New run').click();
  await app.openTab('Flows');
  await finishRun(app);
  await app.tableRows('Groups').first().click();
  await shoot(app, 'flows');
});

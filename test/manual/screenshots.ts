// Takes the manual's pictures in the real window, on the example files: `npm run docs:screenshots`. It needs pngquant.
// It follows the walks of docs/getting-started.md, and so fails when those no longer fit the window.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { packageRoot } from '../../electron/system/package-root.ts';
import { writeExampleFiles } from '../../resources/scripts/manual/example-files.ts';
import { expect, test } from '../e2e/support/app.ts';

const A_RUN = { timeout: 90_000 };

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

async function drop(app, folder, ...names) {
  await app.drop(...names.map((name) => path.join(folder, name)));
  await expect(app.button('Import')).toBeEnabled();
}

async function openFirstReason(app) {
  await app.openTab('Recommendations');
  await app.page
    .getByRole('main')
    .getByRole('button', { name: /^(User|Customer) / })
    .first()
    .click();
  await app.tableRows('Recommendations').first().click();
}

async function finishRun(app) {
  await app.button('Start').click();
  await expect(app.status()).toHaveText('Done', A_RUN);
}

test('purchases', async ({ app, folder }) => {
  await drop(app, folder, 'purchases.csv', 'products.csv');
  await shoot(app, 'import');
  await app.button('Import').click();
  await app.button('New run').click();
  await expect(app.page.getByRole('radio', { name: /Make lists/ })).toBeChecked();
  await shoot(app, 'new-run');
  await finishRun(app);
  await shoot(app, 'best');
  await openFirstReason(app);
  await app.openTab('Batch');
  await app.button('Refit').click();
  await app.row('Find the best 1 refit').getByLabel('Done').waitFor(A_RUN);
  await app.openTab('Batch');
  await app.answer('save', path.join(folder, 'lists.csv'));
  await app.button('Export lists…').click();
  await app.page.getByText(/Exported [\d,]+ rows/).waitFor();
});

test('ratings', async ({ app, folder }) => {
  await drop(app, folder, 'ratings.csv', 'films.csv');
  await app.button('Import').click();
  await app.button('New run').click();
  await app.openTab('ALS');
  await finishRun(app);
  await openFirstReason(app);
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
  await drop(app, folder, 'friends.csv', 'people.csv');
  await app.button('Import').click();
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
  await drop(app, folder, 'payments.csv');
  await app.button('Import').click();
  await app.button('New run').click();
  await app.openTab('Flows');
  await finishRun(app);
  await app.tableRows('Groups').first().click();
  await shoot(app, 'flows');
});

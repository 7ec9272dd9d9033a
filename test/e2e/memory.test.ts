import { manyRatings } from '../support/many-ratings.ts';
import { expect, test } from './support/app.ts';
import { importFile } from './support/import-file.ts';

test('shows the estimate, refuses a run that cannot fit, and keeps to the limit of the settings', async ({
  app,
  write,
}) => {
  const { page } = app;
  const memory = page.getByRole('form').getByLabel('Memory');
  const openForm = async () => {
    await app.row('ratings').click();
    await app.button('New run').click();
    await app.openTab('ALS');
  };
  const setLimit = async (text) => {
    await app.button('Devices').click();
    await page.getByRole('radio', { name: /^CPU/ }).check();
    await page.getByRole('textbox', { name: 'Memory limit' }).fill(text);
    await page.keyboard.press('Enter');
  };
  await importFile(app, write('ratings.csv', manyRatings()));
  await setLimit('lots');
  await expect(page.getByRole('alert')).toContainText('Give a size with its unit');
  await openForm();
  await expect(memory).toHaveText(/^About [\d.]+ [kM]B of memory.$/);

  await setLimit('100 kB');
  await openForm();
  await expect(memory).toContainText(/needs at least \d+ kB .* the memory limit is 100 kB/);
  await expect(app.button('Start')).toBeDisabled();

  const [least] = /\d+ kB/.exec(await memory.innerText());
  await setLimit(least);
  await openForm();
  await expect(memory).toContainText(`keep within ${least}`);
  await app.button('Start').click();
  await app.openTab('Details');
  await expect(page.getByText('Read from host memory as it was needed')).toBeVisible();
  await expect(page.getByText('Working memory')).toBeVisible();
});

test('gives shares of the work to the GPUs that are chosen', async ({ app }) => {
  const { page } = app;
  await app.button('Devices').click();
  await expect(page.getByRole('radio', { name: /^CPU/ })).toBeVisible();
  // The page is told of two cards, whatever this machine has.
  await page.evaluate(() => {
    const runs = document.querySelector('#app').__vue_app__.config.globalProperties.$pinia._s.get('runs');
    const cards = [
      { name: 'Fast card', memoryBytes: 24e9 },
      { name: 'Slow card', memoryBytes: 8e9 },
    ];
    runs.devices = [
      { name: 'cuda', available: true, reason: null, device: 'Fast card', cards },
      ...runs.devices.slice(1),
    ];
  });
  const chosen = async () => (await app.request('devices.settings')).value.choice.devices;
  await page.getByRole('checkbox', { name: 'GPU 1: Slow card, 8 GB' }).click();
  await page.getByRole('textbox', { name: 'Shares of GPU 0' }).fill('2');
  await page.keyboard.press('Enter');
  await expect.poll(chosen).toEqual([0, 0, 1]);
  await page.getByRole('checkbox', { name: 'GPU 0: Fast card, 24 GB' }).click();
  await expect.poll(chosen).toEqual([1]);
});

test(
  'trains, saves and reads back a table of factors over 2 GiB',
  { tag: '@soak' },
  async ({ app, write }) => {
    const [users, factors] = [1_050_000, 512];
    expect(4 * users * factors).toBeGreaterThan(2 ** 31);
    // Only the last user, whose row lies past 2 GiB, gives a 5, and so has five times the first one's factors.
    const rows = Array.from({ length: users - 2 }, (_, user) => `${user},${'ab'[user % 2]},1`);
    const file = write('wide.csv', ['user,item,rating', 'first,a,1', ...rows, 'last,a,5'].join('\n'));
    await importFile(app, file, { kind: 'Users and items' });

    const { page } = app;
    await app.button('New run').click();
    await app.openTab('ALS');
    const fields = { Factors: factors, Regularisation: 0.0001, Iterations: 1, 'Test share': 0 };
    for (const [name, value] of Object.entries(fields))
      await page.getByRole('textbox', { name }).fill(String(value));
    await page.getByRole('switch', { name: 'Biases' }).click();
    await app.button('Start').click();
    await expect(app.status()).toHaveText('Done', { timeout: 100_000 });

    await app.openTab('Recommendations');
    const scoreOf = async (user) => {
      await page.getByRole('combobox', { name: 'Find a user' }).fill(user);
      await page.getByRole('option').filter({ hasText: user }).click();
      await expect(page.getByRole('heading', { name: `User ${user}`, exact: true })).toBeVisible();
      const cell = page
        .getByRole('table', { name: 'Recommendations', exact: true })
        .locator('tbody td')
        .last();
      return async () => Number(await cell.innerText());
    };
    const last = await scoreOf('last');
    await expect.poll(last).toBeGreaterThan(2);
    const fivefold = await last();
    await expect.poll(await scoreOf('first')).toBeCloseTo(fivefold / 5, 2);
  },
);

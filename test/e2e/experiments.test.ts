import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { commandFile, weftResult } from '../support/cli.ts';
import { writeFilmClub } from '../support/film-club.ts';
import { seeded } from '../support/seeded.ts';
import { expect, test } from './support/app.ts';
import { failOnceBegun } from './support/late-fault.ts';
import { expectNoStall } from './support/gauges.ts';

const table = (app, name) => app.page.getByRole('table', { name, exact: true });
const fill = (app, name, text) => app.page.getByRole('textbox', { name, exact: true }).fill(text);
const menuItem = (app, text) =>
  app.page.locator('.n-dropdown-option', { hasText: RegExp(`^${text}`) }).click();
const axis = (app, title) => app.page.getByRole('group', { name: `Vary ${title}` });

/** The last number in each cell under a heading. */
async function column(app, name, heading) {
  const at = (await table(app, name).getByRole('columnheader').allInnerTexts()).findIndex(
    (text) => text.trim() === heading,
  );
  const cells = await app
    .tableRows(name)
    .locator(`td:nth-child(${at + 1})`)
    .allInnerTexts();
  return cells.map((text) => Number(text.trim().split(/\s/).at(-1)));
}

/** Opens the window on a project that holds just this data. */
async function openOn(launch, folder, ...data) {
  const project = path.join(folder, 'study.weft');
  await weftResult('inspect', ...data, '--as', 'ratings', '--project', project);
  const app = await launch(project);
  await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].setContentSize(1280, 720),
  );
  return app;
}

function ratingsCsv(value) {
  const random = seeded(4);
  const lines = Array.from(
    { length: 1500 },
    (_, row) => `u${row % 61},i${row % 47},${value(row % 61, row % 47, random)}`,
  );
  return ['user,item,value', ...lines].join('\n');
}
const stars = (user, item, random) => Math.round(3 + 1.5 * Math.sin(user) * Math.cos(item) + random() - 0.5);

/** Drags over the lower half of the last axis of the parallel coordinates, and does not let go. */
async function dragAlongLastAxis({ page }) {
  const chart = page.getByRole('figure', { name: 'Parameters and result' }).locator('canvas').first();
  await chart.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await chart.boundingBox();
  await page.mouse.move(x + width - 64, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width - 64, y + height - 17, { steps: 3 });
}

test('follows the suggestion, sweeps, compares, and looks up a user in the best run', async ({
  launch,
  folder,
}) => {
  const [ratings, ...names] = writeFilmClub(folder);
  writeFileSync(ratings, readFileSync(ratings, 'utf8').replace(/,\w+$/gm, ''));
  const app = await openOn(launch, folder, ratings, ...names);
  const { page } = app;
  await app.openTab('Compare');
  await expect(page.getByText('Nothing to compare yet')).toBeVisible();

  await app.button('New run').click();
  await app.openTab('ALS');
  await expect(page.getByLabel('Suggestion')).toContainText(/suits lists.*no value column/);
  await app.button('Make lists instead').click();
  await expect(page.getByRole('form', { name: 'EASE' })).toBeVisible();
  await app.openTab('Implicit ALS');
  await fill(app, 'Factors', '3');
  await fill(app, 'Iterations', '4');
  await app.button('Sweep…').click();
  await axis(app, 'Regularisation').getByLabel('From').fill('0');
  await expect(app.status()).toContainText('starts above 0');
  await expect(app.button('Start')).toBeDisabled();
  await fill(app, 'From', '0.1');
  await fill(app, 'To', '10');
  await fill(app, 'Steps', '3');
  await app.button('Vary a parameter').click();
  await menuItem(app, 'Factors');
  await fill(app, 'Values', '1, 3');
  await page.getByText('On every fold').click();
  await fill(app, 'Folds', '3');
  await expect(app.status()).toContainText('18 runs: 6 settings × 3 folds');
  await app.button('Start 18 runs').click();

  const best = page.getByRole('region', { name: 'Best setting' });
  await expect(best).toContainText('Best on validation: Factors: 3', { timeout: 60_000 });
  await expect(table(app, 'Compared runs').getByRole('columnheader')).toHaveText([
    ...['Run', 'Factors', 'Regularisation (λ)', 'Test fold'],
    ...['Validation NDCG: best', 'Last', 'Test NDCG', 'Compute time', ''],
  ]);
  const means = await column(app, 'Spread over folds and seeds', 'Validation NDCG: mean');
  expect(means).toHaveLength(6);
  await expect(best).toContainText(`Validation NDCG ${Math.max(...means).toFixed(4)} ±`);
  const lasts = await column(app, 'Compared runs', 'Last');
  (await column(app, 'Compared runs', 'Validation NDCG: best')).forEach((value, at) =>
    expect(value).toBeGreaterThanOrEqual(lasts[at]),
  );
  await table(app, 'Compared runs').getByRole('button', { name: 'Regularisation (λ)' }).click();
  expect(await column(app, 'Compared runs', 'Regularisation (λ)')).toEqual(
    [0.1, 1, 10].flatMap((value) => Array(6).fill(value)),
  );

  await dragAlongLastAxis(app);
  await page.mouse.up();
  await expect(page.getByText(/of 18 runs pass the filter/)).toBeVisible();
  const passing = await column(app, 'Compared runs', 'Last');
  expect(passing.length).toBeGreaterThan(0);
  expect(passing.toSorted()).toEqual(lasts.toSorted().slice(0, passing.length));
  await app.button('Clear the filter').click();
  await expect(app.tableRows('Compared runs')).toHaveCount(18);

  const [ndcg] = await column(app, 'Compared runs', 'Test NDCG');
  const actions = () =>
    app
      .tableRows('Compared runs')
      .first()
      .getByRole('button', { name: /^Actions/ })
      .click();
  await actions();
  await menuItem(app, 'Copy as command');
  await expect(page.getByText('Copied the command')).toBeVisible();
  const command = await app.electron.evaluate(({ clipboard }) => clipboard.readText());
  const printed = execFileSync('sh', [
    '-c',
    `${command.replace(/^weft/, '"$0" "$1"')} --json`,
    process.execPath,
    commandFile,
  ]);
  expect(JSON.parse(printed).result.ndcg).toBeCloseTo(ndcg, 3);
  await actions();
  await menuItem(app, 'Run with changes');
  await expect(page.getByRole('textbox', { name: 'Regularisation (λ)' })).toHaveValue('0.1');

  const curves = page.getByRole('figure', { name: 'Ranking by iteration' });
  await app.row('Sweep 1').click();
  await page.getByRole('tree').press('ArrowRight');
  await page.getByRole('treeitem').filter({ hasText: 'valid.' }).first().click();
  await expect(curves).toContainText('Validation NDCG');
  await app.button('Compare').click();
  await best.getByRole('button').click();
  await expect(app.tableRows('Beside the baselines')).toHaveText([
    /This model/,
    /95% interval/,
    /Most popular/,
  ]);
  // The winner is trained again with the validation rows put back.
  await expect(curves).toContainText('Most popular NDCG');
  await expect(curves).not.toContainText('Validation NDCG');
  await app.openTab('Diagnostics');
  await expect(page.getByRole('figure', { name: 'Hits by item popularity' })).toBeVisible();
  await app.openTab('Recommendations');
  await page.getByRole('combobox', { name: 'Find a user' }).fill('ann l');
  await page.getByRole('option', { name: /Ann Lee/ }).click();
  await expect(page.getByRole('heading', { name: 'Ann Lee' })).toBeVisible();
  await expect(app.tableRows('Recommendations')).toHaveCount(10);
});

test('the queue cancels one run or a sweep, and a failed sweep says why', async ({
  launch,
  folder,
  write,
}) => {
  const app = await openOn(
    launch,
    folder,
    write(
      'plays.csv',
      ratingsCsv((_, __, random) => Math.ceil(2000 ** random())),
    ),
  );
  const { page } = app;
  await app.button('New sweep').click();
  await expect(page.getByLabel('Suggestion')).toContainText('long tail');
  await fill(app, 'Factors', '256');
  await fill(app, 'Iterations', '10000');
  await app.button('Start 5 runs').click();
  await expect(page.getByRole('figure', { name: 'Validation NDCG by iteration' })).toBeVisible();

  await app.button('Queue').click();
  await app.button('Cancel Implicit ALS 3').click();
  await expect(app.tableRows('Queue')).toHaveText([/ALS 1/, /ALS 2/, /ALS 4/, /ALS 5/]);
  await app.row('Sweep 1').click();
  await page.getByRole('tree').press('ArrowRight');
  await app.row('Implicit ALS 3').click();
  await app.button('Resume').click();
  await app.button('Queue').click();
  await expect(app.tableRows('Queue')).toHaveText([/ALS 1/, /ALS 2/, /ALS 4/, /ALS 5/, /ALS 3/]);
  await app.button('Cancel sweep').click();
  await expect(page.getByText('Nothing is waiting')).toBeVisible();

  await app.row('plays').click();
  await app.button('New sweep').click();
  await page.getByRole('group', { name: 'Split', exact: true }).getByText('At random').click();
  await page.getByText('The latest, by time').click();
  await expect(app.status()).toContainText('needs a time column');
  await expect(app.button('Start')).toBeDisabled();
  await failOnceBegun(page);
  await app.button('Start 5 runs').click();
  await expect(page.getByLabel('Progress of Sweep 2')).toContainText(
    /0 of 5 done · 5 failed.*no validation ratings/,
  );
  await expect(page.getByRole('heading', { name: 'No results', exact: true })).toBeVisible();
});

test('a sweep of patterns is compared by its counts', async ({ launch, folder, write }) => {
  const project = path.join(folder, 'graph.weft');
  await weftResult(
    'inspect',
    write('k4.txt', '1 2\n1 3\n1 4\n2 3\n2 4\n3 4'),
    '--as',
    'graph',
    '--project',
    project,
  );
  const app = await launch(project);
  await app.button('New sweep').click();
  await app.openTab('Pattern count');
  await axis(app, 'Pattern').getByRole('textbox').fill('triangle');
  await app.button('Add a value').click();
  await axis(app, 'Pattern').getByRole('textbox').last().fill('a-b, b-c');
  await app.button('Start 2 runs').click();
  await expect.poll(() => column(app, 'Compared runs', 'Subgraphs')).toEqual([4, 12]);
  await expect(app.page.getByRole('figure', { name: 'Parameters and result' })).toBeVisible();
});

test('the comparison stays smooth with 500 runs', { tag: '@soak' }, async ({ launch, folder, write }) => {
  test.setTimeout(480_000);
  const app = await openOn(launch, folder, write('stars.csv', ratingsCsv(stars)));
  const { page } = app;
  await app.button('New sweep').click();
  await fill(app, 'Steps', '25');
  await app.button('Vary a parameter').click();
  await menuItem(app, 'Factors');
  await fill(app, 'Values', '1, 2, 3, 4');
  await page.getByText('On every fold').click();

  const start = await app.button('Start 500 runs').elementHandle();
  await expectNoStall(app, folder, async () => {
    await start.click();
    await page.waitForFunction(
      () => document.querySelector('main').textContent.includes('Best on validation:'),
      null,
      { polling: 250, timeout: 360_000 },
    );
  });

  // The page thread's own processor time, which other work on the machine hardly changes.
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const spent = async () =>
    1000 *
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const costs = {};
  async function measure(name, act) {
    const before = await spent();
    await act();
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
    costs[name] = Math.round((await spent()) - before);
  }
  // Clicked from inside the page, so that the search for the control is not counted.
  async function measureClick(name, locator) {
    const element = await locator.elementHandle();
    await measure(name, () => element.evaluate((found) => found.click()));
  }

  await app.openTab('Runs');
  await measureClick('open', page.getByRole('tab', { name: 'Compare' }));
  await expect(page.getByText('1–20 of 500')).toBeVisible();
  await measureClick('sort', table(app, 'Compared runs').getByRole('button', { name: 'Compute time' }));
  await measureClick('colour', app.tableRows('Compared runs').getByRole('checkbox').first());
  await page.getByLabel('Figure to compare').click();
  await measureClick('figure', page.locator('.n-base-select-option', { hasText: 'Train RMSE' }));
  await expect(page.getByRole('figure', { name: 'Train RMSE by iteration' })).toBeVisible();
  await dragAlongLastAxis(app);
  await measure('filter', () => page.mouse.up());
  await expect(page.getByText(/of 500 runs pass the filter/)).toBeVisible();

  console.log(`With 500 runs, in ms: ${JSON.stringify(costs)}`);
  expect(Math.max(...Object.values(costs))).toBeLessThan(1000);
});

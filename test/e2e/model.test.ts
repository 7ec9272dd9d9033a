import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { FORMULA, MARKUP, writeFilmClub } from '../support/film-club.ts';
import { expect, test } from './support/app.ts';
import { enterCondition } from './support/conditions.ts';

async function openModel(launch, folder, ...flags) {
  const project = path.join(folder, 'club.weft');
  const settings = ['--implicit', '--factors', 3, '--lambda', 1, ...flags];
  await weftResult('als', ...writeFilmClub(folder), ...settings, '--project', project);
  const app = await launch(project);
  const { page } = app;
  await app.row('Implicit ALS 1').click();
  return {
    app,
    page,
    async choose(box, text, option) {
      await page.getByRole('combobox', { name: box }).fill(text);
      await page
        .getByRole('option')
        .filter({ has: page.getByText(option, { exact: true }) })
        .click();
    },
  };
}

/** Runs in the page: where on the screen the canvas has a dot. */
function colouredSpots(canvas) {
  const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const box = canvas.getBoundingClientRect();
  const spots = [];
  for (let y = 0; y < height; y += 6) {
    for (let x = 0; x < width; x += 6) {
      const channels = data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3);
      if (Math.max(...channels) - Math.min(...channels) > 60)
        spots.push([box.x + (x * box.width) / width, box.y + (y * box.height) / height]);
    }
  }
  return spots;
}

test(
  'looks up a user, explains and restricts their list, and serves a new user',
  { tag: '@chromium' },
  async ({ launch, folder, write }) => {
    const { app, page, choose } = await openModel(launch, folder, '--test-fraction', 0);
    await app.openTab('Recommendations');
    await choose('Find a user', 'lee', 'Ann Lee');
    await expect(page.getByRole('heading', { name: 'Ann Lee' })).toBeVisible();
    await expect(app.tableRows('History')).toHaveCount(8);
    const list = app.tableRows('Recommendations');
    await expect(list).toHaveCount(10);
    const best = await list.locator('.name-cell > .row').allInnerTexts();
    expect(best.slice(0, 4).sort()).toEqual([MARKUP, FORMULA, 'Space 8, The', 'Space 9, The']);
    await expect(list.first()).toContainText('Because of Space');
    await list.first().click();
    const parts = await page
      .getByRole('list', { name: 'Parts of the score' })
      .locator('li > :last-child')
      .allInnerTexts();
    const score = Number(await list.first().locator('td').last().innerText());
    expect(parts.reduce((sum, part) => sum + Number(part.replace('−', '-')), 0)).toBeCloseTo(score, 2);
    await expect(page.locator('main img')).toHaveCount(0);

    await app.button('Restrict').click();
    const withOwn = page.getByRole('checkbox', { name: 'Also items that the user already has' });
    const own = list.locator('.name-cell > .row', { hasText: /^Space [0-7],/ });
    await withOwn.click();
    await expect(own).not.toHaveCount(0);
    await withOwn.click();
    await expect(own).toHaveCount(0);
    await enterCondition(app, 'genres', '=');
    await page.getByLabel('Values').click();
    await page.locator('.n-base-select-option', { hasText: 'Western' }).click();
    await page.getByText('Which items may be listed').click();
    await app.button('Apply').click();
    await app.answer('open', write('banned.txt', 'Cowboy 0, The\nc1\nc2\nnothing\n'));
    await app.button('Deny from a file…').click();
    await expect(page.getByText('banned.txt: 3 items')).toBeVisible();
    await expect(page.getByText(/1 row skipped \(line 4\)/)).toBeVisible();
    await expect(list).toHaveCount(9);
    await choose('Allow an item', 'cowboy 7', 'Cowboy 7, The');
    await expect(list).toHaveText([/^Cowboy 7, The/]);
    await app.button('Clear all').click();
    await page.keyboard.press('Escape');

    await page.getByRole('combobox', { name: 'Find a user' }).fill('nobody');
    await page.keyboard.press('Enter');
    await expect(page.getByText('Fallback: the most popular items.')).toBeVisible();
    await expect(list).toHaveCount(10);

    await app.openTab('New user');
    await choose('Add an item', 'amelie 3', 'Amélie 3, The');
    await expect(list.first()).toHaveText(/^Amélie \d+, The\s*Because of Amélie 3, The/);
    await choose('Add an item', 'c5', 'Cowboy 5, The');
    await page.getByLabel('Rating of Cowboy 5, The').fill('100000');
    await expect(list.first()).toHaveText(/^Cowboy/);
    await app.button('Remove Cowboy 5, The').click();
    await expect(list.first()).toHaveText(/^Amélie/);
  },
);

test('maps the items, and lists those like one', async ({ launch, folder }) => {
  const { app, page, choose } = await openModel(launch, folder);
  await app.openTab('Items');
  const map = page.getByRole('figure', { name: 'Item map' });
  await expect(map).toContainText('All 36 trained items.');
  await choose('Find an item', 'img', MARKUP);
  await expect(page.getByRole('heading', { name: MARKUP })).toBeVisible();
  await expect(app.tableRows('Similar items')).toHaveText(Array(10).fill(/Sci-Fi, Action/));

  await app.button('Show the whole map').click();
  await expect(app.button('Show the whole map')).toBeDisabled();
  const canvas = map.locator('canvas').first();
  await canvas.hover();
  await page.mouse.wheel(0, -300);
  await expect(app.button('Show the whole map')).toBeEnabled();
  await app.button('Show the whole map').click();

  await choose('Find an item', FORMULA, FORMULA);
  await expect(page.getByRole('heading', { name: FORMULA })).toBeVisible();
  const tooltip = map.getByText(`${MARKUP}id s11`);
  for (const [x, y] of await canvas.evaluate(colouredSpots)) {
    await page.mouse.move(x, y);
    if (await tooltip.isVisible()) break;
  }
  await expect(tooltip).toBeVisible();
  await expect(page.locator('main img')).toHaveCount(0);
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByRole('heading', { name: MARKUP })).toBeVisible();
  await app.button('Show the whole map').click();

  await app.answer('save', path.join(folder, 'map.svg'));
  await app.button('Save chart').click();
  await page.getByText('Save as SVG…').click();
  await expect(page.getByText(/Saved .*map\.svg/)).toBeVisible();
  const picture = readFileSync(path.join(folder, 'map.svg'), 'utf8');
  for (const text of ['&lt;img src=x&gt;', 'Western', 'Romance']) expect(picture).toContain(text);
});

test('exports every list, scores pairs and refits', async ({ launch, folder, write }) => {
  const { app, page } = await openModel(launch, folder);
  await app.openTab('Batch');
  await page.getByLabel('List length').fill('3');
  await app.answer('save', path.join(folder, 'lists.csv'));
  await app.button('Export lists…').click();
  await expect(page.getByText(/Exported 270 rows/)).toBeVisible();
  expect(readFileSync(path.join(folder, 'lists.csv'), 'utf8')).toContain(`,'${FORMULA}\n`);

  await app.answer('open', write('empty.csv', 'user,item\n'));
  await app.button('Choose a file…').click();
  await expect(page.getByRole('alert').filter({ hasText: 'no rows of data' })).toBeVisible();
  await app.answer('open', write('pairs.csv', 'item,user\ns11,u0\n#s2,u1\ns1,stranger\n'));
  await app.answer('message', 'Comments, to be skipped');
  await app.button('Choose a file…').click();
  await expect(app.tableRows('Scored pairs')).toHaveText([
    /^Ann Lee<img src=x>\d/,
    /^strangerSpace 1, TheNew user0\.000/,
  ]);
  await app.answer('save', path.join(folder, 'scores.csv'));
  await app.button('Export scores…').click();
  await expect(page.getByText(/Exported 2 rows/)).toBeVisible();
  expect((await app.dialogsShown()).filter(({ kind }) => kind === 'message')).toHaveLength(1);
  expect(readFileSync(path.join(folder, 'scores.csv'), 'utf8')).toContain('\nstranger,s1,0,user,');

  await app.button('Refit').click();
  await expect(page.getByRole('heading', { name: 'Implicit ALS 1 refit', level: 1 })).toBeVisible();
  await app.openTab('Batch');
  await expect(page.getByText('has already trained on its whole dataset')).toBeVisible();
});

test('a prediction keeps to the rating scale, with the score beside it', async ({
  launch,
  folder,
  write,
}) => {
  // A rating is a user's level plus an item's, and those that would be 6 are left for the model to find.
  const pairs = Array.from({ length: 30 * 20 }, (_, at) => [at % 30, Math.floor(at / 30)]);
  const rated = pairs.map(([user, item]) => [`u${user}`, `i${item}`, 1 + (user % 3) + (item % 4)]);
  const file = write('stars.csv', ['user,item,rating', ...rated.filter((row) => row[2] <= 5)].join('\n'));
  const project = path.join(folder, 'stars.weft');
  await weftResult('als', file, '--factors', 2, '--lambda', 0.2, '--test-fraction', 0, '--project', project);
  const app = await launch(project);
  await app.row('ALS 1').click();
  await expect(app.page.getByRole('main')).toContainText('Factors: 2 · Regularisation (λ): 0.2');
  await app.button('Look up a user').click();
  await app.page.getByRole('combobox', { name: 'Find a user' }).fill('u29');
  await app.page.getByRole('option').click();
  const best = app.tableRows('Recommendations').first().getByRole('cell');
  await expect(best).toHaveText([/^i\d+/, '20', '5.000', /^5\.[1-9]/]);
  await expect(app.page.getByText('kept within 1 to 5')).toBeVisible();
});

test('warns when the test rows are all of strangers', async ({ launch, folder, write }) => {
  const project = path.join(folder, 'cold.weft');
  const train = write('train.csv', 'user,item,rating\na,x,4\nb,x,2\n');
  const strangers = write('strangers.csv', 'user,item,rating\nx,a,5\n');
  await weftResult('als', train, '--test', strangers, '--project', project);
  const app = await launch(project);
  await app.row('ALS 1').click();
  await expect(app.page.getByRole('alert').filter({ hasText: 'never trained' })).toBeVisible();
});

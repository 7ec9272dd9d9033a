// Ordinary slips and detours: a decimal comma, a double click, a look at another page. None may cost work or mislead.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { writeFilmClub } from '../support/film-club.ts';
import { range } from '../support/references/counting.ts';
import { expect, test } from './support/app.ts';
import { addCondition, enterCondition } from './support/conditions.ts';
import { openInWizard } from './support/import-file.ts';

const box = ({ page }, name) => page.getByRole('textbox', { name, exact: true });
const search = ({ page }, name) => page.getByRole('combobox', { name, exact: true });
const rowsOf = (file) => readFileSync(file, 'utf8').trim().split('\n').slice(1);

async function enter(field, text) {
  await field.fill(text);
  await field.press('Enter');
}

/** At a person's pace: the second click comes when the first has had its effect. */
async function slowDoubleClick({ page }, button, effect) {
  await button.click();
  await effect.waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test('a model’s screens read what is typed, keep a restriction, and act once', async ({ launch, folder }) => {
  const project = path.join(folder, 'club.weft');
  await weftResult('als', ...writeFilmClub(folder), '--factors', 3, '--lambda', 1, '--project', project);
  let app = await launch(project);
  const { page } = app;
  await app.row('ALS 1').click();

  await test.step('a part of an id opens nobody', async () => {
    await app.openTab('Recommendations');
    await enter(search(app, 'Find a user'), '1');
    await expect(page.getByRole('heading', { name: 'No such user: 1' })).toBeVisible();
    await enter(search(app, 'Find a user'), 'u1');
    await expect(page.getByRole('heading', { name: 'Member 1', exact: true })).toBeVisible();
    await app.openTab('New user');
    await enter(search(app, 'Add an item'), 's');
    await expect(page.getByText('No such item. These are the closest:')).toBeVisible();
    await expect(page.getByText('Rate a few items')).toBeVisible();
    await enter(search(app, 'Add an item'), 'cowboy 1');
  });

  await test.step('a decimal comma', async () => {
    const rating = box(app, 'Rating of Cowboy 1, The');
    await rating.clear();
    await rating.pressSequentially('3,5');
    await rating.blur();
    await expect(rating).toHaveValue('3.5');
    await box(app, 'List length').clear();
    await box(app, 'List length').pressSequentially('3,5');
    await expect(page.getByRole('alert')).toHaveText('Type a whole number from 1 to 1000.');
    await expect(app.tableRows('Recommendations')).toHaveCount(10);
    await box(app, 'List length').fill('2');
    await expect(app.tableRows('Recommendations')).toHaveCount(2);
  });

  await test.step('a restriction holds in the export, and after reopening', async () => {
    await app.button('Restrict').click();
    await addCondition(app, 'year', '≥', '2000,5');
    await enter(search(app, 'Deny an item'), 'a11');
    await expect(page.getByText('year >= 2000.5 · 1 item denied')).toBeVisible();
    await page.keyboard.press('Escape');
    await app.menu('save');
    await expect.poll(() => app.title()).toBe('club – Weft');
    await app.quit();

    app = await launch(project);
    await app.row('ALS 1').click();
    await app.openTab('Batch');
    await expect(app.page.getByText('year >= 2000.5 · 1 item denied')).toBeVisible();
    const [offered, batch] = ['offered.csv', 'batch.csv'].map((name) => path.join(folder, name));
    await app.answer('save', offered);
    await app.button('Export…').click();
    await app.page.getByRole('button', { name: /top 2 \(year >= 2000\.5 · 1 item denied\) as CSV/ }).click();
    await app.page.getByText(/offered\.csv/).waitFor();
    await app.answer('save', batch);
    await app.button('Export lists…').click();
    await app.page.getByText(/batch\.csv/).waitFor();
    expect(new Set(rowsOf(offered).map((row) => row.split(',')[1]))).toEqual(new Set(['s11', 'c11']));
    expect(rowsOf(offered)).toEqual(rowsOf(batch));
  });

  await test.step('a saved chart leaves out what its legend hides', async () => {
    await app.openTab('Result');
    const chart = app.page.getByRole('figure').filter({ hasText: 'Train' }).first();
    const save = async (name) => {
      await app.answer('save', path.join(folder, name));
      await chart.getByRole('button', { name: 'Save chart' }).click();
      await app.page.getByRole('menuitem', { name: 'Save as SVG…' }).click();
      await app.page.getByText(RegExp(`Saved .*${name}`)).waitFor();
      return readFileSync(path.join(folder, name), 'utf8').match(/<path d="M[^"]*(L[^"]*){4}" fill="none"/g)
        .length;
    };
    const lines = await save('whole.svg');
    await chart
      .locator('svg text', { hasText: /^Train/ })
      .first()
      .click({ force: true });
    expect(await save('part.svg')).toBe(lines - 1);
  });

  await test.step('a double click makes one', async () => {
    const rows = app.page.getByRole('treeitem');
    await app.openTab('Batch');
    await app.button('Refit').dblclick();
    await expect(app.row('ALS 1 refit').getByLabel('Done')).toBeVisible();
    await expect(rows).toHaveCount(3);
    await app.row('ratings').click();
    const explorer = app.page.getByText('Choose a vertex to start from');
    await slowDoubleClick(app, app.button('Open as a graph'), explorer);
    await expect(explorer).toBeVisible();
    await app.row('ratings').click();
    await app.button('Open as a graph').evaluate((button) => (button.click(), button.click()));
    await explorer.waitFor();
    await expect(app.page.getByText('Nothing running')).toBeVisible();
    await expect(rows).toHaveCount(5);
  });

  await test.step('the filter and the sweep are as they were left', async () => {
    await app.row('ratings').click();
    await app.openTab('Filter');
    await addCondition(app, 'Rating', '≥', '3,5');
    await app.button('New sweep').click();
    await app.openTab('Implicit ALS');
    await box(app, 'From').fill('0,25');
    await app.row('ratings').click();
    await app.button('New sweep').click();
    await expect(box(app, 'From')).toHaveValue('0,25');
    await expect(app.page.getByRole('form')).toContainText(/steps\s*0\.25, /);
    await app.row('ratings').click();
    await app.openTab('Filter');
    await expect(app.page.getByText('Rating >= 3.5')).toBeVisible();
    await enterCondition(app, 'Rating', '≤', '4,500');
    await app.button('Make dataset').click();
    await expect(app.page.getByRole('alert')).toHaveText('Type 4500 or 4.500: "4,500" could be either.');
    await box(app, 'Value').clear();
    await app.button('Make dataset').click();
    await expect(app.page.getByRole('heading', { name: 'ratings (filtered)', level: 1 })).toBeVisible();
    await expect(app.page.getByRole('main')).toContainText('3.5');
  });
});

test('a graph’s screens show true values, and keep and undo what is drawn', async ({
  launch,
  folder,
  write,
}) => {
  const ids = range(24).map((at) => 10 + at);
  const edges = ids.slice(1).flatMap((id) => [`10,${id}`, `${id},${10 + (id % 5)}`]);
  const facts = ids.map((id, at) => `${id},${at % 6},${at === 0 ? 12345.67 : at}`);
  const project = path.join(folder, 'town.weft');
  const town = write('town.csv', ['source,target', ...edges].join('\n'));
  const nodes = write('facts.csv', ['id,louvain,balance', ...facts].join('\n'));
  await weftResult('pagerank', town, '--nodes', nodes, '--project', project);
  await weftResult('inspect', write('spare.csv', 'source,target\na,b\n'), '--project', project);
  const app = await launch(project);
  const { page } = app;
  const choose = async (name, text) => {
    await search(app, name).click();
    await page.getByRole('option', { name: text }).click();
  };

  await test.step('the explorer', async () => {
    await app.row('town').click();
    await app.openTab('Explore');
    await enter(search(app, 'Find a vertex'), '1');
    await expect(page.getByText('No such vertex. These are the closest:')).toBeVisible();
    await expect(page.getByText('Choose a vertex to start from')).toBeVisible();
    await enter(search(app, 'Find a vertex'), '10');
    await expect(page.getByRole('region', { name: 'Vertex' })).toContainText(/balance\s*12345\.67/);
    await enter(box(app, 'Fan-out'), '30');
    await choose('Colour', 'louvain');
    const legend = page.getByRole('group', { name: 'Legend' });
    await expect(legend).toContainText(/louvain\s*0\s*1\s*2\s*3\s*4\s*5/);
    await page.getByLabel('Its numbers are').getByText('Amount').click();
    await expect(legend).toContainText(/louvain.*\d – \d.*Size/);
    await app.menu('undo');
    await expect(page.getByRole('radio', { name: 'Category' })).toBeChecked();
  });

  await test.step('a filter by a shown score keeps its row, and the export is of the search just typed', async () => {
    await app.openTab('Vertices');
    const cells = app.tableRows('Vertices').first().getByRole('cell');
    await expect(cells.nth(1)).toHaveText('10');
    const score = await cells.nth(3).innerText();
    await app.button('Add filter').click();
    await choose('Column', 'PageRank');
    await choose('Test', '=');
    await enter(box(app, 'Value'), score.replace('.', ','));
    await expect(app.status()).toHaveText('1 vertex');
    await page.getByRole('main').locator('.n-tag .n-base-close').click();
    await expect(app.status()).toHaveText('24 vertices');
    await app.answer('save', path.join(folder, 'found.csv'));
    await box(app, 'Search vertices').evaluate(
      (input, button) => {
        input.value = '33';
        input.dispatchEvent(new Event('input'));
        button.click();
      },
      await app.button('Export table…').elementHandle(),
    );
    await page.getByText('Saved 1 vertex').waitFor();
  });

  await test.step('Undo goes to the last edit, and the drawing outlives its form', async () => {
    await app.row('spare').click();
    await page.keyboard.press('Delete');
    await expect(app.row('spare')).toHaveCount(0);
    await app.row('town').click();
    await app.button('New run').click();
    await app.openTab('Pattern count');
    const text = page.getByLabel('Pattern as text');
    await app.button('House').click();
    await app.button('Vertex a').press('ArrowUp');
    const drawing = () => page.getByRole('application').locator('.vertex').first().innerHTML();
    const [house, drawn] = [await text.inputValue(), await drawing()];
    await app.row('PageRank 1').click();
    await app.menu('new-run');
    await expect(text).toHaveValue(house);
    expect(await drawing()).toBe(drawn);

    await app.button('Clear the pattern').click();
    await expect(text).toHaveValue('');
    await app.menu('undo');
    await expect(text).toHaveValue(house);
    await app.button('Add a vertex').click();
    for (let presses = 0; presses < 6; presses++) await page.keyboard.press('Control+z');
    await expect(text).toHaveValue('triangle');
    expect((await app.request('project.state')).value.undo).toBe('Delete "spare"');

    await openInWizard(app, town);
    await page.getByLabel('Read as').getByText('Users and items').click();
    await page.keyboard.press('Control+z');
    expect((await app.request('project.state')).value.undo).toBe('Delete "spare"');

    await app.row('town').click();
    await app.menu('undo');
    await expect(app.row('spare')).toBeVisible();
  });
});

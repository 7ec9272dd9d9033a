import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { manyRatings } from '../support/many-ratings.ts';
import { findFile, zeroPartOf } from '../support/saved-projects.ts';
import { expect, test as base } from './support/app.ts';

const test = base.extend({
  /** A project with one graph and one finished run. */
  async study({ folder, write }, use) {
    const file = path.join(folder, 'study.weft');
    await weftResult('cliques', write('friends.txt', 'a b\nb c\nc a\n'), '--size', 3, '--project', file);
    await use(file);
  },
});

async function rename(app, from, to) {
  await app.row(from).click();
  await app.page.keyboard.press('F2');
  await app.page.getByRole('textbox', { name: 'Name' }).fill(to);
  await app.page.keyboard.press('Enter');
  await expect(app.row(to)).toBeVisible();
  await expect(app.page.getByRole('dialog')).toBeHidden();
}

const runsIn = async (file) => (await weftResult('show', file)).runs;
const messages = async (app) =>
  (await app.dialogsShown()).filter(({ kind }) => kind === 'message').map(({ message }) => message);

test('renames, notes and deletions can be undone, and are saved', async ({ launch, study }) => {
  const app = await launch(study);
  await rename(app, 'Cliques 1', '<b>Triangles</b>');
  await expect.poll(() => app.title()).toBe('study • – Weft');
  await app.menu('undo');
  await expect(app.row('Cliques 1')).toBeVisible();
  await expect.poll(() => app.title()).toBe('study – Weft');
  await app.menu('redo');

  await app.openTab('Notes');
  await app.page.getByRole('textbox', { name: 'Note' }).pressSequentially('Just the one.');
  await app.row('friends').click();
  await app.page.keyboard.press('Delete');
  await expect(app.page.getByRole('treeitem')).toHaveCount(0);
  await app.menu('undo');
  await expect(app.row('<b>Triangles</b>')).toBeVisible();

  // The command line adds a run to the file while it is open here.
  await weftResult('motifs', study, '--size', 3, '--project', study);
  await app.menu('save');
  await expect(app.page.getByText('Another program had changed this file')).toBeVisible();
  await expect(app.page.getByRole('treeitem')).toHaveCount(3);
  expect(await runsIn(study)).toMatchObject([
    { name: '<b>Triangles</b>', note: 'Just the one.' },
    { analysis: 'motifs' },
  ]);
});

test('a word added to a saved note is undone on its own', async ({ launch, study }) => {
  const app = await launch(study);
  await app.row('Cliques 1').click();
  await app.openTab('Notes');
  const note = app.page.getByRole('textbox', { name: 'Note' });
  await note.pressSequentially('Just the one');
  await app.menu('save');
  await expect(app.page.getByText(`Saved ${study}`)).toBeVisible();
  await note.pressSequentially(' triangle');
  await app.page.keyboard.press('Control+z');
  await expect(note).toHaveValue('Just the one');
  await app.page.keyboard.press('Control+Shift+z');
  await expect(note).toHaveValue('Just the one triangle');
  await app.menu('undo');
  await expect(note).toHaveValue('Just the one');
  await expect.poll(() => app.title()).toBe('study – Weft');
});

test('unsaved changes are asked about, and a failed save or open loses nothing', async ({
  launch,
  study,
  folder,
  write,
}) => {
  const app = await launch(study);
  await rename(app, 'Cliques 1', 'Kept');
  await app.answer('message', 'Cancel');
  await app.menu('new');
  await expect.poll(() => messages(app)).toEqual(['Save the changes to study?']);

  await app.answer('open', write('broken.weft', readFileSync(study).subarray(0, 900)));
  await app.menu('open');
  await expect(app.page.getByText('broken.weft is damaged')).toBeVisible();
  await expect(app.row('Kept')).toBeVisible();

  write('study.weft', 'no longer a project');
  for (const label of ['Save', 'Save As…']) await app.answer('message', label);
  await app.answer('save', path.join(folder, 'rescued'));
  await app.menu('new');
  await expect(app.page.getByRole('treeitem')).toHaveCount(0);
  expect((await messages(app)).at(-1)).toBe('The project was not saved.');

  await app.page
    .getByRole('region', { name: 'Recent projects' })
    .getByText('rescued', { exact: true })
    .click();
  await rename(app, 'Kept', 'Saved on quitting');
  await app.answer('message', 'Save');
  await app.quit();
  expect(await runsIn(path.join(folder, 'rescued.weft'))).toMatchObject([{ name: 'Saved on quitting' }]);
  expect(readdirSync(path.join(folder, 'user-data', 'working'))).toEqual([]);
});

test('after a kill, finished runs come back and training goes on from its checkpoint', async ({
  launch,
  study,
  folder,
  write,
}) => {
  await weftResult('inspect', write('many.csv', manyRatings()), '--project', study);
  const working = path.join(folder, 'user-data', 'working');
  const pointerFile = () =>
    path.join(
      working,
      readdirSync(working, { recursive: true }).find((name) => name.endsWith('latest.json')),
    );
  const checkpoint = () => JSON.parse(readFileSync(pointerFile(), 'utf8'));
  const start = async (app, dataset, fill) => {
    await app.row(dataset).click();
    await app.menu('new-run');
    await app.openTab('ALS');
    for (const [label, value] of Object.entries(fill))
      await app.page.getByRole('textbox', { name: label, exact: true }).fill(value);
    await app.page.getByRole('button', { name: /^(Start|Add to the queue)$/ }).click();
  };

  let app = await launch(study);
  await start(app, 'many', { Iterations: '2' });
  await start(app, 'many', { Iterations: '10000', Factors: '64' });
  await expect(() => expect(checkpoint()).toBeTruthy()).toPass();
  await app.kill();
  // A mark that only a run which goes on from this checkpoint can carry into its next.
  const marked = checkpoint();
  marked.state.history[0].trainRmse = 123;
  writeFileSync(pointerFile(), JSON.stringify(marked));
  const values = readFileSync(findFile(working, `${path.sep}value.npy`));
  zeroPartOf(findFile(working, `${path.sep}value.npy`));

  app = await launch();
  const offer = app.page.getByRole('dialog', { name: 'Recover your unsaved work?' });
  await expect(offer).toContainText('2 finished runs · 1 interrupted run');
  await offer.getByRole('button', { name: 'Recover' }).click();
  await app.row('ALS 1').click();
  expect(await messages(app)).toEqual(['Some working files were damaged.']);
  await expect(app.page.getByRole('figure', { name: 'Error by iteration' })).toBeVisible();
  await app.row('ALS 2').click();
  await app.button('Resume').click();
  await expect(() => expect(checkpoint().generation).toBeGreaterThan(marked.generation)).toPass();
  await expect(() => expect(checkpoint().state.history[0].trainRmse).toBe(123)).toPass({ timeout: 20_000 });

  await app.answer('message', 'Save');
  await app.quit();
  expect((await runsIn(study)).map(({ status }) => status)).toEqual(['done', 'done', 'interrupted']);
  expect(readFileSync(study).includes(values)).toBe(true);
});

test('a run, its dataset and the project are exported', async ({ launch, study, folder }) => {
  const app = await launch(study);
  const exported = async (subject, label, name) => {
    const file = path.join(folder, name);
    await app.row(subject).click();
    await app.answer('save', file);
    await app.menu('export');
    await app.button(label).click();
    await expect(app.page.getByText(`Exported ${file}`)).toBeVisible();
    return readFileSync(file, 'utf8');
  };
  expect(await exported('Cliques 1', 'Counts as CSV', 'counts.csv')).toBe('\uFEFFsize,count\n3,1\n');
  expect(await exported('Cliques 1', 'Counts as Parquet', 'counts.parquet')).toMatch(/^PAR1/);
  expect(await exported('Cliques 1', 'Chart: Cliques by size as PNG', 'chart.png')).toMatch(/^.PNG/);
  expect(
    await exported('friends', 'Graph with its attributes, results and positions as GraphML', 'graph.graphml'),
  ).toContain('<node id="a"/>');
  expect(await exported('friends', 'Report with all results and charts as HTML', 'report.html')).toContain(
    '<svg',
  );
});

import { specs } from '../../../electron/analyses/specs.ts';
import { expect } from './app.ts';
import { openInWizard } from './import-file.ts';

const samples = { ratings: 'Sample film ratings', graph: 'Sample paper citations' };

/** What an analysis needs, or what makes it brief. The rest run with their defaults. */
const parameters = {
  best: { models: ['popular', 'item-neighbours'] },
  blend: { models: ['popular', 'item-neighbours'] },
  als: { iterations: 3, factors: 8 },
  'implicit-als': { iterations: 2, factors: 8 },
  bayesian: { iterations: 2 },
  'star-gcn': { epochs: 1 },
  lightgcn: { epochs: 1 },
  match: { pattern: 'triangle', participation: true },
  path: { from: 'paper-0200', to: 'paper-0001', directed: false },
  flows: { within: '9' },
  frequent: { support: 150, maxEdges: 2 },
};

/** Opens every page, tab, dialog and kind of pop-up, and calls `visit` with a name for each. */
export async function walkScreens(app, write, visit) {
  const { page } = app;
  const main = page.getByRole('main');
  const seen = new Set();

  async function stop(name) {
    await expect(page.locator('[aria-busy=true]:not(canvas), main [role=progressbar]')).toHaveCount(0, {
      timeout: 90_000,
    });
    await visit(name);
  }
  async function popUp(name, opener, role) {
    await opener.click();
    await page.getByRole(role).first().waitFor();
    await stop(name);
    await page.keyboard.press('Escape');
    await expect(page.getByRole(role)).toHaveCount(0);
  }
  /** What to do on a tab before it shows all that it can. */
  const within = {
    async Network() {
      await page.getByRole('application', { name: 'Whole graph' }).press('PageDown');
      await popUp('saving a picture', app.button('Save picture'), 'menu');
    },
    async Explore() {
      await main.locator('.hubs button').first().click();
      await page.getByRole('application', { name: 'Neighbourhood' }).press('PageDown');
      await stop('a neighbourhood');
    },
    async Vertices() {
      await popUp('new filter', app.button('Add filter'), 'dialog');
      await popUp('columns', main.getByRole('button', { name: /^Columns/ }), 'dialog');
    },
    async Recommendations() {
      await main
        .getByRole('button', { name: /^User / })
        .first()
        .click();
      await main.getByRole('table', { name: 'Recommendations' }).locator('tbody tr').first().click();
      await stop('a user');
    },
    async 'New user'() {
      await main.getByRole('combobox', { name: 'Add an item' }).click();
      await page.getByRole('option').first().click();
      await popUp('restriction', app.button('Restrict'), 'dialog');
    },
  };
  /** Each tab is seen once for each `scope`, but the first always. */
  async function tabs(name, scope) {
    for (const [at, title] of (await main.getByRole('tab').allInnerTexts()).entries()) {
      if (at > 0 && seen.has(`${scope} ${title}`)) continue;
      seen.add(`${scope} ${title}`);
      if (at > 0) await main.getByRole('tab').nth(at).click();
      await stop(`${name}, ${title}`);
      if (!seen.has(title)) await within[title]?.();
      seen.add(title);
    }
    await main.getByRole('tab').first().click();
  }

  await stop('welcome');
  await openInWizard(app, write('scores.csv', 'user,item,rating\nann,a,1\nann,b,2\nbob,a,oops\nbob,b,4\n'));
  await app.answer('open', write('films.csv', 'movieId,title\na,Alpha\nb,Beta\n'));
  await app.button('Add a table…').click();
  await main.getByText('movieId, title').waitFor();
  await expect(app.button('Import')).toBeEnabled();
  await stop('import');
  await app.button('Import').click();
  await main.getByRole('tab', { name: 'Import report' }).click();
  await stop('import report');
  await app.drop(write('triangle.txt', 'a b\nb c\nc a\n'));
  await app.button('Import').click();
  await app.row('triangle').waitFor();

  const orders = Array.from({ length: 600 }, (_, at) => `c${at % 41},p${(at * at) % 37},${1.7e9 + 9e3 * at}`);
  await app.drop(write('orders.csv', ['customer,product,timestamp', ...orders].join('\n')));
  await app.button('Import').click();
  await app.row('orders').waitFor();
  await stop('event log');

  const payments = Array.from({ length: 90 }, (_, at) => `a${at % 7},a${(at * at) % 11},${10 + at},${at}`);
  await app.drop(write('payments.csv', ['source,target,amount,time', ...payments].join('\n')));
  await app.button('Import').click();
  await app.row('payments').waitFor();

  await app.request('dataset.addSamples');
  const ids = { trending: await app.idOf('orders'), flows: await app.idOf('payments') };
  for (const [kind, name] of Object.entries(samples)) ids[kind] = await app.idOf(name);
  await app.answer('open', write('lists.csv', 'user,item,rank\nviewer-0001,The Silent Orbit,1\n'));
  const own = {
    ...parameters,
    evaluate: { lists: (await app.request('runs.chooseFile', { title: '' })).value },
  };
  const runs = [];
  for (const { name: analysis, datasetKind } of [...specs, specs.find(({ name }) => name === 'als')]) {
    const datasetId = ids[analysis] ?? ids[datasetKind];
    const given = runs.length < specs.length ? own[analysis] : { factors: 4 };
    const request = { datasetId, analysis, parameters: given ?? {}, choice: { backend: 'cpu' } };
    const { value, failure } = await app.request('runs.start', [request]);
    expect(failure).toBeUndefined();
    runs.push(value[0]);
  }
  await app.row('ALS 2').getByLabel('Done').waitFor({ timeout: 120_000 });

  for (const [at, { label: title }] of specs.entries()) {
    await (await app.reveal(page.locator(`[id="row-${runs[at]}"]`))).click();
    await expect(main.getByRole('status').first()).toHaveText('Done');
    await tabs(title, 'run');
  }
  for (const [kind, name] of Object.entries(samples)) {
    await (await app.reveal(app.row(name))).click();
    await tabs(kind, kind);
    await app.button('New run').click();
    await tabs('new run', 'form');
  }

  await (await app.reveal(app.row('ALS 1'))).click();
  await popUp('export', app.button('Export…'), 'dialog');
  await popUp('actions', app.button('More actions'), 'menu');
  for (const action of ['Rename…', 'Make a graph of similar items…']) {
    await app.button('More actions').click();
    await popUp(action, page.getByRole('menuitem', { name: action }), 'dialog');
  }
  await app.button('Run with changes').click();
  await main.getByRole('button', { name: /^Advanced/ }).click();
  await popUp('a list of choices', main.getByRole('combobox', { name: 'Split' }), 'listbox');
  await app.button('Sweep…').click();
  await popUp('sweep', app.button('Vary a parameter'), 'menu');
  await app.menu('add-location');
  await main.getByLabel('Address').waitFor();
  await stop('location');
  for (const link of await page.getByRole('navigation').locator('footer button').all()) {
    await link.click();
    await stop(await link.innerText());
  }
}

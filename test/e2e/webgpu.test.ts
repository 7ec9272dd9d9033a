import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { seeded } from '../support/seeded.ts';
import { expect, test } from './support/app.ts';

const SOFTWARE_ADAPTER = ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader'];
/** The adapter compiles each shader on the CPU. */
const SLOWLY = { timeout: 100_000 };

/** Opens a project of `ratings` and `graph`, with WebGPU chosen on the Devices page. */
async function openOnWebGpu({ launch, write, folder }) {
  const random = seeded(3);
  const [ratings, edges] = [['user,item,rating'], []];
  for (let a = 0; a < 90; a++) {
    for (let b = 0; b < 40; b++) {
      const rating = 3 + Math.sin(a) * Math.cos(b) + (b % 3) / 2 + random() / 2;
      if (random() < 0.4) ratings.push(`u${a},i${b},${rating.toFixed(2)}`);
    }
    for (let b = 0; b < a; b++) if (random() < 0.05 + 1 / (b + 2)) edges.push(`${a} ${b}`);
  }
  const project = path.join(folder, 'study.weft');
  await weftResult(
    'inspect',
    write('ratings.csv', ratings.join('\n')),
    '--as',
    'ratings',
    '--project',
    project,
  );
  await weftResult('inspect', write('graph.txt', edges.join('\n')), '--as', 'graph', '--project', project);
  const app = await launch(...SOFTWARE_ADAPTER, project);
  await app.row('graph').waitFor();
  await app.button('Devices').click();
  await backend(app, 'WebGPU').check();
  return app;
}

const backend = ({ page }, title) => page.getByRole('radio', { name: new RegExp(`^${title}`) });

/** The page's copy of the project. */
const records = ({ page }) =>
  page.evaluate(() => {
    const { $pinia } = document.querySelector('#app').__vue_app__.config.globalProperties;
    const { datasets, runs } = $pinia.state.value['project-contents'];
    return { datasets, runs };
  });
const lastRun = async (app) => (await records(app)).runs.at(-1);

async function ended(app) {
  await expect.poll(async () => (await lastRun(app)).status, SLOWLY).not.toMatch(/queued|running/);
  return lastRun(app);
}

async function start(app, dataset, analysis, parameters, name) {
  const datasetId = (await records(app)).datasets.find((one) => one.name === dataset).id;
  const answer = await app.request('runs.start', [
    { datasetId, analysis, parameters, choice: { backend: name } },
  ]);
  expect(answer.failure).toBeUndefined();
  await expect.poll(async () => (await lastRun(app))?.id).toBe(answer.value[0]);
}

async function finished(app, ...request) {
  await start(app, ...request);
  const run = await ended(app);
  expect(run.failure).toBeUndefined();
  return run;
}

/** The Web Workers that are still there, once those that only looked for an adapter have gone. */
async function deviceWorker({ page }) {
  await expect.poll(() => page.workers().length).toBe(1);
  return page.workers()[0];
}

test(
  "WebGPU in the window gives the CPU's answers",
  { tag: '@chromium' },
  async ({ launch, write, folder }) => {
    test.slow();
    const app = await openOnWebGpu({ launch, write, folder });
    const { page } = app;
    await expect(page.getByLabel('Status')).toContainText(/WebGPU: .*software/);

    await app.row('ratings').click();
    await app.button('New run').click();
    await app.openTab('ALS');
    await page.getByRole('textbox', { name: 'Factors' }).fill('8');
    await app.button('Start').click();
    await expect(app.status()).toHaveText('Done', SLOWLY);
    await expect(page.getByText(/ on WebGPU/)).toBeVisible();
    const als = await lastRun(app);
    await deviceWorker(app);

    await app.row('graph').click();
    await app.button('New run').click();
    await app.openTab('Pattern count');
    await page.getByLabel('Pattern as text').fill('house');
    await app.button('Start').click();
    await expect(app.status()).toHaveText('Done', SLOWLY);
    const houses = await lastRun(app);
    expect([als.backend.name, houses.backend.name]).toEqual(['webgpu', 'webgpu']);

    const alsOnCpu = await finished(app, 'ratings', 'als', als.parameters, 'cpu');
    expect(Math.abs(als.result.testRmse - alsOnCpu.result.testRmse)).toBeLessThan(1e-3);
    expect(Math.abs(als.result.trainRmse - alsOnCpu.result.trainRmse)).toBeLessThan(1e-3);
    const { result } = await finished(app, 'graph', 'match', houses.parameters, 'cpu');
    expect(Number(result.subgraphs)).toBeGreaterThan(1000);
    expect(houses.result).toMatchObject({ subgraphs: result.subgraphs, embeddings: result.embeddings });

    // Houses are counted by a formula, and this by a search.
    const tree = { pattern: 'a-b, a-c, a-d, b-e, b-f' };
    const searched = await finished(app, 'graph', 'match', tree, 'webgpu');
    expect(searched.result.subgraphs).toBe(
      (await finished(app, 'graph', 'match', tree, 'cpu')).result.subgraphs,
    );

    // This one queues its operations in batches.
    const ranks = await finished(app, 'graph', 'pagerank', {}, 'webgpu');
    const automatic = await finished(app, 'graph', 'pagerank', {}, 'auto');
    expect(ranks.result.scores).toMatchObject(
      automatic.result.scores.map(({ id, score }) => ({ id, score: expect.closeTo(score, 5) })),
    );
    expect(automatic.backend.name).not.toBe('webgpu');

    // A question about a result, from another of the engine's threads.
    await expect.poll(() => page.workers().length).toBe(0);
    await app.row(als.name).click();
    await app.openTab('Batch');
    await app.answer('save', path.join(folder, 'lists.csv'));
    await Promise.all([page.waitForEvent('worker'), app.button('Export lists…').click()]);
    await expect(page.getByText(/Exported 900 rows/)).toBeVisible(SLOWLY);
    expect(readFileSync(path.join(folder, 'lists.csv'), 'utf8')).toContain('u89');
  },
);

test('a run outlives a cancel, a reload, a crash and the loss of its device', async ({
  launch,
  write,
  folder,
}) => {
  test.slow();
  const app = await openOnWebGpu({ launch, write, folder });
  const { page } = app;
  const parameters = { factors: 4, iterations: 2000 };
  const iterations = async () => (await lastRun(app)).history.length;
  async function underWay() {
    // Away from the charts, which the software adapter would have to draw too.
    await app.openTab('Details');
    await expect(app.status()).toHaveText('Running');
    const before = await iterations();
    await expect.poll(iterations, SLOWLY).not.toBe(before);
  }

  await start(app, 'ratings', 'als', parameters, 'webgpu');
  await app.row('ALS 1').click();
  await underWay();
  await app.cancelPromptly();
  await app.button('Resume').click();
  await underWay();

  await page.reload();
  await expect(page.getByText('The device failed during ALS 1')).toBeVisible();
  await app.button('Show the run').click();
  await expect(page.getByText(/The window was reloaded or crashed/)).toBeVisible();
  await app.button('Try again').click();
  await underWay();

  // A checkpoint's folder may go while it is being listed.
  await expect(() => expect(readdirSync(folder, { recursive: true }).join()).toContain('latest.json')).toPass(
    SLOWLY,
  );
  await (
    await deviceWorker(app)
  ).evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return createCommandEncoder.call(this);
    };
  });
  await expect(page.getByText(/The WebGPU device was lost/)).toBeVisible();
  const lost = await lastRun(app);
  await app.button('Go on with the CPU').click();
  await expect(app.status()).toHaveText('Done', SLOWLY);
  const resumed = await lastRun(app);
  const fresh = await finished(app, 'ratings', 'als', parameters, 'cpu');
  expect(resumed.backend.name).toBe('cpu');
  // The two backends round differently, which shows whose first iteration this is.
  expect(resumed.history[0]).toEqual(lost.history[0]);
  expect(resumed.history[0]).not.toEqual(fresh.history[0]);
  expect(Math.abs(resumed.result.testRmse - fresh.result.testRmse)).toBeLessThan(1e-3);

  // An idle device goes with the page too, which the next run must not notice.
  await finished(app, 'graph', 'cliques', { size: 3 }, 'webgpu');
  await page.reload();
  await app.row('graph').waitFor();
  await finished(app, 'graph', 'cliques', { size: 3 }, 'webgpu');

  await start(app, 'ratings', 'als', parameters, 'webgpu');
  await expect.poll(async () => (await lastRun(app)).backend?.name).toBe('webgpu');
  // Playwright lets go of a page that crashes, so the new one is read from the main process.
  const shown = (crash) =>
    app.electron.evaluate(async ({ BrowserWindow }, crash) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      if (!crash) return webContents.executeJavaScript('document.body.innerText');
      webContents.forcefullyCrashRenderer();
      await new Promise((resolve) => webContents.once('did-finish-load', resolve));
    }, crash);
  await shown(true);
  await expect.poll(() => shown(false)).toContain('The device failed during ALS 3');
});

test('the Devices page says what is missing, times the rest, and remembers', async ({ launch }) => {
  let app = await launch();
  await app.button('Devices').click();
  await expect(backend(app, 'WebGPU')).toBeDisabled();
  await expect(backend(app, 'WebGPU')).toHaveAccessibleName(/No WebGPU adapter was found/);
  await app.button('Test the speed').click();
  await expect(app.page.getByRole('row', { name: /^CPU .* ratings\/s .* edges\/s .*B\/s$/ })).toBeVisible();
  await backend(app, 'CPU').check();
  await app.quit();

  app = await launch(...SOFTWARE_ADAPTER);
  await app.button('Devices').click();
  await expect(backend(app, 'CPU')).toBeChecked();
  await expect(backend(app, 'Automatic')).toHaveAccessibleName(/Chosen here: (CPU|CUDA)/);
  await app.button('Test the speed').click();
  await expect(app.page.getByRole('row', { name: /^WebGPU .* ratings\/s/ })).toBeVisible(SLOWLY);
});

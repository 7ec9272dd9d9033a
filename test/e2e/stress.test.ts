import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { specs as catalogue } from '../../electron/analyses/specs.ts';
import { weftResult } from '../support/cli.ts';
import { manyRatings } from '../support/many-ratings.ts';
import { seeded } from '../support/seeded.ts';
import { expect, test } from './support/app.ts';
import { expectNoStall, holdings } from './support/gauges.ts';
import { importFile } from './support/import-file.ts';
import { openEveryScreen, startAndCancel } from './support/in-page.ts';

const [RATINGS, GRAPH] = ['Sample film ratings', 'Sample paper citations'];
const choice = { backend: 'cpu', threads: 2 };
// Outside lists come from a file, which the page may name only after a dialog.
const specs = catalogue.filter(({ name }) => name !== 'evaluate');

/** The samples have no times, so these analyses get a table of their own, with this header. */
const timedTables = { trending: 'user,item,timestamp', flows: 'source,target,timestamp' };
const timedRows = Array.from(
  { length: 3000 },
  (_, at) => `n${at % 97},n${(at * at) % 89},${1.7e9 + 600 * at}`,
);

/** Parameters that end in a moment, and ones that are still at work when the cancel comes. Others run on their defaults. */
const workloads = {
  best: [{ models: ['popular'] }, { goal: 'ratings' }],
  blend: [{ models: ['popular', 'item-neighbours'] }, { models: ['lightgcn'] }],
  als: [{ factors: 4, iterations: 2 }, { iterations: 10_000 }],
  'implicit-als': [{ factors: 4, iterations: 1 }, { iterations: 10_000 }],
  'star-gcn': [{ epochs: 1, blocks: 1, hidden: 4, output: 4, embedding: 4 }, { batches: 'sampled' }],
  lightgcn: [{ epochs: 1, factors: 4, negatives: 1 }, { earlyStopping: false }],
  cliques: [{ maxSize: 3 }, {}],
  motifs: [{ size: 3 }, { size: 5, randomGraphs: 10_000 }],
  match: [{ pattern: 'triangle' }, { pattern: 'cycle-8', participation: true }],
  flows: [
    { kind: 'cycle', within: '1d' },
    { kind: 'cycle', within: '30d', upTo: 8 },
  ],
  frequent: [{ maxEdges: 1 }, { support: 1, maxEdges: 7 }],
  pagerank: [{}, { damping: 0.999999, tolerance: 1e-13, directed: true, maxIterations: 1e7 }],
  path: [
    { from: 'paper-0200', to: 'paper-0001' },
    { from: 'paper-0001', to: 'paper-0200' },
  ],
  propagate: [{ holdOut: 0.2 }, { holdOut: 0.99, tolerance: 1e-13 }],
  components: [{}, { strong: true }],
  measures: [{ clustering: false }, { strong: true }],
};

const keysToNewestRun = {
  ratings: ['Home', 'ArrowRight', 'ArrowDown'],
  graph: ['Home', 'ArrowLeft', 'ArrowDown', 'ArrowDown'],
};

async function ask(app, name, input) {
  const { value, failure } = await app.request(name, input);
  expect(failure).toBeUndefined();
  return value;
}

/** Adds the samples, and returns a function that makes a request for a run on the one that suits it. */
async function addSamples(app, folder) {
  await ask(app, 'dataset.addSamples');
  const timed = {};
  for (const [analysis, header] of Object.entries(timedTables)) {
    const file = path.join(folder, `for-${analysis}.csv`);
    writeFileSync(file, [header, ...timedRows].join('\n'));
    await importFile(app, file);
    timed[analysis] = await app.idOf(`for-${analysis}`);
  }
  const [ratings, graph] = [await app.idOf(RATINGS), await app.idOf(GRAPH)];
  return (analysis, parameters) => {
    const { datasetKind } = specs.find(({ name }) => name === analysis);
    return { datasetId: timed[analysis] ?? { ratings, graph }[datasetKind], analysis, parameters, choice };
  };
}

const workingFolders = (folder) => readdirSync(path.join(folder, 'user-data', 'working'));

test(
  '200 runs are cancelled at random, and nothing stalls, fails or leaks',
  { tag: '@soak' },
  async ({ app, folder }) => {
    test.skip(process.platform !== 'linux', 'What a process holds is read from /proc.');
    const random = seeded(10);
    const held = [];
    for (const count of [50, 150]) {
      const request = await addSamples(app, folder);
      const steps = Array.from({ length: count }, (_, at) => {
        const { name, datasetKind } = specs[at % specs.length];
        return {
          request: request(name, workloads[name]?.[random() < 0.3 ? 0 : 1] ?? {}),
          keys: random() < 0.15 && !timedTables[name] ? keysToNewestRun[datasetKind] : [],
          underWay: random() < 0.15,
          cancelAfter: 100 * random() ** 4,
          atOnce: random() < 0.5,
        };
      });
      await expectNoStall(app, folder, () => app.page.evaluate(startAndCancel, steps));

      const file = path.join(folder, `${count}.weft`);
      await app.saveAs(file);
      const { runs } = await weftResult('show', file);
      expect(runs).toHaveLength(count);
      expect(runs.filter(({ status }) => status !== 'done' && status !== 'cancelled')).toEqual([]);

      await app.menu('new');
      await expect(app.page.getByRole('treeitem')).toHaveCount(0);
      await expect.poll(async () => (await holdings(app)).projectFiles).toEqual([]);
      expect(workingFolders(folder)).toHaveLength(1);
      held.push(await holdings(app));
    }
    // What the second round of runs may leave behind: room for one more worker, and for newly compiled code.
    const allowed = { threads: 20, handles: 20, megabytes: 100, pageMegabytes: 8, pageNodes: 300 };
    for (const [name, most] of Object.entries(allowed))
      expect(held[1][name] - held[0][name], name).toBeLessThan(most);
  },
);

test('datasets in use are deleted and brought back, and quitting in a run loses nothing', async ({
  launch,
  folder,
  write,
}) => {
  const file = path.join(folder, 'study.weft');
  await weftResult('inspect', write('many.csv', manyRatings()), '--project', file);
  await weftResult('inspect', write('few.csv', 'user,item,rating\nu1,i1,4\nu2,i4,2\n'), '--project', file);
  const app = await launch(file);
  const [many, few] = [await app.idOf('many'), await app.idOf('few')];
  const status = (name, title) => expect(app.row(name).getByLabel(title)).toBeVisible();
  const training = () => expect.poll(async () => (await ask(app, 'runs.live'))?.progress).toBeTruthy();
  const als = (iterations) => ({
    datasetId: many,
    analysis: 'als',
    parameters: { factors: 8, iterations, testDataset: few },
    choice,
  });
  const endless = { ...als(10_000), parameters: { ...als(10_000).parameters, factors: 128 } };
  const [, long, queued] = await ask(app, 'runs.start', [als(2), endless, als(2)]);
  await status('ALS 2', 'Running');
  await training();

  // The test set goes: the run that has it open carries on, and the next says what it lacks.
  await ask(app, 'project.delete', { ids: [few] });
  await expect(app.row('few')).toBeHidden();
  await ask(app, 'runs.cancel', { ids: [long] });
  await status('ALS 2', 'Cancelled');
  await status('ALS 3', 'Failed');
  await app.row('ALS 3').click();
  await expect(app.page.getByText(/test dataset.*no longer in the project/i)).toBeVisible();
  await ask(app, 'project.undo');
  await ask(app, 'runs.resume', { id: queued });
  await status('ALS 3', 'Done');

  // The training set goes, under a run and under a tab that is still asking for its picture.
  await ask(app, 'runs.resume', { id: long });
  await training();
  await app.row('many').click();
  await app.openTab('Matrix');
  await ask(app, 'project.delete', { ids: [many] });
  await expect(app.page.getByRole('treeitem')).toHaveCount(1);
  await expect.poll(() => ask(app, 'runs.live')).toBeNull();
  await ask(app, 'project.undo');
  await status('ALS 2', 'Interrupted');

  await ask(app, 'runs.resume', { id: long });
  await ask(app, 'runs.start', [als(2)]);
  await training();
  await app.answer('message', 'Save');
  await app.quit();
  expect(app.process.exitCode).toBe(0);
  expect(workingFolders(folder)).toEqual([]);
  const { datasets, runs } = await weftResult('show', file);
  expect(datasets.map(({ name }) => name)).toEqual(['many', 'few']);
  expect(runs.map(({ status }) => status)).toEqual(['done', 'interrupted', 'done', 'interrupted']);
  expect(runs[2].result.testRmse).toBe(runs[0].result.testRmse);
});

test('every screen opens during a run without a stall', { tag: '@soak' }, async ({ app, folder }) => {
  const { page } = app;
  // Tall enough for the sidebar to draw a row for every run.
  await page.setViewportSize({ width: 1280, height: 480 + 40 * specs.length });
  const request = await addSamples(app, folder);
  const brief = specs.map(({ name }) => request(name, workloads[name]?.[0] ?? {}));
  await ask(app, 'runs.start', [
    ...brief,
    request('motifs', { size: 5 }),
    request('motifs', workloads.motifs[1]),
  ]);
  await expect(app.row('Motif census 3').getByLabel('Running')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole('tree').getByLabel('Done')).toHaveCount(brief.length + 1);
  const names = [RATINGS, GRAPH, 'Motif census 2', ...specs.map(({ label }) => `${label} 1`)];
  await expectNoStall(app, folder, async () => {
    const opened = await page.evaluate(openEveryScreen, names);
    expect(opened).toEqual(expect.arrayContaining(['Matrix', 'Diagnostics', 'Pattern count']));
  });
  await expect(app.row('Motif census 3').getByLabel('Running')).toBeVisible();
});

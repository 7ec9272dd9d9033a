// The window, the command and the library ask one engine, and so give one answer.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openProject } from '../../electron/library/index.ts';
import { weftResult } from '../support/cli.ts';
import { openDesk } from '../support/desk.ts';
import { writeFilmClub } from '../support/film-club.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-faces-'));
const at = (name) => path.join(folder, name);
const read = (name) => readFileSync(at(name), 'utf8').replace(/^\uFEFF/, '');
const [ratingsFile] = writeFilmClub(folder);
const [saved, choice] = [at('club.weft'), { backend: 'cpu' }];
let library, dataset, run;

beforeAll(async () => {
  library = await openProject();
  dataset = await library.load(ratingsFile, { sideTables: [{ file: at('films.csv') }] });
  run = await library.run(dataset, 'als', { factors: 3, iterations: 4 }, choice);
  await library.save(saved);
});
afterAll(async () => {
  await library.close();
  rmSync(folder, { recursive: true, force: true });
});

/** A window with the saved project open. `ask` gives the value of a call or of a job. */
async function openWindow() {
  const desk = openDesk(mkdtempSync(at('window-')));
  const ask = async (name, input) => {
    const { value, failure } = await desk.job(name, input);
    if (failure) throw new Error(failure.message);
    return value;
  };
  desk.dialogs.open.mockResolvedValue([saved]);
  await ask('project.open', {});
  return { ...desk, ask };
}

it('filters alike', async () => {
  const { ask } = await openWindow();
  const filter = { minValue: 4, minUserRatings: 6 };
  const { summary } = await library.filter(dataset, filter);
  expect(summary.ratings).toBeLessThan(dataset.summary.ratings);
  expect([
    (await library.load(ratingsFile, filter)).summary,
    (await ask('dataset.filter', { datasetId: dataset.id, filter })).summary,
    await weftResult('inspect', ratingsFile, '--min-value', 4, '--min-user-ratings', 6),
  ]).toEqual([summary, summary, summary]);
});

it('answers the questions of a model alike', async () => {
  const { ask } = await openWindow();
  const list = { runId: run.id, top: 4, restriction: { deny: ['s9'] } };
  const [options, flags] = [{ top: 4, deny: ['s9'] }, ['--top', 4, '--deny-item', 's9']];
  const ratings = [{ item: 'c1', value: 5 }];
  for (const answers of [
    [
      await library.recommend(run, 'u0', { ...options, explain: true, includeSeen: true }),
      await ask('model.recommend', { ...list, user: 'u0', explain: true, includeSeen: true }),
      await weftResult('recommend', saved, '--for', 'u0', '--explain', '--include-seen', ...flags),
    ],
    [
      await library.recommendToNewUser(run, ratings, options),
      await ask('model.recommendToNewUser', { ...list, ratings }),
      await weftResult('recommend', saved, '--rate', 'c1=5', ...flags),
    ],
    [
      await library.similar(run, 's1', options),
      await ask('model.similar', { ...list, item: 's1' }),
      await weftResult('recommend', saved, '--similar', 's1', ...flags),
    ],
  ]) {
    const [first, ...others] = answers.map(({ items }) => items);
    expect(first).toHaveLength(4);
    expect(others).toEqual([first, first]);
  }
});

it('keeps to the restriction that the window saved, unless another is given', async () => {
  const { ask, dialogs } = await openWindow();
  const allow = { picked: [{ id: 'c3', name: 'c3' }] };
  await ask('model.changeLists', { datasetId: dataset.id, changes: { allow } });
  dialogs.save.mockResolvedValue(at('restricted.weft'));
  await ask('project.save', { as: true });
  const opened = await openProject(at('restricted.weft'));
  const lists = [
    await opened.recommend(run, 'u0'),
    await ask('model.recommend', { runId: run.id, user: 'u0' }),
    await weftResult('recommend', at('restricted.weft'), '--for', 'u0'),
  ];
  expect(lists.map(({ items }) => items.map(({ id }) => id))).toEqual([['c3'], ['c3'], ['c3']]);
  expect((await opened.recommend(run, 'u0', { minRatings: 0 })).items).toHaveLength(10);
  await opened.close();
});

it('writes the same files', async () => {
  const { ask, dialogs } = await openWindow();
  writeFileSync(at('pairs.csv'), 'user,item\nu0,s9\nu1,nothing\n');
  dialogs.open.mockResolvedValue([at('pairs.csv')]);
  dialogs.save.mockResolvedValue(at('window.csv'));
  const { source, pairs } = await ask('model.scorePairs', { runId: run.id });
  expect((await library.scorePairs(run, at('pairs.csv'))).pairs).toEqual(pairs);
  expect(await library.exports(run)).toEqual(await ask('export.offers', { subjectId: run.id }));
  const out = at('library.csv');
  for (const [write, name, input, words] of [
    [
      () => library.export(out, { what: 'item-factors' }),
      'export.write',
      { subjectId: run.id, name: 'item-factors', format: 'csv' },
      ['export', saved, '--what', 'item-factors'],
    ],
    [
      () => library.recommendToAll(run, out, { top: 2, ...choice }),
      'model.exportTopLists',
      { runId: run.id, top: 2 },
      ['recommend', saved, '--all', '--top', 2],
    ],
    [
      () => library.scorePairs(run, at('pairs.csv'), { out }),
      'model.exportPairs',
      { runId: run.id, source },
      ['recommend', saved, '--pairs', at('pairs.csv')],
    ],
  ]) {
    await Promise.all([write(), ask(name, input), weftResult(...words, '--out', at('command.csv'))]);
    expect([read('window.csv'), read('command.csv')]).toEqual([read('library.csv'), read('library.csv')]);
  }
  await expect(library.export(at('none.graphml'))).rejects.toThrow('nothing to export');
});

it('sweeps to the same winner, and refits it alike', async () => {
  const { ask } = await openWindow();
  const fixed = { iterations: 3, seed: 7 };
  const lambda = { from: 0.01, to: 1, scale: 'log' };
  const swept = await library.sweep(
    dataset,
    'als',
    { fixed, vary: { factors: [2, 3], lambda }, random: 3 },
    choice,
  );
  const axes = [
    { parameter: 'factors', values: [2, 3] },
    { parameter: 'lambda', ...lambda, steps: 5 },
  ];
  const request = { datasetId: dataset.id, analysis: 'als', fixed, axes, random: { trials: 3 }, choice };
  const { sweep, ids } = await ask('sweep.start', request);
  for (const id of [...ids, ...(await ask('runs.waiting'))]) await ask('runs.ended', { id });
  const byCommand = await weftResult(
    ...['sweep', ratingsFile, '--iterations', 3, '--seed', 7, '--random', 3, '--backend', 'cpu'],
    ...['--vary', 'factors=2,3', '--vary', 'lambda=0.01..1:log', '--project', at('swept.weft')],
  );
  const ranking = ({ settings, chosenBy }) =>
    settings.map(({ parameters, metrics }) => [parameters, metrics[chosenBy]]);
  const { summary } = await ask('sweep.summary', sweep);
  expect(swept.settings).toHaveLength(3);
  expect([ranking(summary), ranking(byCommand)]).toEqual([ranking(swept), ranking(swept)]);
  expect(swept.winner.parameters).toMatchObject({ ...swept.best.parameters, validationFraction: 0 });

  const { result } = await library.refit(swept.winner, choice);
  expect(result.trainRows).toBe(dataset.rows);
  expect(await weftResult('refit', at('swept.weft'), '--backend', 'cpu')).toEqual(result);
});

it('stops all of a sweep on a signal', async () => {
  const controller = new AbortController();
  const plan = { fixed: { iterations: 1000, factors: 100, solver: 'exact' }, vary: { lambda: [1, 2] } };
  const options = { ...choice, signal: controller.signal, onProgress: () => controller.abort() };
  await expect(library.sweep(dataset, 'als', plan, options)).rejects.toMatchObject({ code: 'cancelled' });
  expect(library.runs.slice(-2).map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
});

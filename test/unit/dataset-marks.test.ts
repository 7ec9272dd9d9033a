// What a user says of a dataset after its import: which numbers are categories, and how its lists are restricted.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { history, overview } from '../../electron/analyses/recommenders/questions/lookup.ts';
import { looksLikeCategory } from '../../electron/common/datasets/categories.ts';
import { Engine } from '../../electron/engine/api/engine.ts';
import { importFile } from '../../electron/engine/import/import-file.ts';
import { Dispatcher } from '../../electron/main/desk/dispatcher.ts';
import { askModel } from '../support/ask-model.ts';
import { weftResult } from '../support/cli.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { quietMonitor } from '../support/saved-projects.ts';
import { apiOf } from '../../electron/engine/api/api.ts';

it.each([
  ['modularity_class', [0, 7, 7, 31], true],
  ['departmentId', [12, 90, NaN], true],
  ['louvain', [0, 1, 2, 2, 1, 0], true],
  ['value', [1, 2, 1, 2], true],
  ['community size', [1, 2, 1, 2], false],
  ['age', [0, 1, 2, 2, 1, 0], false],
  ['cluster', [0.5, 1], false],
  ['papers', [1, 2, 9, 1, 1, 2], false],
  ['order', [0, 1, 2, 3], false],
  ['empty', [NaN], false],
])('%s of %j is a category: %s', (name, values, expected) =>
  expect(looksLikeCategory(name, values)).toBe(expected),
);

describe('a shop’s project', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-marks-'));
  const at = (name) => path.join(folder, name);
  const sandbox = new Sandbox();
  let engine, dispatcher, datasetId, run;
  const ask = async (name, input) => {
    const { value, failure } = await dispatcher.handle(name, { datasetId, ...input });
    if (failure) throw new Error(failure.message);
    return value;
  };

  beforeAll(async () => {
    const rows = range(8).flatMap((user) => [0, 1, 2].map((step) => `u${user},i${(user + step) % 8},0.1`));
    writeFileSync(
      at('sales.csv'),
      ['user,item,rating', ...rows, 'rich,i0,250000.01', 'rich,i1,20000001'].join('\n'),
    );
    writeFileSync(
      at('goods.csv'),
      ['item,aisle,year', ...range(8).map((n) => `i${n},${n % 4},${2000 + n}`)].join('\n'),
    );
    const options = { kind: 'ratings', sideTables: [{ file: at('goods.csv') }] };
    const request = { file: at('sales.csv'), options, workingFolder: sandbox.project.folder };
    const dataset = sandbox.project.addDataset(await importFile(request, quietMonitor()));
    datasetId = dataset.id;
    run = await sandbox.run(dataset, 'als', { factors: 2, lambda: 1, testFraction: 0 });
    engine = new Engine(sandbox.project);
    const desktop = { dialogs: {}, userDataFolder: folder, showDocument() {} };
    dispatcher = new Dispatcher(apiOf(engine), desktop, () => {});
  });
  afterAll(async () => {
    await engine.close();
    sandbox.close();
    rmSync(folder, { recursive: true });
  });

  it('shows a history’s values, and the scale, as they were given', async () => {
    const valuesOf = async (user) =>
      (await askModel(sandbox, run, history, { user, start: 0, count: 5 })).rows.map(({ value }) => value);
    expect(await valuesOf('rich')).toEqual([20000001, 250000.01]);
    expect(await valuesOf('u0')).toEqual([0.1, 0.1, 0.1]);
    expect((await askModel(sandbox, run, overview)).scale.least).toBe(0.1);
  });

  it('takes a mark over the data’s suggestion, until it is undone', async () => {
    const types = async () => (await askModel(sandbox, run, overview)).facets.map(({ type }) => type);
    expect(await ask('dataset.categories', { owner: 'items' })).toEqual(['aisle']);
    expect(await types()).toEqual(['text', 'number']);
    await ask('dataset.markCategory', { owner: 'items', name: 'aisle', category: false });
    await ask('dataset.markCategory', { owner: 'items', name: 'year', category: true });
    expect(await ask('dataset.categories', { owner: 'items' })).toEqual(['year']);
    expect(await types()).toEqual(['number', 'text']);
    sandbox.project.edits.undo();
    expect(await ask('dataset.categories', { owner: 'items' })).toEqual([]);
    await expect(ask('dataset.markCategory', { owner: 'users', name: 'year' })).rejects.toThrow(
      'no attribute',
    );
  });

  it('gives the command the restriction that the window saved, unless a flag replaces it', async () => {
    await ask('model.changeLists', { changes: { where: ['aisle = 3'], top: 1 } });
    await ask('model.changeLists', { changes: { deny: { picked: [{ id: 'i3', name: 'i3' }] } } });
    await ask('model.changeLists', { changes: { top: undefined } });
    await apiOf(engine).project.write({ file: at('shop.weft') });
    const listed = async (...flags) =>
      (await weftResult('recommend', at('shop.weft'), '--for', 'u0', ...flags)).items.map(({ id }) => id);
    expect(await listed()).toEqual(['i7']);
    expect(await listed('--min-ratings', 0)).toHaveLength(5);
    await weftResult('export', at('shop.weft'), '--what', 'recommendations', '--out', at('lists.csv'));
    const rows = readFileSync(at('lists.csv'), 'utf8').trim().split('\n').slice(1);
    expect(rows.map((row) => row.split(',')[1])).toEqual(Array(6).fill('i7'));
  });
});

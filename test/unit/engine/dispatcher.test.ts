import fc from 'fast-check';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { diffProject, patchProject } from '../../../electron/common/project/delta.ts';
import { Engine } from '../../../electron/engine/api/engine.ts';
import { Project } from '../../../electron/engine/project/project.ts';
import { Dispatcher } from '../../../electron/main/desk/dispatcher.ts';
import { apiOf } from '../../../electron/engine/api/api.ts';

describe('the dispatcher', () => {
  let folder, engine, dispatcher, events, dialogs;
  beforeEach(() => {
    folder = mkdtempSync(path.join(tmpdir(), 'weft-dispatcher-'));
    engine = new Engine(Project.create(folder));
    events = [];
    dialogs = { message: vi.fn() };
    const desktop = { dialogs, userDataFolder: folder, showDocument() {} };
    dispatcher = new Dispatcher(apiOf(engine), desktop, (name, payload) => events.push({ name, payload }));
  });
  afterEach(async () => {
    await engine.close();
    rmSync(folder, { recursive: true, force: true });
  });

  const sent = (name) => events.filter((event) => event.name === name).map(({ payload }) => payload);
  const outcomeOf = ({ value: id }) =>
    vi.waitUntil(() => sent('shell.jobEnded').find((event) => event.id === id)?.outcome, 60_000);

  it('refuses requests that are not declared, and input that does not fit them', async () => {
    for (const name of [
      '',
      'runs',
      'runs.nothing',
      'constructor',
      'runs.constructor',
      '__proto__.toString',
    ]) {
      expect((await dispatcher.handle(name, {})).failure.message).toContain('There is no request');
    }
    for (const input of [undefined, 'x', { ids: 'x' }, { ids: ['../elsewhere'] }]) {
      expect((await dispatcher.handle('runs.cancel', input)).failure.message).toContain('is not valid');
    }
  });

  it('takes a path only once the user has chosen it, and holds commands until the window listens', async () => {
    const file = path.join(folder, 'missing.weft');
    expect((await dispatcher.handle('project.open', { path: file })).failure.message).toContain(
      'was not chosen',
    );
    dispatcher.openFiles([file]);
    expect(sent('shell.command')).toEqual([]);
    await dispatcher.handle('shell.ready');
    expect(sent('shell.command')).toEqual([{ name: 'open-project', path: file }]);
    const { failure } = await outcomeOf(await dispatcher.handle('project.open', { path: file }));
    expect(failure.message).toContain('missing.weft');
    expect(failure.message).not.toContain('was not chosen');
  });

  it('keeps from the page the calls of the host, and every call that names a file to write', async () => {
    const file = path.join(folder, 'mine.csv');
    dispatcher.openFiles([file]);
    for (const name of ['project.read', 'project.write', 'project.enter', 'spark.use'])
      expect((await dispatcher.handle(name, { file })).failure.message).toContain('There is no request');
    const { failure } = await dispatcher.handle('model.writeTopLists', { runId: 'any', out: { file } });
    expect(failure.message).toContain('writes only files that you name');
  });

  it('holds a run’s file parameter to the same rule', async () => {
    const file = path.join(folder, 'factors.npy');
    const request = [{ datasetId: 'gone', analysis: 'als', parameters: { startFactors: file }, choice: {} }];
    expect((await dispatcher.handle('runs.start', request)).failure.message).toContain('was not chosen');
    const axes = [{ parameter: 'startFactors', values: [file] }];
    const sweep = await dispatcher.handle('sweep.start', { ...request[0], fixed: {}, axes });
    expect(sweep.failure.message).toContain('was not chosen');
    dispatcher.openFiles([file]);
    expect((await dispatcher.handle('runs.start', request)).failure.message).toContain(
      'no longer in the project',
    );
  });

  it('asks once before resumed runs read a file that only the project names', async () => {
    const { value: datasets } = await outcomeOf(await dispatcher.handle('dataset.addSamples'));
    const startFactors = path.join(folder, 'factors.npy');
    const request = {
      datasetId: datasets[0],
      analysis: 'als',
      parameters: { startFactors },
      choice: { backend: 'cpu' },
    };
    const ids = engine.runs.start([request, request]).map(({ id }) => id);
    engine.runs.cancel(ids);
    const statuses = () => Promise.all(ids.map(async (id) => (await engine.runs.ended(id)).status));
    const resume = () => Promise.all(ids.map((id) => dispatcher.handle('runs.resume', { id })));
    expect(await statuses()).toEqual(['cancelled', 'cancelled']);

    dialogs.message.mockResolvedValue(0);
    await resume();
    expect(dialogs.message.mock.calls).toEqual([[expect.objectContaining({ detail: startFactors })]]);
    expect(await statuses()).toEqual(['cancelled', 'cancelled']);

    dialogs.message.mockResolvedValue(1);
    await resume();
    await statuses();
    await resume();
    expect(dialogs.message).toHaveBeenCalledTimes(2);
    expect((await engine.runs.ended(ids[1])).failure.message).toContain('factors.npy');
  });

  it('cancels a job, and sends only what changed', async () => {
    await dispatcher.handle('shell.ready');
    const job = await dispatcher.handle('dataset.addSamples');
    await dispatcher.handle('shell.cancelJob', { id: job.value });
    expect((await outcomeOf(job)).failure.code).toBe('cancelled');
    expect(engine.project.contents.datasets).toEqual([]);

    const { value: ids } = await outcomeOf(await dispatcher.handle('dataset.addSamples'));
    await dispatcher.handle('project.rename', { id: ids[1], name: 'Papers' });
    const deltas = sent('shell.projectChanged');
    expect(deltas.at(-1).datasets).toEqual({ put: [engine.project.contents.datasets[1]] });
    expect(deltas.reduce(patchProject, undefined).datasets).toEqual(engine.project.contents.datasets);
  });
});

it('a delta turns any list of records into any other', () => {
  const records = Array.from({ length: 6 }, (_, id) =>
    [0, 1].map((version) => ({ id: String(id), version })),
  );
  const list = fc.uniqueArray(fc.constantFrom(...records.flat()), { selector: ({ id }) => id });
  const property = fc.property(list, list, (first, second) => {
    const [before, after] = [first, second].map((runs) => ({ datasets: [], runs }));
    const delta = diffProject(before, after);
    expect(patchProject(before, structuredClone(delta))).toEqual(after);
    expect(delta.runs.put.filter((run) => first.includes(run))).toEqual([]);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

import fc from 'fast-check';
import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { noContents } from '../../../electron/engine/project/contents.ts';
import { withSaveLock } from '../../../electron/engine/project/file/save-lock.ts';
import {
  checkpointFolder,
  datasetFolder,
  runFolder,
} from '../../../electron/engine/project/working/layout.ts';
import { sealRun } from '../../../electron/engine/project/working/seals.ts';
import { FolderCheckpoints } from '../../../electron/engine/project/working/checkpoints.ts';
import { Sandbox } from '../../support/sandbox.ts';
import {
  addMadeUpRun,
  fingerprint,
  names,
  npyBytes,
  open,
  quietMonitor,
  save,
  saveCheckpoint,
} from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
let sandbox, project, file;
const reopen = (which = file) => open(which, at('work'));
const besideFile = () => readdirSync(at()).filter((name) => name !== 'work');

beforeEach(() => {
  sandbox = new Sandbox();
  ({ project } = sandbox);
  file = at('study.weft');
  sandbox.addRatings([
    ['007', 'x', 4, 10],
    ['7', '=1+1', 2.5, 11],
  ]);
  sandbox.addGraph([['a', 'b']], { vertices: ['a', 'b'], labels: ['L', undefined] });
  addMadeUpRun(project, 'first', { values: Int32Array.of(1, 2, 3) });
});
afterEach(() => sandbox.close());

describe('a saved project', () => {
  it('opens as it was, whatever its names and notes hold', async () => {
    const [{ id }] = project.contents.runs;
    const text = fc.string({ unit: 'binary' });
    await fc.assert(
      fc.asyncProperty(text, text, fc.int32Array(), async (name, note, values) => {
        addMadeUpRun(project, name, { values });
        project.setNote(id, note);
        await save(project, file);
        const opened = await reopen();
        expect(fingerprint(opened)).toEqual(fingerprint(project));
        expect([project.dirty, opened.dirty, opened.name]).toEqual([false, false, 'study']);
      }),
      { seed: 1, numRuns: 15 },
    );
    expect(besideFile()).toEqual(['study.weft']);
  });

  it('may be empty', async () => {
    project.delete(project.contents.datasets.map(({ id }) => id));
    await save(project, file);
    expect((await reopen()).contents).toEqual(noContents);
  });

  it('holds a running run as interrupted, with its latest checkpoint and without its half-made arrays', async () => {
    const { id } = addMadeUpRun(project, 'going', {
      status: 'running',
      result: null,
      values: Int32Array.of(9),
    });
    for (const generation of ['2', '3']) {
      mkdirSync(path.join(checkpointFolder(project.folder, id), generation), { recursive: true });
      writeFileSync(
        path.join(checkpointFolder(project.folder, id), generation, 'x.npy'),
        npyBytes(Int32Array.of(5)),
      );
    }
    writeFileSync(
      path.join(checkpointFolder(project.folder, id), 'latest.json'),
      '{"generation":2,"state":1}',
    );
    // The run moves on, and removes its checkpoint, while the save is writing.
    await save(
      project,
      file,
      quietMonitor(() => rmSync(checkpointFolder(project.folder, id), { recursive: true, force: true })),
    );

    const opened = await reopen();
    expect(opened.contents.runs[1].status).toBe('interrupted');
    expect(
      Object.keys(fingerprint(opened).files)
        .filter((name) => name.includes(id))
        .sort(),
    ).toEqual([path.join('checkpoints', id, '2', 'x.npy'), path.join('checkpoints', id, 'latest.json')]);
    expect([project.contents.runs[1].status, project.dirty]).toEqual(['running', true]);
  });

  it('leaves unsaved what was changed during the save', async () => {
    const { id } = project.contents.runs[0];
    await save(
      project,
      file,
      quietMonitor(() => project.rename(id, 'later')),
    );
    expect(names((await reopen()).contents.runs)).toEqual(['first']);
    expect([project.contents.runs[0].name, project.dirty]).toEqual(['later', true]);
  });

  it.skipIf(process.platform === 'win32')('keeps its permissions, and any link to it', async () => {
    await save(project, file);
    chmodSync(file, 0o660);
    symlinkSync(file, at('link.weft'));
    addMadeUpRun(project, 'second');
    await save(project, at('link.weft'));
    expect(lstatSync(at('link.weft')).isSymbolicLink()).toBe(true);
    expect(statSync(file).mode & 0o777).toBe(0o660);
    expect(names((await reopen()).contents.runs)).toEqual(['first', 'second']);
  });
});

describe.each(['append', 'rewrite'])('a save whose %s does not finish', (way) => {
  let before;
  beforeEach(async () => {
    await save(project, file);
    before = readFileSync(file);
    addMadeUpRun(project, 'second', { values: new Int32Array(1000) });
    if (way === 'rewrite') project.rename(project.contents.runs[0].id, 'renamed');
  });
  afterEach(() => {
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(besideFile()).toEqual(['study.weft']);
    expect(project.dirty).toBe(true);
  });

  it.each([0, 1])('was cancelled at a share of %d', async (share) => {
    const monitor = quietMonitor(({ fraction }) => fraction === share && monitor.cancel.cancel());
    await expect(save(project, file, monitor)).rejects.toMatchObject({ code: 'cancelled' });
  });

  it('found an array changed just as it was being written', async () => {
    const { id } = project.contents.runs[1];
    await sealRun(project.folder, id);
    const spoil = () =>
      writeFileSync(
        path.join(runFolder(project.folder, id), 'values.npy'),
        npyBytes(new Int32Array(1000).fill(1)),
      );
    await expect(save(project, file, quietMonitor(spoil))).rejects.toThrow(
      'the working copy of "second" is damaged',
    );
  });

  it('found that the working copy had lost a new dataset', async () => {
    rmSync(datasetFolder(project.folder, sandbox.addGraph([['c', 'd']], { name: 'new' }).id), {
      recursive: true,
    });
    await expect(save(project, file)).rejects.toThrow(/working copy of "new" has been removed/);
  });

  it('found a new array of the working copy cut short', async () => {
    truncateSync(path.join(runFolder(project.folder, project.contents.runs[1].id), 'values.npy'), 130);
    await expect(save(project, file)).rejects.toThrow(/working copy .* values\.npy is not as long/);
  });

  it('found a record that could not be opened again', async () => {
    addMadeUpRun(project, 'orphan', { status: 'unheard of' });
    await expect(save(project, file)).rejects.toThrow('bad runs.2.status');
  });

  it('lost its lock to another program', async () => {
    const lock = `${file}.weft-lock`;
    await expect(
      save(
        project,
        file,
        quietMonitor(() => writeFileSync(lock, 'theirs')),
      ),
    ).rejects.toThrow(/Another program/);
    expect(readFileSync(lock, 'utf8')).toBe('theirs');
    rmSync(lock);
  });

  it('was aimed at a missing folder, or at a folder', async () => {
    await expect(save(project, at('no', 'a.weft'))).rejects.toThrow(/its folder does not exist/);
    await expect(save(project, at())).rejects.toThrow(/not a plain file/);
  });
});

describe('two programs on one file', () => {
  let other;
  beforeEach(async () => {
    await save(project, file);
    other = await reopen();
  });

  it('keep the work of both, even when they save at once', async () => {
    const all = [project, other, await reopen(), await reopen()];
    all.forEach((one, at) => addMadeUpRun(one, 'Run', { values: Int32Array.of(at) }));
    const outcomes = await Promise.all(all.map((one) => save(one, file)));
    expect(outcomes.filter(({ merged }) => merged)).toHaveLength(3);

    const opened = await reopen();
    expect(names(opened.contents.runs)).toEqual(['first', 'Run', 'Run (2)', 'Run (3)', 'Run (4)']);
    const last = all.find((one) => one.contents.runs.length === 5);
    expect(fingerprint(last)).toEqual(fingerprint(opened));
    expect(last.dirty).toBe(false);
  });

  it('keep one side’s rename and both sides’ notes', async () => {
    const { id } = project.contents.runs[0];
    other.rename(id, 'renamed');
    other.setNote(id, 'theirs');
    project.setNote(id, 'ours');
    await save(other, file);
    await save(project, file);
    expect((await reopen()).contents.runs).toMatchObject([{ name: 'renamed', note: 'theirs\n\nours' }]);
  });

  it('keep both sides’ edits of one dataset', async () => {
    const { id, attributes } = project.contents.datasets[1];
    other.editDataset(id, { attributes: [{ ...attributes[0], category: true }] }, { label: '' });
    project.editDataset(id, { nameAttributes: { vertices: 'label' } }, { label: '' });
    for (const one of [other, project]) await save(one, file);
    expect((await reopen()).contents.datasets[1]).toMatchObject({
      attributes: [{ category: true }],
      nameAttributes: { vertices: 'label' },
    });
  });

  it('keep one side’s removal of an attribute, and the other’s new name for the dataset', async () => {
    const { id } = project.contents.datasets[1];
    other.editDataset(id, { attributes: [] }, { label: '' });
    project.rename(id, 'renamed');
    for (const one of [other, project]) await save(one, file);
    expect((await reopen()).contents.datasets[1]).toMatchObject({ name: 'renamed', attributes: [] });
    expect(fingerprint(await reopen())).toEqual(fingerprint(project));
  });

  it('take the checkpoint of a run that the other took further', async () => {
    const { id } = addMadeUpRun(project, 'stopped', { status: 'interrupted', result: null });
    const reach = async (one, generation) => {
      await saveCheckpoint(one, id, generation);
      one.updateRun(id, { history: [{ generation }] });
      await save(one, file);
    };
    await reach(project, 1);
    await reach(await reopen(), 2);
    project.setNote(id, 'later');
    await save(project, file);
    expect(new FolderCheckpoints(checkpointFolder((await reopen()).folder, id)).latest().state).toBe(2);
  });

  it.each([['deleter'], ['worker']])(
    'keep a deleted dataset only if it has new work, when the %s saves first',
    async (first) => {
      other.delete(other.contents.datasets.map(({ id }) => id));
      addMadeUpRun(project, 'new', { values: Int32Array.of(4) });
      for (const one of first === 'deleter' ? [other, project] : [project, other]) await save(one, file);
      const { datasets, runs } = (await reopen()).contents;
      expect([names(datasets), names(runs)]).toEqual([['ratings'], ['new']]);
    },
  );

  it('take a run that the other finished, with its arrays', async () => {
    const run = addMadeUpRun(project, 'stopped', { status: 'interrupted', result: null });
    await save(project, file);
    const finisher = await reopen();
    mkdirSync(runFolder(finisher.folder, run.id), { recursive: true });
    writeFileSync(path.join(runFolder(finisher.folder, run.id), 'values.npy'), npyBytes(Int32Array.of(6)));
    finisher.updateRun(run.id, { status: 'done', result: { answer: 6 } });
    await save(finisher, file);
    project.updateRun(run.id, { status: 'cancelled' });
    await save(project, file);
    expect(fingerprint(await reopen())).toEqual(fingerprint(finisher));
  });

  it('leave alone a file that has become another project, or been damaged', async () => {
    await save(other, at('copy.weft'));
    copyFileSync(at('copy.weft'), file);
    await expect(save(project, file)).rejects.toThrow(/replaced by another project.*under another name/);
    writeFileSync(file, 'PK spoilt');
    await expect(save(project, file)).rejects.toThrow(/is damaged.*under another name/);
    expect(readFileSync(file, 'utf8')).toBe('PK spoilt');
  });

  it('wait for a live lock, and break one that has gone silent on another machine', async () => {
    const monitor = quietMonitor(({ stage }) => stage.startsWith('Waiting') && monitor.cancel.cancel());
    await withSaveLock(file, quietMonitor(), () =>
      expect(save(other, file, monitor)).rejects.toMatchObject({ code: 'cancelled' }),
    );

    writeFileSync(`${file}.weft-lock`, JSON.stringify({ host: 'elsewhere', pid: 1, uptime: 0 }));
    let waited = false;
    const age = ({ stage }) =>
      stage.startsWith('Waiting') && (waited = true) && utimesSync(`${file}.weft-lock`, 0, 0);
    await save(other, file, quietMonitor(age));
    expect(waited).toBe(true);
  });
});

// What a power cut, a cleaner of temporary files or another program does to a working folder.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { withSaveLock } from '../../../electron/engine/project/file/save-lock.ts';
import { Project } from '../../../electron/engine/project/project.ts';
import { journalFile, readJournal } from '../../../electron/engine/project/working/journal.ts';
import {
  checkpointFolder,
  datasetFolder,
  runFolder,
  sealFile,
} from '../../../electron/engine/project/working/layout.ts';
import { sealRun } from '../../../electron/engine/project/working/seals.ts';
import { FolderCheckpoints } from '../../../electron/engine/project/working/checkpoints.ts';
import { openDesk } from '../../support/desk.ts';
import { Sandbox } from '../../support/sandbox.ts';
import {
  addMadeUpRun,
  findFile,
  fingerprint,
  names,
  open,
  openWhole,
  quietMonitor,
  save,
  saveCheckpoint,
  zeroPartOf,
} from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const values = new Int32Array(40_000).fill(3);
let file, project, dataset, old, stopped, fresh, whole;
const reopen = () => open(file, at('checks'));
const valueFile = () => path.join(datasetFolder(project.folder, dataset.id), 'value.npy');
const arrayOf = (run) => path.join(runFolder(project.folder, run.id), 'values.npy');

beforeEach(async () => {
  file = at('study.weft');
  const sandbox = new Sandbox();
  dataset = sandbox.addRatings(
    Array.from({ length: 20_000 }, (_, row) => [row % 97, row % 89, 1 + (row % 5)]),
  );
  old = addMadeUpRun(sandbox.project, 'old', { values });
  stopped = addMadeUpRun(sandbox.project, 'stopped', { status: 'interrupted', result: null });
  await saveCheckpoint(sandbox.project, stopped.id, 1);
  await save(sandbox.project, file);
  sandbox.close();
  project = await openWhole(file, at('work'));
  fresh = addMadeUpRun(project, 'fresh', { values });
  await sealRun(project.folder, fresh.id);
  whole = fingerprint(project);
});

describe('a save', () => {
  it.each([
    ['zeroed ratings', () => zeroPartOf(valueFile())],
    ['a zeroed model', () => zeroPartOf(arrayOf(old))],
    ['a run’s lost folder', () => rmSync(runFolder(project.folder, old.id), { recursive: true })],
    ['a zeroed checkpoint', () => zeroPartOf(findFile(checkpointFolder(project.folder, stopped.id), '.npy'))],
    [
      'zeroed ratings whose checksums were lost too',
      () => (zeroPartOf(valueFile()), writeFileSync(sealFile(project.folder, `datasets/${dataset.id}`), '')),
    ],
  ])('takes the saved copy in place of %s, even under another name', async (_, spoil) => {
    spoil();
    await save(project, (file = at('copy.weft')));
    expect(fingerprint(await reopen())).toEqual(whole);
  });

  it('refuses a damaged run that has no saved copy, and saves the rest once that is deleted', async () => {
    const before = readFileSync(file);
    zeroPartOf(arrayOf(fresh));
    await expect(save(project, file)).rejects.toThrow('the working copy of "fresh" is damaged');
    expect(readFileSync(file).equals(before)).toBe(true);
    project.delete([fresh.id]);
    await save(project, file);
    expect(names((await reopen()).contents.runs)).toEqual(['old', 'stopped']);
  });
});

it('never resumes from a damaged checkpoint', () => {
  const folder = checkpointFolder(project.folder, stopped.id);
  zeroPartOf(findFile(folder, '.npy'));
  expect(new FolderCheckpoints(folder).latest()).toBeUndefined();
});

it('reads a journal past a line that was spoilt', () => {
  project.setNote(old.id, 'spoilt');
  project.setNote(fresh.id, 'later');
  writeFileSync(
    journalFile(project.folder),
    readFileSync(journalFile(project.folder), 'utf8').replace('spoilt', '\0\0'),
  );
  expect(readJournal(project.folder).contents.runs.map(({ note }) => note)).toEqual(['', '', 'later']);
});

describe('the window', () => {
  async function recoverIn(desk) {
    await project.leave();
    const [{ key }] = await desk.abandoned();
    return desk.job('project.recover', { key });
  }

  it('recovers with the saved copy, marks a damaged new run to be computed again, and says both', async () => {
    zeroPartOf(valueFile());
    zeroPartOf(arrayOf(fresh));
    const desk = openDesk(at('work'));
    await recoverIn(desk);
    expect(desk.dialogs.message.mock.calls[0][0].detail).toMatch(
      /"ratings".*saved copy is used[^]*"fresh".*Resume it/,
    );
    await desk.job('project.save', {});
    const { contents, files } = fingerprint(await reopen());
    expect(contents.runs[2]).toMatchObject({ status: 'interrupted', result: null });
    expect(whole.files).toMatchObject(files);
  });

  it('gives nothing up while the saved copy cannot be read', async () => {
    zeroPartOf(valueFile());
    renameSync(file, at('away'));
    writeFileSync(file, 'PK being copied');
    const desk = openDesk(at('work'));
    expect(await recoverIn(desk)).toHaveProperty('failure');
    renameSync(at('away'), file);
    await recoverIn(desk);
    expect(fingerprint(desk.engine.project)).toEqual(whole);
  });

  it('keeps recovered work when the user then backs out', async () => {
    const desk = openDesk(at('work'));
    const [perform, current] = [desk.engine.perform.bind(desk.engine), desk.engine.project];
    desk.engine.perform = (...given) => (current.addDataset(dataset), perform(...given));
    desk.dialogs.message.mockImplementation(async ({ cancelId }) => cancelId);
    expect(await recoverIn(desk)).toEqual({ value: false });
    const [{ key }] = await desk.abandoned();
    expect(fingerprint(Project.recover(at('work'), key))).toEqual(whole);
  });

  it('asks before it closes a saved project whose file has gone', async () => {
    const desk = openDesk(at('work'));
    await save(project, file);
    await desk.engine.replaceProject(project);
    rmSync(file);
    expect(await desk.dispatcher.mayClose()).toBe(true);
    expect(fingerprint(await reopen())).toEqual(whole);
  });

  it('asks where a start file is, when the saved run has only its name', async () => {
    const desk = openDesk(at('work'));
    await desk.engine.replaceProject(project);
    const { id } = addMadeUpRun(project, 'waiting', {
      analysis: 'als',
      status: 'interrupted',
      parameters: { startFactors: 'f.npy' },
    });
    desk.dialogs.open.mockResolvedValue([at('f.npy')]);
    await desk.dispatcher.handle('runs.resume', { id });
    expect(project.contents.runs.at(-1)).toMatchObject({
      status: 'running',
      parameters: { startFactors: at('f.npy') },
    });
  });

  it('asks what to do when it is closing and the file stays locked', async () => {
    const desk = openDesk(at('work'));
    await desk.engine.replaceProject(project);
    desk.dialogs.message.mockImplementation(async ({ type, cancelId }) => (type === 'error' ? cancelId : 0));
    expect(await withSaveLock(file, quietMonitor(), () => desk.dispatcher.mayClose())).toBe(false);
    expect(desk.dialogs.message.mock.lastCall[0].detail).toContain('Another program is saving this file');
  });
});

// A save adds what changed, and an open project reads from its file only what is used.
import {
  appendFileSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { withArchive } from '../../../electron/engine/project/file/archive-reader.ts';
import {
  appendToArchive,
  layOut,
  rewriteArchive,
} from '../../../electron/engine/project/file/archive-writer.ts';
import { entrySources } from '../../../electron/engine/project/file/entry-sources.ts';
import { ProjectReader } from '../../../electron/engine/project/project-reader.ts';
import { wholeFile } from '../../../electron/engine/project/storage/byte-source.ts';
import { checksumOf } from '../../../electron/engine/project/storage/checksums.ts';
import { Project } from '../../../electron/engine/project/project.ts';
import { abandonFolder } from '../../../electron/engine/project/working/folders.ts';
import { runFolder } from '../../../electron/engine/project/working/layout.ts';
import { mendWorkingCopy } from '../../../electron/engine/project/working/mend.ts';
import { Sandbox } from '../../support/sandbox.ts';
import {
  addMadeUpRun,
  fingerprint,
  names,
  npyBytes,
  open,
  openWhole,
  quietMonitor,
  runsForOthers,
  save,
} from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
// Long enough for several threads, and no whole number of their shares.
const large = Int32Array.from({ length: 2_300_003 }, (_, place) => Math.imul(place, 2654435761));
const secret = new Int32Array(new Uint8Array(Buffer.from('secret values...')).buffer);
let file, project, big, small, graph;
const reopen = () => open(file, at('checks'));
const arraysIn = ({ folder }) =>
  readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.npy'));

function valuesOf(one, { id }) {
  const reader = new ProjectReader(one.snapshot());
  try {
    return Buffer.from(reader.run(id).arrays.open('values', 'int32').read().slice().buffer);
  } finally {
    reader.close();
  }
}

const hasLarge = (one) => valuesOf(one, big).equals(Buffer.from(large.buffer));

function spoilLarge() {
  const bytes = readFileSync(file);
  bytes[5_000_000] ^= 1;
  writeFileSync(file, bytes, { flag: 'r+' });
}

beforeEach(async () => {
  file = at('study.weft');
  const sandbox = new Sandbox();
  graph = sandbox.addGraph([['a', 'b']], { vertices: ['a', 'b'], labels: ['secret label', 'other'] });
  big = addMadeUpRun(sandbox.project, 'big', { values: large });
  small = addMadeUpRun(sandbox.project, 'secret name', { values: secret, note: 'secret note' });
  await save(sandbox.project, file);
  sandbox.close();
  project = await open(file, at('work'));
});

describe('a save', () => {
  it('adds a run or the rest of a note, and leaves the earlier bytes for a copy that is under way', async () => {
    const [before, { ino }] = [readFileSync(file), statSync(file)];
    addMadeUpRun(project, 'new', { values: Int32Array.of(1, 2) });
    await save(project, file);
    project.setNote(small.id, 'secret note, and more');
    await save(project, file);
    const after = readFileSync(file);
    expect([statSync(file).ino, after.length - before.length < 12_000]).toEqual([ino, true]);
    expect(fingerprint(await reopen())).toEqual(fingerprint(project));
    expect(await runsForOthers(file)).toEqual(['big', 'secret name', 'new']);

    writeFileSync(
      at('copy.weft'),
      Buffer.concat([before.subarray(0, 512), after.subarray(512, before.length + 99)]),
    );
    expect(names((await openWhole(at('copy.weft'), at('checks'))).contents.runs)).toEqual([
      'big',
      'secret name',
    ]);
    truncateSync(file, before.length);
    await expect(reopen()).rejects.toThrow('its end is missing');
  });

  it.each([
    ['secret values', () => project.delete([small.id])],
    ['secret name', () => project.rename(small.id, 'plain')],
    ['secret note', () => project.setNote(small.id, 'secret')],
    ['secret label', () => project.editDataset(graph.id, { attributes: [] }, { label: '' })],
  ])('leaves no trace of %s that the user took out, which undo still brings back', async (text, takeOut) => {
    addMadeUpRun(project, 'new');
    await save(project, file);
    const whole = fingerprint(project);
    takeOut();
    await save(project, file);
    expect(readFileSync(file).includes(text)).toBe(false);
    expect(await runsForOthers(file)).toEqual(names(project.contents.runs));
    project.edits.undo();
    await save(project, file);
    expect(fingerprint(await reopen())).toEqual(whole);
  });

  it('writes the file afresh before much of it is dead', async () => {
    project.setNote(big.id, 'n'.repeat(400_000));
    for (let saves = 0; saves < 15; saves++) {
      addMadeUpRun(project, `run ${saves}`);
      await save(project, file);
      expect(statSync(file).size).toBeLessThan(1.4 * large.byteLength);
    }
  });

  it('leaves a hard link as it was', async () => {
    linkSync(file, at('backup.weft'));
    const before = readFileSync(file);
    addMadeUpRun(project, 'new');
    await save(project, file);
    expect(readFileSync(at('backup.weft')).equals(before)).toBe(true);
  });

  it('mends a file that was spoilt while the project had its own copy', async () => {
    project = await openWhole(file, at('work'));
    spoilLarge();
    addMadeUpRun(project, 'new');
    await save(project, file);
    expect(hasLarge(await reopen())).toBe(true);
  });

  // Windows lets nobody replace a file that is open.
  it.skipIf(process.platform === 'win32')(
    'fails when another program replaces the file in the middle of it',
    async () => {
      addMadeUpRun(project, 'new');
      copyFileSync(file, at('theirs'));
      const before = readFileSync(file);
      const replace = quietMonitor(() => renameSync(at('theirs'), file));
      await expect(save(project, file, replace)).rejects.toThrow('Another program changed');
      expect([readFileSync(file).equals(before), project.dirty]).toEqual([true, true]);
    },
  );

  it('neither overwrites nor cuts a save that got in first, past a broken lock', async () => {
    const before = readFileSync(file);
    const sources = entrySources(project.folder, () => at('scratch'), project.contents);
    const beatIt = () => appendFileSync(file, 'theirs');
    const append = (saved) =>
      appendToArchive(
        saved,
        layOut(saved.manifest.id, project.contents, sources, saved),
        quietMonitor(),
        beatIt,
      );
    await expect(withArchive(file, append)).rejects.toThrow('Another program changed');
    expect(readFileSync(file).toString('latin1', before.length, before.length + 6)).toBe('theirs');
    expect(fingerprint(await reopen())).toEqual(fingerprint(project));
  });

  it('takes the arrays of a run that it had deleted, and that another program has finished', async () => {
    const { id } = addMadeUpRun(project, 'stopped', { status: 'interrupted', result: null });
    await save(project, file);
    const [deleter, finisher] = [await reopen(), await reopen()];
    mkdirSync(runFolder(finisher.folder, id), { recursive: true });
    writeFileSync(path.join(runFolder(finisher.folder, id), 'values.npy'), npyBytes(Int32Array.of(6)));
    finisher.updateRun(id, { status: 'done', result: { answer: 6 } });
    deleter.delete([id]);
    for (const one of [finisher, deleter]) await save(one, file);
    expect(fingerprint(await reopen())).toEqual(fingerprint(finisher));
  });
});

describe.skipIf(process.platform === 'win32')('a project that has just been opened', () => {
  it('reads its arrays from the file, and copies none', async () => {
    expect(hasLarge(project)).toBe(true);
    addMadeUpRun(project, 'new');
    await save(project, file);
    await save(project, at('copy.weft'));
    expect(arraysIn(project)).toEqual([]);
    expect(hasLarge(await open(at('copy.weft'), at('checks')))).toBe(true);
  });

  it.each([
    ['a changed bit', spoilLarge],
    ['a cut', () => truncateSync(file, 5_000_000)],
    ['other contents', () => writeFileSync(file, Buffer.alloc(10_000_000, 'PK'))],
  ])('lets %s reach neither a result nor another file', async (_, spoil) => {
    spoil();
    expect(() => valuesOf(project, big)).toThrow(/study\.weft is damaged, or another program.*"big"/);
    await expect(save(project, at('copy.weft'))).rejects.toThrow(/damaged/);
    expect(readdirSync(at()).sort()).toEqual(['study.weft', 'work']);
  });

  it('gives what is sound in a damaged file, and saves that once the rest is deleted', async () => {
    spoilLarge();
    project = await reopen();
    expect(valuesOf(project, small).toString()).toBe('secret values...');
    project.delete([big.id]);
    await save(project, file);
    expect(await runsForOthers(file)).toEqual(['secret name']);
  });

  it('refuses a position that points outside its texts, though its checksum is right', async () => {
    const source = `datasets/${graph.id}/source.npy`;
    writeFileSync(at('stray.npy'), npyBytes(Int32Array.of(2)));
    await withArchive(file, async ({ manifest }) => {
      const sources = entrySources(project.folder, () => at('scratch'), project.contents);
      const stray = wholeFile(at('stray.npy'));
      Object.assign(
        sources.find(({ name }) => name === source),
        { crc32: checksumOf(stray), locate: () => stray },
      );
      await rewriteArchive(file, layOut(manifest.id, project.contents, sources), quietMonitor(), () => {});
    });
    const { from } = new ProjectReader((await reopen()).snapshot()).dataset(graph.id);
    expect(() => from.read()).toThrow('refers to an id that it lacks');
  });

  it('outlives its file, and another program’s deletions', async () => {
    const whole = fingerprint(project);
    const other = await reopen();
    other.delete([graph.id]);
    await save(other, file);
    expect(hasLarge(project)).toBe(true);
    rmSync(file);
    await save(project, file);
    expect(fingerprint(await reopen())).toEqual(whole);
  });

  it('soon has copies of its own, and then needs its file no more', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    project = await reopen();
    vi.runOnlyPendingTimers().useRealTimers();
    const whole = fingerprint(project);
    await vi.waitUntil(() => arraysIn(project).length === Object.keys(whole.files).length, 30_000);
    writeFileSync(file, 'something else');
    await save(project, (file = at('copy.weft')));
    expect(fingerprint(await reopen())).toEqual(whole);
  });

  it('is recovered from its file after a crash, and gives nothing up while that is away', async () => {
    addMadeUpRun(project, 'new', { values: Int32Array.of(1) });
    const whole = fingerprint(project);
    abandonFolder(project.folder);
    project = Project.recover(at('work'), path.basename(project.folder));
    const mend = () =>
      mendWorkingCopy(
        { folder: project.folder, contents: project.contents, savedFile: file },
        quietMonitor(),
      );
    renameSync(file, at('away'));
    await expect(mend()).rejects.toThrow('Put it back');
    renameSync(at('away'), file);
    expect(await mend()).toEqual({ restored: [], lost: [] });
    expect(fingerprint(project)).toEqual(whole);
  });
});

import fc from 'fast-check';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { findAnchor } from '../../../electron/engine/project/file/zip-records.ts';
import { Project } from '../../../electron/engine/project/project.ts';
import { discardWork, findAbandonedWork } from '../../../electron/engine/project/working/folders.ts';
import { journalFile } from '../../../electron/engine/project/working/journal.ts';
import { isGone, thisProcess } from '../../../electron/system/owner.ts';
import { Sandbox } from '../../support/sandbox.ts';
import {
  addMadeUpRun,
  entryBytes,
  names,
  npyBytes,
  open,
  openWhole,
  runsForOthers,
  save,
} from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const KILLS = process.env.WEFT_SOAK ? 1000 : 20;
const script = path.join(packageRoot, 'test/support/saving-process.ts');
const at = useTemporaryFolder();
let file;

beforeEach(async () => {
  mkdirSync(at('saved'));
  file = at('saved', 'study.weft');
  const sandbox = new Sandbox();
  sandbox.addGraph([['a', 'b']]);
  addMadeUpRun(sandbox.project, '0', { values: new Int32Array(200_000) });
  await save(sandbox.project, file);
  sandbox.close();
});

function start(mode) {
  const child = spawn(process.execPath, [script, mode, file, at('work')], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout });
  const told = [];
  lines.on('line', (line) => told.push(JSON.parse(line)));
  const closed = once(child, 'close');
  const kill = () => (child.kill('SIGKILL'), closed);
  onTestFinished(kill);
  return { child, told, kill, ready: Promise.race([once(lines, 'line'), closed]) };
}

it(
  `opens as the old or the new version after each of ${KILLS} kills during saves`,
  { timeout: KILLS * 20_000 },
  async () => {
    const caught = { appending: 0, rewriting: 0 };
    const delays = fc.sample(fc.noBias(fc.nat(100)), { seed: 3, numRuns: KILLS });
    let [version, span] = [0, 50];
    let next = start('save-for-ever');
    // Kills that all fell between saves would show nothing.
    for (let kills = 0; kills < KILLS || Object.values(caught).includes(0) || version < 4; kills++) {
      const { child, told, kill, ready } = next;
      next = start('save-for-ever');
      const [before, { size }] = [readdirSync(at('saved')), statSync(file)];
      child.stdin.write('go\n');
      await ready;
      await sleep((span * delays[kills % KILLS]) / 100);
      expect(await kill()).toEqual([null, 'SIGKILL']);
      if (readdirSync(at('saved')).some((name) => name.endsWith('.partial') && !before.includes(name)))
        caught.rewriting++;
      const bytes = readFileSync(file);
      if (bytes.length !== size && bytes.length > findAnchor(bytes).end) caught.appending++;

      // Follows the machine's speed, so that about half of the kills come after two whole saves.
      span *= told.length > 2 ? 0.8 : 1.25;
      const confirmed = told.findLast((message) => typeof message === 'number') ?? version;
      const project = await openWhole(file, at('checks'));
      version = Number(project.contents.runs.at(-1).name);
      expect([confirmed, confirmed + 1]).toContain(version);
      expect(project.contents.runs).toHaveLength(1 + (version % 4));
      for (const { id, name } of project.contents.runs) {
        const values = npyBytes(new Int32Array(200_000).fill(Number(name)));
        expect(entryBytes(project, `runs/${id}/values.npy`).equals(values)).toBe(true);
      }
      project.close();
      for (const { key } of findAbandonedWork(at('work'))) discardWork(at('work'), key);
    }
    if (process.env.WEFT_SOAK) console.log({ version, caught });

    await save(await open(file, at('checks')), file);
    expect(readdirSync(at('saved'))).toEqual(['study.weft']);
    expect((await runsForOthers(file)).at(-1)).toBe(String(version));
  },
);

describe.skipIf(process.platform === 'win32')('a save is refused, and the old file kept,', () => {
  function expectRefusal(shell, mode, failure, way = 'rewrite') {
    const before = readFileSync(file);
    const { stdout, stderr } = spawnSync(
      'bash',
      ['-c', `${shell} exec "$@"`, 'bash', process.execPath, script, mode, file, at('work'), way],
      { encoding: 'utf8' },
    );
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual({ failure, dirty: true });
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(readdirSync(at('saved'))).toEqual(['study.weft']);
  }

  it.each(['append', 'rewrite'])('when the disk takes no more of its %s', (way) => {
    // Each array of 800 kB fits under the limit, and the archive of two does not.
    const message = `Could not write ${file}: the file would be larger than this disk allows.`;
    expectRefusal('ulimit -f 1000;', 'save-once', { code: 'storage', message }, way);
  });

  it.each([
    ['folder', 0o555, 0o666],
    ['file', 0o777, 0o444],
  ])('when the %s is read-only', (_, folderMode, fileMode) => {
    chmodSync(at(), 0o777);
    chmodSync(file, fileMode);
    chmodSync(at('saved'), folderMode);
    try {
      expectRefusal('', 'save-once-as-a-user', {
        code: 'input',
        message: `Could not write ${file}: permission was denied.`,
      });
    } finally {
      chmodSync(at('saved'), 0o755);
    }
  });
});

// Only root can make files for other users.
if (process.getuid?.() === 0) {
  it.each([
    ['root', 'save-once', 0o660, { uid: 4141, gid: 4242, mode: 0o100660 }],
    ['a member of its group', 'save-once-in-the-group', 0o660, { gid: 4242, mode: 0o100660 }],
    ['an outsider', 'save-once-as-a-user', 0o676, { mode: 0o100666 }],
  ])('leaves a shared file as open as it was, and no more, when %s saves it', (_, mode, fileMode, kept) => {
    for (const folder of [at(), at('saved')]) chmodSync(folder, 0o777);
    chownSync(file, 4141, 4242);
    chmodSync(file, fileMode);
    const { stdout } = spawnSync(process.execPath, [script, mode, file, at('work')], { encoding: 'utf8' });
    expect(JSON.parse(stdout)).toEqual({ failure: null, dirty: false });
    expect(statSync(file)).toMatchObject(kept);
  });
}

describe('the work of a killed process', () => {
  it('is offered back once, and only after the process is gone', async () => {
    const { ready, kill } = start('work-and-wait');
    await ready;
    expect(findAbandonedWork(at('work'))).toEqual([]);
    await kill();
    appendFileSync(journalFile(at('work', readdirSync(at('work'))[0])), '{"id":"cut sho');

    const [work, ...more] = findAbandonedWork(at('work'));
    expect([work, more]).toMatchObject([
      { file, datasets: ['graph'], finishedRuns: 2, interruptedRuns: 1 },
      [],
    ]);
    const project = Project.recover(at('work'), work.key);
    expect(() => Project.recover(at('work'), work.key)).toThrow('recovered or discarded already');
    expect(findAbandonedWork(at('work'))).toEqual([]);
    expect([project.file, project.dirty]).toEqual([file, true]);
    const kept = project.contents.runs.filter(({ status }) => status === 'done').map(({ id }) => id);
    expect(kept).toEqual(expect.arrayContaining(readdirSync(path.join(project.folder, 'runs'))));

    await save(project, file);
    const { runs } = (await open(file, at('work'))).contents;
    expect(names(runs)).toEqual(['0', 'finished', 'under way']);
    expect(runs.slice(1)).toMatchObject([
      { result: { answer: 7 }, note: 'typed just before' },
      { status: 'interrupted' },
    ]);
  });

  it('is cleared away if none of it was unsaved, or if the user discards it', async () => {
    const processes = [start('open-and-wait'), start('work-and-wait')];
    for (const { ready, kill } of processes) await ready.then(kill);
    const found = findAbandonedWork(at('work'));
    expect(readdirSync(at('work'))).toEqual([found[0].key]);
    expect(() => discardWork(at('work'), '../saved')).toThrow('recovered or discarded already');
    discardWork(at('work'), found[0].key);
    expect(readdirSync(at('work'))).toEqual([]);
  });

  it('is not hidden by a later process with the same number', () => {
    expect(isGone(thisProcess())).toBe(false);
    expect(isGone({ ...thisProcess(), birth: undefined })).toBe(false);
    expect(isGone({ ...thisProcess(), birth: 'another boot 1' })).toBe(true);
    expect(isGone({ ...thisProcess(), birth: undefined, uptime: 1e12 })).toBe(true);
  });
});

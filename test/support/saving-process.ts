// A process that works on a project, for tests that kill it or limit it: MODE FILE WORKING-ROOT [append].
import { writeSync } from 'node:fs';
import { flushCompileCache } from 'node:module';
import { toFailure } from '../../electron/common/errors.ts';
import { sealRun } from '../../electron/engine/project/working/seals.ts';
import { addMadeUpRun, open, save } from './saved-projects.ts';

const [mode, file, workingRoot, way] = process.argv.slice(2);
const NOBODY = 65534;
const SHARED_GROUP = 4242;

function tell(message) {
  writeSync(1, `${JSON.stringify(message)}\n`);
}

/** Version N ends with a run called "N", whose array is full of N. Every fourth replaces the others, and so rewrites. */
function nextVersion(project) {
  const { runs } = project.contents;
  const version = Number(runs.at(-1).name) + 1;
  if (version % 4 === 0) project.delete(runs.map(({ id }) => id));
  addMadeUpRun(project, String(version), { values: new Int32Array(200_000).fill(version) });
  return version;
}

const modes = {
  async 'save-for-ever'() {
    await new Promise((resolve) => process.stdin.once('data', resolve));
    const project = await open(file, workingRoot);
    tell('opened');
    for (;;) {
      const version = nextVersion(project);
      await save(project, file);
      tell(version);
    }
  },

  async 'save-once'() {
    const project = await open(file, workingRoot);
    if (way !== 'append') project.delete(project.contents.runs.map(({ id }) => id));
    for (const name of ['more', 'yet more']) addMadeUpRun(project, name, { values: new Int32Array(200_000) });
    const failure = await save(project, file).then(() => null, toFailure);
    tell({ failure, dirty: project.dirty });
  },

  // Permissions do not bind root.
  'save-once-as-a-user'() {
    if (process.getuid() === 0) process.setuid(NOBODY);
    return modes['save-once']();
  },

  'save-once-in-the-group'() {
    process.setgroups([SHARED_GROUP]);
    process.setgid(NOBODY);
    return modes['save-once-as-a-user']();
  },

  async 'work-and-wait'() {
    const project = await open(file, workingRoot);
    const doomed = addMadeUpRun(project, 'deleted', { values: Int32Array.of(1) });
    project.delete([doomed.id]);
    const finished = addMadeUpRun(project, 'finished', {
      values: Int32Array.of(7),
      status: 'running',
      result: null,
    });
    project.updateRun(finished.id, { status: 'done', result: { answer: 7 } });
    project.setNote(finished.id, 'typed just before');
    addMadeUpRun(project, 'under way', { values: Int32Array.of(8), status: 'running', result: null });
    await modes.wait();
  },

  /** For file-faults.cjs. Like a window that crashes, it never closes its project. */
  async 'finish-and-save'() {
    const project = await open(file, workingRoot);
    const { id } = addMadeUpRun(project, 'finished', { values: new Int32Array(1000).fill(7) });
    await sealRun(project.folder, id);
    project.setNote(id, 'typed just before');
    if (way !== 'append') project.rename(project.contents.datasets[0].id, 'renamed');
    await project.secure();
    tell(await save(project, file).then(() => null, toFailure));
  },

  async 'open-and-wait'() {
    await open(file, workingRoot);
    await modes.wait();
  },

  async wait() {
    tell('waiting');
    await new Promise((resolve) => process.stdin.once('end', resolve).resume());
  },
};

// Node would write it only on exit, and each of these processes is killed before that.
flushCompileCache();
await modes[mode]();

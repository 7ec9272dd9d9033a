// A save is killed, finds the disk full, or is refused, at each step by which it changes the disk.
import fc from 'fast-check';
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { packageRoot } from '../../../electron/engine/package-root.ts';
import { runFolder } from '../../../electron/engine/project/working/layout.ts';
import { startWeft, weftResult } from '../../support/cli.ts';
import { openDesk } from '../../support/desk.ts';
import { withFault } from '../../support/faults.ts';
import { names, npyBytes, open } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const KINDS = ['kill', 'full', 'refuse'];
const LONG = { timeout: 900_000 };
const at = useTemporaryFolder();
let file, old;

beforeEach(async () => {
  mkdirSync(at('saved'));
  mkdirSync(at('tmp'));
  file = at('saved', 'study.weft');
  writeFileSync(at('ratings.csv'), 'user,item,rating\na,x,4\nb,x,2\na,y,1\nb,y,5\n');
  writeFileSync(at('graph.txt'), 'a b\nb c\nc a\n');
  await weftResult('cliques', at('graph.txt'), '--project', file);
  old = readFileSync(file);
});

/** Runs `save` once unspoilt. Gives every step, or, without WEFT_SOAK, the rename and `few` seeded others. */
async function stepsOf(save, few, seed) {
  await save({ log: at('steps') });
  writeFileSync(file, old);
  const steps = readFileSync(at('steps'), 'utf8')
    .trim()
    .split('\n')
    .map((name, before) => ({ step: before + 1, name }));
  const rename = steps.find(({ name }) => /^rename .*partial$/.test(name));
  expect([steps.length > 12, rename.step > 6]).toEqual([true, true]);
  if (few === undefined || process.env.WEFT_SOAK) return steps;
  const others = steps.filter((step) => step !== rename);
  return [
    rename,
    ...fc.sample(fc.shuffledSubarray(others, { minLength: few, maxLength: few }), { seed, numRuns: 1 })[0],
  ];
}

/** Opening checks every byte against its hash. */
async function savedProject() {
  const project = await open(file, at('checks'));
  return { project, runs: project.contents.runs };
}

async function expectOldOrNew(newName, where) {
  if (readFileSync(file).equals(old)) return;
  expect(names((await savedProject()).runs), where).toEqual(['Cliques 1', newName]);
}

describe.skipIf(process.platform === 'win32')('no finished run is lost', () => {
  it.each(KINDS)('by the command, whose save meets: %s', LONG, async (kind) => {
    const env = { TMPDIR: at('tmp') };
    const words = [
      'als',
      at('ratings.csv'),
      '--test',
      at('ratings.csv'),
      '--backend',
      'cpu',
      '--project',
      file,
      '--json',
    ];
    let answer;
    const train = (fault) => startWeft(words, withFault(fault, env)).ended;
    const unspoilt = async (fault) => (answer = JSON.parse((await train(fault)).stdout).result);
    for (const { step, name } of await stepsOf(unspoilt, 2, KINDS.indexOf(kind))) {
      const where = `step ${step}, ${name}`;
      const { status, stdout, stderr } = await train({ kind, step });
      await expectOldOrNew('ALS 1', where);
      if (kind !== 'kill') expect(JSON.parse(stdout).result.testRmse, where).toBe(answer.testRmse);
      if (readFileSync(file).equals(old) && kind !== 'kill')
        expect([status, stderr], where).toEqual([
          1,
          expect.stringContaining(`To save it: weft resume ${file}`),
        ]);

      await startWeft(['resume', file], { env: { ...process.env, ...env } }).ended;
      const { project, runs } = await savedProject();
      expect(runs, where).toMatchObject([
        { name: 'Cliques 1' },
        { name: 'ALS 1', result: { testRmse: answer.testRmse } },
      ]);
      expect(readdirSync(runFolder(project.folder, runs[1].id)), where).toContain('item-factors.npy');
      expect(names(project.contents.datasets), where).toEqual(['graph', 'ratings']);
      expect(readdirSync(at('tmp'), { recursive: true }), where).toHaveLength(1);
      writeFileSync(file, old);
    }
  });

  it.each(KINDS)('by the window, which recovers from a save that met: %s', LONG, async (kind) => {
    const script = path.join(packageRoot, 'test/support/saving-process.ts');
    const work = (fault) => {
      const { node, env } = withFault(fault);
      const words = [...node, script, 'finish-and-save', file, at('work')];
      return new Promise((resolve) => execFile(process.execPath, words, { env }, resolve));
    };
    const desk = openDesk(at('work'));
    for (const { step, name } of await stepsOf(work)) {
      const where = `step ${step}, ${name}`;
      await work({ kind, step });
      await expectOldOrNew('finished', where);
      for (const { key } of await desk.abandoned()) {
        expect(await desk.job('project.recover', { key }), where).toEqual({ value: true });
        expect(await desk.job('project.save', {}), where).toMatchObject({ value: { file } });
        expect(readdirSync(at('saved')), where).toEqual(['study.weft']);
      }
      const { project, runs } = await savedProject();
      expect(runs, where).toMatchObject([
        { name: 'Cliques 1' },
        { status: 'done', note: 'typed just before' },
      ]);
      const values = readFileSync(path.join(runFolder(project.folder, runs[1].id), 'values.npy'));
      expect(values.equals(npyBytes(new Int32Array(1000).fill(7))), where).toBe(true);
      writeFileSync(file, old);
    }
    expect(desk.dialogs.message).not.toHaveBeenCalled();
  });
});

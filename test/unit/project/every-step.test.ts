// A save is killed, finds the disk full, or is refused, at each step by which it changes the disk.
import fc from 'fast-check';
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { startWeft, weftResult } from '../../support/cli.ts';
import { openDesk } from '../../support/desk.ts';
import { withFault } from '../../support/faults.ts';
import { entryBytes, names, npyBytes, openWhole, runsForOthers } from '../../support/saved-projects.ts';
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

/** Runs `save` once unspoilt. Gives every step, or, without WEFT_SOAK, the commit and `few` seeded others. */
async function stepsOf(save, few, seed) {
  await save({ log: at('steps') });
  writeFileSync(file, old);
  const steps = readFileSync(at('steps'), 'utf8')
    .trim()
    .split('\n')
    .map((name, before) => ({ step: before + 1, name }));
  const commit = steps.findLast(({ name }) => /^rename .*partial$|^write study.weft$/.test(name));
  expect([steps.length > 8, commit.step > 5]).toEqual([true, true]);
  if (few === undefined || process.env.WEFT_SOAK) return steps;
  const others = steps.filter((step) => step !== commit);
  return [
    commit,
    ...fc.sample(fc.shuffledSubarray(others, { minLength: few, maxLength: few }), { seed, numRuns: 1 })[0],
  ];
}

/** Every byte is checked. */
async function savedProject() {
  const project = await openWhole(file, at('checks'));
  return { project, runs: project.contents.runs };
}

/** For Weft and for other readers, which may still see the old one when Weft has the new. */
async function expectOldOrNew(newName, where, kind) {
  if (readFileSync(file).equals(old)) return;
  const versions = [['Cliques 1'], ['Cliques 1', newName]];
  const ours = names((await savedProject()).runs);
  expect(versions, where).toContainEqual(ours);
  if (kind !== 'tear') expect([versions[0], ours], where).toContainEqual(await runsForOthers(file));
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
      await expectOldOrNew('ALS 1', where, kind);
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
      expect(entryBytes(project, `runs/${runs[1].id}/item-factors.npy`).length, where).toBeGreaterThan(128);
      expect(names(project.contents.datasets), where).toEqual(['graph', 'ratings']);
      expect(readdirSync(at('tmp'), { recursive: true }), where).toHaveLength(1);
      writeFileSync(file, old);
    }
  });

  const cases = [
    ['append', 'tear'],
    ...KINDS.flatMap((kind) => [
      ['append', kind],
      ['rewrite', kind],
    ]),
  ];
  it.each(cases)('by the window, which recovers from a save whose %s met: %s', LONG, async (way, kind) => {
    const script = path.join(packageRoot, 'test/support/saving-process.ts');
    const work = (fault) => {
      const { node, env } = withFault(fault);
      const words = [...node, script, 'finish-and-save', file, at('work'), way];
      return new Promise((resolve) => execFile(process.execPath, words, { env }, resolve));
    };
    const desk = openDesk(at('work'));
    for (const { step, name } of await stepsOf(work)) {
      if (kind === 'tear' && !name.startsWith('write ')) continue;
      const where = `step ${step}, ${name}`;
      await work({ kind, step });
      await expectOldOrNew('finished', where, kind);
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
      const values = entryBytes(project, `runs/${runs[1].id}/values.npy`);
      expect(values.equals(npyBytes(new Int32Array(1000).fill(7))), where).toBe(true);
      writeFileSync(file, old);
    }
    expect(desk.dialogs.message).not.toHaveBeenCalled();
  });
});

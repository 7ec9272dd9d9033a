import { execFileSync } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { thisProcess } from '../../../electron/system/owner.ts';
import { oldestNode, startWeft } from '../../support/cli.ts';
import { withFault } from '../../support/faults.ts';
import { manyRatings } from '../../support/many-ratings.ts';
import { entryBytes, findFile, names, open, zeroPartOf } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const [FULL, KILL] = [
  { kind: 'full', step: 3 },
  { kind: 'kill', step: 3 },
];
let ratings, graph, project;

function write(name, text) {
  writeFileSync(at(name), text);
  return at(name);
}

const start = (words, fault = {}) => startWeft(words, withFault(fault, { TMPDIR: at('tmp') }));
const run = (words, fault) => start(words, fault).ended;
const saved = async (file = project) => (await open(file, at('checks'))).contents;
const workingFolders = () => readdirSync(at('tmp', readdirSync(at('tmp'))[0]));
const lock = () => write('study.weft.weft-lock', JSON.stringify(thisProcess()));
const finishedIn = (count) => {
  const journals = readdirSync(at('tmp')).flatMap(() =>
    workingFolders().map((name) => at('tmp', readdirSync(at('tmp'))[0], name, 'journal.jsonl')),
  );
  return (
    journals.filter((file) => existsSync(file) && readFileSync(file, 'utf8').includes('"done"')).length ===
    count
  );
};

beforeEach(() => {
  mkdirSync(at('tmp'));
  ratings = write('ratings.csv', manyRatings());
  graph = write('graph.txt', 'a b\nb c\nc a\n');
  project = at('study.weft');
});

describe.skipIf(process.platform === 'win32')('a command', () => {
  it('prints its answer when the save fails, and one resume saves what all such commands left', async () => {
    const commands = [
      ['als', ratings, '--iterations', 1],
      ['gnn', ratings, '--model', 'lightgcn', '--epochs', 1],
      ['pagerank', graph],
      ['match', graph, '--pattern', 'triangle'],
      ['measures', graph],
    ];
    for (const words of commands) {
      const { status, stdout, stderr } = await run([...words, '--project', project, '--json'], FULL);
      expect([status, stdout, stderr]).toEqual([
        1,
        expect.stringContaining('{"result":{'),
        expect.stringMatching(/the disk is full.\nThe work is kept in .* To save it: weft resume /),
      ]);
    }
    const again = await run(['resume', project], FULL);
    expect([again.status, again.stdout]).toEqual([1, expect.stringContaining('RMSE')]);
    expect((await run(['resume', project])).status).toBe(0);
    const { datasets, runs } = await saved();
    expect(names(datasets).sort()).toEqual(['graph', 'ratings']);
    expect(runs.map(({ status }) => status)).toEqual(Array(5).fill('done'));
    expect(workingFolders()).toEqual([]);
  });

  it('keeps what a killed save left for as long as it takes, and says so', async () => {
    await run(['pagerank', graph, '--project', project], KILL);
    utimesSync(findFile(at('tmp'), 'journal.jsonl'), 1, 1);
    expect((await run(['cliques', graph])).stderr).toContain('for over a week');
    expect((await run(['cliques', graph, '--project', project])).stderr).toContain(`weft resume ${project}`);
    expect(JSON.parse((await run(['resume', '--json'])).stdout).result.waiting).toMatchObject([
      { file: project, finishedRuns: 1 },
    ]);
    expect(JSON.parse((await run(['resume', project, '--json'])).stdout).result.scores).toHaveLength(3);
    expect((await saved()).runs.map(({ analysis }) => analysis)).toEqual(['cliques', 'pagerank']);
  });

  it('saves waiting work in another file, or discards it, when told to', async () => {
    await run(['pagerank', graph, '--project', project], FULL);
    await run(['cliques', graph, '--project', at('other.weft')]);
    await run(['resume', project, '--save-as', at('other.weft')]);
    expect((await saved(at('other.weft'))).runs).toHaveLength(2);
    await run(['pagerank', graph, '--project', project], FULL);
    expect((await run(['resume', project, '--discard'])).status).toBe(0);
    expect([existsSync(project), workingFolders()]).toEqual([false, []]);
  });

  it('saves its finished run when what follows fails', async () => {
    const fault = { kind: 'full-for-csv' };
    const { status, stdout } = await run(
      ['pagerank', graph, '--out', at('a.csv'), '--project', project],
      fault,
    );
    expect([status, stdout]).toEqual([1, expect.stringContaining('0.33')]);
    expect((await saved()).runs).toMatchObject([{ status: 'done' }]);
  });

  it('resumes from the saved copy of a working file that was zeroed in part', async () => {
    await run(['inspect', ratings, '--project', project]);
    await run(['als', project, '--iterations', 1, '--project', project], KILL);
    const before = await open(project, at('checks'));
    const name = `datasets/${before.contents.datasets[0].id}/value.npy`;
    const values = entryBytes(before, name);
    // The command did not live long enough to make this copy itself.
    const copy = path.join(path.dirname(findFile(at('tmp'), 'journal.jsonl')), name);
    writeFileSync(copy, values);
    zeroPartOf(copy);
    const { status, stderr } = await run(['resume', project]);
    expect([status, stderr]).toEqual([
      0,
      expect.stringContaining('"ratings" was damaged, so its saved copy is used'),
    ]);
    expect((await saved()).runs).toMatchObject([{ status: 'done' }]);
    expect(entryBytes(await open(project, at('checks')), name).equals(values)).toBe(true);
  });

  it('never saves a damaged dataset that has no saved copy', async () => {
    await run(['als', ratings, '--iterations', 1, '--project', project], KILL);
    zeroPartOf(findFile(at('tmp'), `${path.sep}value.npy`));
    const { status, stderr } = await run(['resume', project]);
    expect([status, stderr, existsSync(project)]).toEqual([
      1,
      expect.stringContaining('Import it again'),
      false,
    ]);
  });

  it('outlasts renames that are refused for a moment', async () => {
    const { status } = await run(['pagerank', graph, '--out', at('a.csv'), '--project', project], {
      kind: 'blink',
    });
    expect([status, existsSync(at('a.csv')), (await saved()).runs.length]).toEqual([0, true, 1]);
  });

  it('stops waiting for a lock on Ctrl-C, and keeps its work', async () => {
    lock();
    const { child, ended } = start(['cliques', graph, '--project', project], { log: at('steps') });
    onTestFinished(() => child.kill('SIGKILL'));
    await vi.waitUntil(() => existsSync(at('steps')) && statSync(at('steps')).size > 0, 60_000);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({
      status: 130,
      stderr: expect.stringContaining(`weft resume ${project}`),
    });
    expect(readFileSync(`${project}.weft-lock`, 'utf8')).toContain(`"pid":${process.pid}`);
    rmSync(`${project}.weft-lock`);
    await run(['resume', project]);
    expect((await saved()).runs).toHaveLength(1);
  });

  it('shares one dataset with others that import the same file at the same time', async () => {
    lock();
    const commands = ['cliques', 'pagerank'].map((name) => run([name, graph, '--project', project]));
    await vi.waitUntil(() => finishedIn(2), 60_000);
    rmSync(`${project}.weft-lock`);
    await Promise.all(commands);
    const { datasets, runs } = await saved();
    expect(runs.map(({ datasetId }) => datasetId)).toEqual([datasets[0].id, datasets[0].id]);
    expect(datasets).toHaveLength(1);
  });

  it('writes through a link that leads nowhere yet', async () => {
    mkdirSync(at('far'));
    for (const name of ['study.weft', 'a.csv']) symlinkSync(path.join('far', name), at(name));
    await run(['pagerank', graph, '--project', project, '--out', at('a.csv')]);
    expect([lstatSync(project).isSymbolicLink(), readdirSync(at('far'))]).toEqual([
      true,
      ['a.csv', 'study.weft'],
    ]);
  });

  it('removes what a killed export left, and not what a live one is writing', async () => {
    const star = write('star.txt', Array.from({ length: 3000 }, (_, leaf) => `hub ${leaf}\n`).join(''));
    mkdirSync(at('out'));
    const { child, ended } = start([
      'matches',
      star,
      '--pattern',
      'star-4',
      '--out',
      at('out', 'all.parquet'),
    ]);
    onTestFinished(() => child.kill('SIGKILL'));
    await vi.waitUntil(() => readdirSync(at('out')).length === 1, 60_000);
    child.kill('SIGSTOP');
    await run(['pagerank', graph, '--out', at('out', 'a.csv')]);
    expect(readdirSync(at('out'))).toHaveLength(2);
    child.kill('SIGKILL');
    await ended;
    await run(['pagerank', graph, '--out', at('out', 'a.csv')]);
    expect(readdirSync(at('out'))).toEqual(['a.csv']);
  });

  it('refuses to write over its pattern, a part of its data, or an input that is named like the ids of an array', async () => {
    mkdirSync(at('parts'));
    const [pattern, part] = [write('p.csv', 'a,b\nb,c\n'), write('parts/0.parquet', 'kept')];
    symlinkSync(write('in.weft', 'kept'), at('f.ids.npy'));
    for (const words of [
      ['matches', graph, '--pattern', pattern, '--out', pattern],
      ['match', graph, '--pattern', pattern, '--out', pattern],
      ['pagerank', at('parts'), '--out', part],
      ['export', at('in.weft'), '--out', at('f.npy')],
    ])
      expect(await run(words)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('--out would replace'),
      });
    expect(readFileSync(pattern, 'utf8')).toBe('a,b\nb,c\n');
  });

  it('syncs nothing without a project, and keeps its working files from other users', async () => {
    const { status } = await run(['als', ratings, '--iterations', 1], { kind: 'die-on-sync' });
    expect(status).toBe(0);
    expect((await run(['als', ratings, '--project', project], { kind: 'die-on-sync' })).status).toBe(null);
    const root = at('tmp', readdirSync(at('tmp'))[0]);
    for (const folder of [root, ...workingFolders().map((name) => path.join(root, name))])
      expect(statSync(folder).mode & 0o077).toBe(0);
  });
});

describe.skipIf(process.platform === 'win32')('a program that uses the library', () => {
  function runProgram(body, fault = {}) {
    const { node, env } = withFault(fault, { TMPDIR: at('tmp') });
    const { exports } = JSON.parse(readFileSync(path.join(packageRoot, 'package.json'), 'utf8'));
    const script = `import { openProject } from ${JSON.stringify(path.join(packageRoot, exports['.'].default))};
      const [graph, file] = process.argv.slice(2);
      ${body}`;
    return execFileSync(oldestNode, [...node, write('program.mjs', script), graph, project], {
      env,
      encoding: 'utf8',
    });
  }

  it('loses nothing by closing after a save that failed', async () => {
    const told = runProgram(
      `const project = await openProject();
      await project.run(await project.load(graph), 'cliques');
      await project.save(file).catch(({ message }) => console.log(message));
      await project.close();`,
      FULL,
    );
    expect(told).toContain(`weft resume ${project}`);
    await run(['resume', project]);
    expect((await saved()).runs).toMatchObject([{ status: 'done' }]);
  });

  it('leaves nothing behind when it ends without saving or closing', async () => {
    await run(['inspect', graph, '--project', project]);
    runProgram(`const project = await openProject(file); await project.run(project.datasets[0], 'cliques');`);
    expect(workingFolders()).toEqual([]);
  });
});

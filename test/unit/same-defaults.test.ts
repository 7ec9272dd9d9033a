// The window, the command and the library give the same run when they are given nothing but the data.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { flagWords } from '../../electron/common/command-line.ts';
import { afterEdit, withDefaultsFor } from '../../electron/common/parameters/descriptor.ts';
import { defaultsOf, fieldsOf } from '../../electron/common/parameters/fields.ts';
import { specNamed, specs } from '../../electron/analyses/specs.ts';
import { Engine } from '../../electron/engine/api/engine.ts';
import { Project } from '../../electron/engine/project/project.ts';
import { Dispatcher } from '../../electron/main/desk/dispatcher.ts';
import { openProject } from '../../electron/library/index.ts';
import { weft, weftResult } from '../support/cli.ts';
import { dataFile, describeWithData } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import { apiOf } from '../../electron/engine/api/api.ts';
import { withoutTimings } from '../support/without-timings.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-defaults-'));
const at = (name) => path.join(folder, name);
const choice = { backend: 'cpu' };
const required = {
  best: { goal: 'ratings', models: ['als'] },
  evaluate: { lists: at('lists.csv') },
  flows: { within: '9' },
  match: { pattern: 'a:0-b:1' },
  path: { from: 'blog 2', to: 'blog 4' },
};
/** The graph is directed and has a self-loop, names, and a class that some vertices lack. */
const files = { graph: at('blogs.gml'), ratings: at('stars.csv'), flows: at('payments.csv') };
let engine, dispatcher, library;

beforeAll(async () => {
  const nodes = range(30).map(
    (id) => `node [ id ${id} label "blog ${id}" ${id % 5 ? `value ${id % 2}` : ''} ]`,
  );
  const edges = range(90).map((row) => `edge [ source ${row % 30} target ${(row * row) % 29} ]`);
  writeFileSync(files.graph, `graph [ directed 1 ${nodes.join('\n')} ${edges.join('\n')} ]`);
  const stars = range(300).map(
    (row) => `u${row % 20},i${row % 23},${1 + ((row * row) % 5)},${1.7e9 + 3600 * row}`,
  );
  writeFileSync(files.ratings, `user,item,rating,timestamp\n${stars.join('\n')}`);
  writeFileSync(
    at('lists.csv'),
    `user,item,rank\n${range(60)
      .map((row) => `u${row % 20},i${row % 23},${1 + Math.floor(row / 20)}`)
      .join('\n')}`,
  );
  const payments = range(90).map((row) => `a${row % 7},a${(row * row) % 11},${10 + row},${row}`);
  writeFileSync(files.flows, `source,target,amount,time\n${payments.join('\n')}`);
  engine = new Engine(Project.create(folder));
  dispatcher = new Dispatcher(
    apiOf(engine),
    { dialogs: {}, userDataFolder: folder, showDocument() {} },
    vi.fn(),
  );
  dispatcher.openFiles([at('lists.csv')]);
  library = await openProject();
});
afterAll(async () => {
  await Promise.all([engine.close(), library.close()]);
  rmSync(folder, { recursive: true, force: true });
});

/** Sends what the form holds when it opens. */
async function inWindow(descriptor, file, given) {
  const { record: dataset } = await apiOf(engine).import.file({ file });
  const parameters = { ...defaultsOf(fieldsOf(descriptor)), ...withDefaultsFor(descriptor, dataset, given) };
  const request = { datasetId: dataset.id, analysis: descriptor.name, parameters, choice };
  return engine.runs.ended((await dispatcher.handle('runs.start', [request])).value[0]);
}

async function lastRunOf(file) {
  const saved = await openProject(file);
  const run = saved.runs.at(-1);
  await saved.close();
  return run;
}

async function byCommand({ name }, file, given = {}) {
  const flags = Object.entries(given).flatMap((entry) => flagWords(...entry));
  await weftResult(name, file, ...flags, '--backend', 'cpu', '--project', at(`${name}.weft`));
  return lastRunOf(at(`${name}.weft`));
}

it.each(specs)('$name has the same parameters and result everywhere', async (descriptor) => {
  const [file, given] = [files[descriptor.name] ?? files[descriptor.datasetKind], required[descriptor.name]];
  const runs = [
    await inWindow(descriptor, file, given),
    await byCommand(descriptor, file, given),
    await library.run(await library.load(file), descriptor.name, given, choice),
  ];
  // A saved project holds only the name of a file that a run read.
  const [first, ...others] = runs.map(({ status, parameters: { lists, ...parameters }, result }) =>
    withoutTimings({ status, parameters, lists: lists && path.basename(lists), result }),
  );
  expect(first.status).toBe('done');
  expect(others).toEqual([first, first]);
});

it('turns direction off in the form as the flag does', async () => {
  const [pagerank, graph] = [specNamed('pagerank'), await library.load(files.graph)];
  const opened = withDefaultsFor(pagerank, graph);
  const edited = afterEdit(pagerank, graph, opened, { ...opened, directed: false });
  expect((await byCommand(pagerank, files.graph, { directed: false })).parameters).toMatchObject(edited);
});

it('gives a sweep the same defaults', async () => {
  await weftResult(
    'sweep',
    files.graph,
    '--analysis',
    'pagerank',
    '--vary',
    'damping=0.5,0.85',
    '--project',
    at('sweep.weft'),
  );
  expect((await lastRunOf(at('sweep.weft'))).parameters).toMatchObject({ directed: true, selfLoops: true });
});

it.each([
  ['frequent', [], 'needs vertex labels'],
  ['propagate', [], 'needs vertex labels'],
  ['pagerank', ['--weighted'], 'weights would change nothing'],
])('refuses %s %s before it becomes a run, and so does its estimate', async (analysis, flags, why) => {
  writeFileSync(at('plain.txt'), 'a b\nb c\n');
  const { status, stderr } = await weft(analysis, at('plain.txt'), ...flags, '--estimate');
  expect([status, stderr]).toEqual([2, expect.stringContaining(why)]);
  const before = library.runs.length;
  const started = library.run(
    await library.load(at('plain.txt')),
    analysis,
    flags.length > 0 ? { weighted: true } : {},
  );
  await expect(started).rejects.toThrow(why);
  expect(library.runs).toHaveLength(before);
});

describeWithData('on polblogs', () => {
  it('reads the leaning as the label, and not the blog’s name', async () => {
    const blogs = await library.load(dataFile('graphs/polblogs/polblogs.gml'));
    expect((await library.run(blogs, 'match', required.match)).result.subgraphs).toBe('1575');
  });
});

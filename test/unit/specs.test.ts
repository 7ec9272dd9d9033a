import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import {
  allTables,
  figuresOf,
  headlineOf,
  outputsOf,
  runCharts,
  titleOf,
} from '../../electron/analyses/results.ts';
import { specs } from '../../electron/analyses/specs.ts';
import { formatResult } from '../../electron/cli/format-result.ts';
import { silentMonitor } from '../../electron/common/progress.ts';
import { listOffers, writeExport } from '../../electron/engine/export/offers.ts';
import { Sandbox } from '../support/sandbox.ts';
import { useTemporaryFolder } from '../support/temporary-folder.ts';

const range = (length) => Array.from({ length }, (_, at) => at);
const sandbox = new Sandbox();
const inFolder = useTemporaryFolder();
afterAll(() => sandbox.close());

const datasets = {
  graph: sandbox.addGraph(
    range(30).flatMap((at) => [1, 2].map((step) => [`v${at}`, `v${(at + step) % 30}`, 1, at])),
    { vertices: range(30).map((at) => `v${at}`), labels: range(30).map((at) => (at < 15 ? 'a' : 'b')) },
  ),
  ratings: sandbox.addRatings(
    range(600).map((at) => [`u${at % 40}`, `i${at % 31}`, 1 + ((at * at) % 5), at]),
  ),
};

/** Each analysis takes those of these that it has. */
const quick = {
  models: ['popular', 'item-neighbours'],
  pattern: 'triangle',
  participation: true,
  label: 'label',
  holdOut: 0.5,
  iterations: 2,
  epochs: 1,
  factors: 4,
};

const ownQuick = { flows: { kind: 'fan-in', atLeast: 2 }, path: { from: 'v0', to: 'v9' } };

async function exported(subjectId, name, format) {
  const file = inFolder(`${subjectId}-${name}.${format}`);
  const request = {
    project: sandbox.project.snapshot(),
    projectName: 'p',
    subjectId,
    name,
    format,
    file,
    choice: sandbox.choice,
  };
  await writeExport(request, { workspace: sandbox.workspace, monitor: silentMonitor() });
  return file;
}

describe('every spec in the catalogue', () => {
  it.each(specs.map((spec) => [spec.name, spec]))('shows and exports a run of %s', async (name, spec) => {
    const lists = inFolder('lists.csv');
    writeFileSync(lists, 'user,item,rank\nu1,i2,1\nu1,i3,2\n');
    const given = Object.entries({ ...quick, lists }).filter(([key]) => key in spec.parameters.shape);
    const run = await sandbox.run(datasets[spec.datasetKind], name, {
      ...Object.fromEntries(given),
      ...ownQuick[name],
    });
    spec.result.parse(run.result);

    for (const text of [
      titleOf(run),
      headlineOf(run),
      formatResult(run),
      ...figuresOf(run).map(({ value }) => value),
    ])
      expect(text).toMatch(/^(?![^]*(undefined|NaN|\[object))[^]+/);
    for (const { columns, rows } of allTables(run))
      for (const row of rows) expect(row).toHaveLength(columns.length);
    expect(figuresOf(run).length + spec.tables(run).length).toBeGreaterThan(0);
    expect(runCharts(run).length + outputsOf(run).length).toBeGreaterThan(0);

    const offers = listOffers(sandbox.project.snapshot(), run.id);
    const names = offers.map((offer) => offer.name);
    expect(names).toEqual([...new Set(names)]);
    expect(names).toEqual(expect.arrayContaining(allTables(run).map((table) => table.name)));
    expect(names.filter((offer) => offer.startsWith('chart'))).toHaveLength(runCharts(run).length);
    for (const { name, formats } of offers) {
      const format = formats.find((one) => ['csv', 'svg'].includes(one)) ?? formats[0];
      expect(statSync(await exported(run.id, name, format)).size, name).toBeGreaterThan(0);
    }
    if (outputsOf(run).length === 0) return;
    const [heading, ...rows] = readFileSync(await exported(run.id, 'vertex-results', 'csv'), 'utf8')
      .trim()
      .split('\n');
    expect(heading.split(',')).toEqual(['id', ...outputsOf(run).map(({ title }) => title)]);
    expect(rows).toHaveLength(30);
  });

  it('has its title in the report', async () => {
    await sandbox.run(datasets.graph, 'match', { pattern: 'cycle-4', induced: true });
    const report = readFileSync(await exported(undefined, 'report', 'html'), 'utf8');
    expect(report).toContain('4-cycles, induced');
    for (const run of sandbox.project.contents.runs) expect(report).toContain(titleOf(run));
  });
});

describe('a run in a list', () => {
  it('has one triangle, and not "1 triangles"', async () => {
    const triangle = sandbox.addGraph(['ab', 'bc', 'ca'].map((edge) => [...edge]));
    expect(headlineOf(await sandbox.run(triangle, 'cliques'))).toBe('1 triangle');
  });

  it('has its result checked once, however often it is shown', () => {
    let reads = 0;
    const pattern = {
      edges: [[0, 1]],
      support: 3,
      get labels() {
        return (reads++, ['a', 'b']);
      },
    };
    const run = { analysis: 'frequent', status: 'done', parameters: {}, result: { patterns: [pattern] } };
    expect(headlineOf(run)).toBe('1 found');
    const first = reads;
    expect([headlineOf(run), figuresOf(run), reads]).toEqual(['1 found', [], first]);
  });

  it('is still shown when its spec cannot read it', () => {
    const run = { status: 'done', history: [], parameters: { pattern: '((' }, result: { found: 3 } };
    for (const [analysis, title] of [
      ['match', 'Pattern count'],
      ['later', 'later'],
    ]) {
      const unread = { ...run, analysis };
      expect([titleOf(unread), headlineOf(unread), runCharts(unread)]).toEqual([title, '', []]);
      expect(figuresOf(unread)).toEqual([{ label: 'Found', value: '3' }]);
    }
  });
});

describe('components and cores', () => {
  it('give what the vertex measures give', async () => {
    const graph = sandbox.addGraph(['ab', 'bc', 'ca', 'cd', 'ef'].map((edge) => [...edge]));
    const resultOf = async (...request) => (await sandbox.run(graph, ...request)).result;
    const cores = await resultOf('cores');
    expect(cores).toEqual({
      largestCore: 2,
      coreNumbers: [
        { core: 1, vertices: 3 },
        { core: 2, vertices: 3 },
      ],
    });
    for (const [strong, components, largestComponent] of [
      [false, 2, 4],
      [true, 4, 3],
    ]) {
      const found = await resultOf('components', { strong });
      expect(found).toMatchObject({ components, largestComponent });
      expect(await resultOf('measures', { strong, clustering: false })).toEqual({ ...found, ...cores });
    }
  });
});

import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { matrixFacts } from '../../../electron/analyses/matrix/facts.ts';
import { highest, orderBy, orderByText } from '../../../electron/analyses/graph/vertices/order.ts';
import { tablePage } from '../../../electron/engine/datasets/table.ts';
import { formatScore } from '../../../electron/common/format.ts';
import { formatCell } from '../../../electron/common/conditions/columns.ts';
import { PART, TextIndex, WHOLE } from '../../../electron/common/conditions/texts.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { vertexColumnsOf } from '../../../electron/analyses/graph/vertices/columns.ts';
import { listOffers, writeExport } from '../../../electron/engine/export/offers.ts';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { quietMonitor } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const HOSTILE = '<img src=x>';
let sandbox, graph, keys;

beforeAll(async () => {
  sandbox = new Sandbox();
  graph = sandbox.addGraph(
    [
      ['v10', 'v9'],
      ['v9', '=1+1'],
      ['=1+1', 'v10'],
      ['v9', 'v10'],
      ['v10', 'V1'],
      ['v10', 'v10'],
    ],
    { vertices: ['v10', 'v9', '=1+1', 'V1', HOSTILE], labels: ['Éa', 'fb', undefined, 'd', undefined] },
  );
  await sandbox.run(graph, 'measures');
  await sandbox.run(graph, 'propagate');
  await sandbox.run(graph, 'pagerank');
  await sandbox.run(graph, 'match', { pattern: 'path-3', participation: true });
  keys = Object.fromEntries(
    vertexColumnsOf(graph, sandbox.project.contents.runs).map(({ title, key }) => [title, key]),
  );
});
afterAll(() => sandbox.close());

const page = (query, start = 0, count = 10) =>
  sandbox.withSession(graph, (session) =>
    tablePage(session, { project: sandbox.project.contents, query: { columns: [], ...query }, start, count }),
  );
const idsOf = async (query) => (await page(query)).rows.map(({ id }) => id);

async function exported(subject, name, format = 'csv') {
  const request = {
    project: sandbox.project.snapshot(),
    projectName: 'p',
    subjectId: subject?.id,
    name,
    format,
  };
  await writeExport(
    { ...request, file: at(name) },
    { monitor: quietMonitor(), workspace: sandbox.workspace, emit() {} },
  );
  return readFileSync(at(name), 'utf8');
}

it('keeps a row under a bound copied from its score, and holds any other bound exactly', async () => {
  const column = keys.PageRank;
  for (const { id, values } of (await page({ columns: [column] })).rows) {
    const passes = async (test, value) =>
      (await idsOf({ where: [`PageRank ${test} ${value}`] })).includes(id);
    const shown = formatScore(values[0]);
    for (const test of ['>=', '<=', '=']) expect(await passes(test, shown)).toBe(true);
    for (const test of ['>', '<', '!=']) expect(await passes(test, shown)).toBe(false);
    expect(await passes('>=', String(values[0] * (1 + 1e-9)))).toBe(false);
  }
});

it('orders any numbers as a stable sort does, with NaN last', () => {
  const number = fc.oneof(fc.double(), fc.integer({ min: -3, max: 3 }), fc.constantFrom(-0, NaN));
  fc.assert(
    fc.property(fc.array(number, { maxLength: 200, size: 'max' }), fc.boolean(), (values, falling) => {
      const compare = (a, b) => Number.isNaN(a) - Number.isNaN(b) || ((a > b) - (a < b)) * (falling ? -1 : 1);
      const expected = [...values.keys()].sort((a, b) => compare(values[a], values[b]));
      expect([...orderBy(values, falling ? 'descending' : 'ascending')]).toEqual(expected);
      if (falling)
        expect(highest(Float64Array.from(values), 3)).toEqual(
          expected.filter((place) => values[place] > -Infinity).slice(0, 3),
        );
    }),
    { seed: 1 },
  );
});

it('orders texts as a stable sort does, however long a beginning they share', () => {
  const ending = fc.string({ unit: fc.constantFrom('a', 'b', '\0', '😀'), maxLength: 3 });
  const text = fc
    .tuple(fc.constantFrom('', 'ab'.repeat(8), 'ab'.repeat(30)), ending)
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1000, maxLength: 1100 }), (texts) => {
      const expected = [...texts.keys()].sort((a, b) => (texts[a] > texts[b]) - (texts[a] < texts[b]));
      expect([...orderByText(texts)]).toEqual(expected);
    }),
    { seed: 1, numRuns: 5 },
  );
  expect([...orderByText(Array(300).fill(''))]).toEqual([...Array(300).keys()]);
});

it('finds texts as a search of each one does', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'A', 'b', 'İ', '\0'), maxLength: 4 });
  fc.assert(
    fc.property(fc.array(text), text.filter(Boolean), (texts, wanted) => {
      const lower = wanted.toLowerCase();
      const mark = (one) => (one === lower ? WHOLE : one.includes(lower) ? PART : 0);
      expect([...new TextIndex(texts, new CancelFlag()).find(wanted)]).toEqual(
        texts.map((one) => mark(one.toLowerCase())),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('reads degrees, attributes and every run’s results side by side', async () => {
  const titles = [
    'Degree',
    'In-degree',
    'Out-degree',
    'label',
    'Core number',
    'Propagated label',
    'Matches of path-3',
  ];
  const { rows } = await page({ columns: titles.map((title) => keys[title]) });
  expect(rows.map(({ id, values }) => [id, ...values])).toEqual([
    ['v10', 3, 2, 2, 'Éa', 2, 'Éa', 5],
    ['v9', 2, 1, 2, 'fb', 2, 'fb', 4],
    ['=1+1', 2, 1, 1, null, 2, 'Éa', 4],
    ['V1', 1, 1, 0, 'd', 1, 'd', 2],
    [HOSTILE, 0, 0, 0, null, 0, null, 0],
  ]);
  await expect(page({ columns: ['attribute/none'] })).rejects.toThrow('no vertex column "attribute/none"');
});

it('sorts texts naturally, puts the missing last, and ranks among all the vertices', async () => {
  expect((await idsOf({ sort: { column: 'vertex', direction: 'ascending' } })).slice(2)).toEqual([
    'V1',
    'v9',
    'v10',
  ]);
  expect(await idsOf({ sort: { column: keys.label, direction: 'descending' } })).toEqual([
    'v9',
    'v10',
    'V1',
    '=1+1',
    HOSTILE,
  ]);
  const sort = { column: 'degree', direction: 'descending' };
  const ranks = ({ rows, total }) => [total, ...rows.map(({ id, rank }) => `${rank} ${id}`)];
  expect(ranks(await page({ sort }, 1, 3))).toEqual([5, '2 v9', '2 =1+1', '4 V1']);
  expect(ranks(await page({ sort, search: ' v1 ' }))).toEqual([2, '4 V1', '1 v10']);
  expect(ranks(await page({ sort }, 99))).toEqual([5]);
});

it('filters by every test, and a missing value passes only its own', async () => {
  const passing = (...where) => idsOf({ where });
  expect(await passing('Degree>=2', 'degree < 3')).toEqual(['v9', '=1+1']);
  expect(await passing('Degree > 0', 'Degree <= 1')).toEqual(['V1']);
  expect(await passing('Confidence != 1')).toEqual(['=1+1']);
  expect(await passing('Confidence =')).toEqual([HOSTILE]);
  expect(await passing('Component = 2')).toEqual([HOSTILE]);
  expect(await passing('label != d')).toEqual(['v10', 'v9']);
  expect(await passing('label = nothing')).toEqual([]);
  expect(await passing('label ~ éA')).toEqual(['v10']);
  expect(await passing('label is missing', 'Propagated label !=')).toEqual(['=1+1']);
  expect(await passing('Out-degree >= 2 * In-degree', 'id != v10')).toEqual(['v9', HOSTILE]);
  await expect(passing('Degree = many')).rejects.toThrow('"many" is not one');
  await expect(passing('label > 1')).rejects.toThrow('label holds text');
});

it('exports a run’s columns and a graph’s, and reports their charts with names as text', async () => {
  const [measures, , pagerank] = sandbox.project.contents.runs;
  expect((await exported(measures, 'vertex-results')).split('\n').slice(0, 4)).toEqual([
    'id,Component,Component size,Core number,Triangles,Clustering',
    `v10,1,4,2,1,${1 / 3}`,
    'v9,1,4,2,1,1',
    "'=1+1,1,4,2,1,1",
  ]);
  // The first offer is what `weft export` takes when it is not told.
  expect(listOffers(sandbox.project.snapshot(), pagerank.id)[0].name).toBe('vertex-results');
  expect((await exported(pagerank, 'vertex-results')).split('\n')[1]).toBe(
    `v10,${pagerank.result.scores[0].score}`,
  );
  expect((await exported(graph, 'vertex-columns')).split('\n')[0].split(',')).toEqual([
    'id',
    ...Object.keys(keys),
  ]);
  const report = await exported(undefined, 'report', 'html');
  for (const title of [
    'Matrix heat map',
    'Highest scores',
    'Convergence',
    'Vertices by label',
    'Core numbers',
  ])
    expect(report).toContain(`aria-label="${title}"`);
  expect(report).not.toContain(HOSTILE);
});

describeWithData('imported graphs', () => {
  const imported = async (name) =>
    sandbox.project.addDataset(
      await importFile(
        { file: dataFile(`graphs/${name}`), workingFolder: sandbox.project.folder },
        quietMonitor(),
      ),
    );

  it('finds 1138_bus symmetric, with a full diagonal and no direction to follow', async () => {
    const bus = await imported('1138_bus/1138_bus.mtx');
    expect(await sandbox.withSession(bus, matrixFacts)).toMatchObject({
      entries: 4054,
      square: { symmetry: 'full', diagonalEntries: 1138 },
    });
    const [plain, directed] = [
      await sandbox.run(bus, 'pagerank'),
      await sandbox.run(bus, 'pagerank', { directed: true }),
    ];
    expect(directed.result.scores).toEqual(plain.result.scores);
    expect(directed.result.notices).toEqual([expect.stringContaining('no direction to follow')]);
  });

  it('ranks the blogs of polblogs by name, and finds their leanings from a number', async () => {
    const blogs = await imported('polblogs/polblogs.gml');
    expect((await sandbox.run(blogs, 'pagerank', { directed: true })).result.scores[0].name).toBe(
      'dailykos.com',
    );
    expect((await sandbox.run(blogs, 'measures', { strong: true })).result.largestComponent).toBe(793);
    const { result } = await sandbox.run(blogs, 'propagate', { label: 'value', holdOut: 0.5 });
    expect(result.accuracy).toBeGreaterThan(0.75);
  });
});

it('shows, sorts, filters and exports counts past 2^53 exactly', async () => {
  // A hub of n leaves is in C(n, 7) stars. A leaf with six leaves of its own puts it in one more.
  const star = (hub, leaves) => Array.from({ length: leaves }, (_, leaf) => [hub, `${hub}-${leaf}`]);
  const stars = sandbox.addGraph([
    ...star('less', 3000),
    ...star('more', 3000),
    ...star('more-0', 6),
    ...star('same', 3000),
  ]);
  const run = await sandbox.run(stars, 'match', { pattern: 'star-8', participation: true });
  let count = 1n;
  for (let taken = 1n; taken <= 7n; taken++) count = (count * (3001n - taken)) / taken;
  expect(Number(count)).toBe(Number(count + 1n));

  const column = vertexColumnsOf(stars, [run]).at(-1);
  const rowsOf = async (query) => {
    const request = {
      project: sandbox.project.contents,
      query: { columns: [column.key], ...query },
      start: 0,
      count: 3,
    };
    const { rows } = await sandbox.withSession(stars, (session) => tablePage(session, request));
    return rows.map(({ id, rank, values }) => [id, rank, values[0]]);
  };
  expect(await rowsOf({ sort: { column: column.key, direction: 'descending' } })).toEqual([
    ['more', 1, `${count + 1n}`],
    ['less', 2, `${count}`],
    ['same', 2, `${count}`],
  ]);
  const passing = async (test) =>
    (await rowsOf({ where: [`${column.title} ${test} ${count}`] })).map(([id]) => id);
  expect([await passing('>'), await passing('=')]).toEqual([['more'], ['less', 'same']]);
  expect(formatCell(`${count}`, column)).toBe(count.toLocaleString('en'));
  expect(await exported(stars, 'vertex-columns')).toMatch(new RegExp(`^more,.*,${count + 1n}$`, 'm'));
});

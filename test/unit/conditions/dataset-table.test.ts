import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { asRows } from '../../../electron/common/table-batches.ts';
import { filterDataset } from '../../../electron/engine/datasets/filter-dataset.ts';
import { tablePage } from '../../../electron/engine/datasets/table.ts';
import { queryTable } from '../../../electron/engine/export/query-table.ts';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { weft, weftResult } from '../../support/cli.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { quietMonitor } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const films = { '007': ['Bond', 'Action|Crime', 1962], 7: ['Seven', 'Crime', 1995], x: ['Ex', '', ''] };
const row = fc.tuple(
  fc.constantFrom('ann', 'bo', 'cy7'),
  fc.constantFrom(...Object.keys(films)),
  fc.integer({ min: 1, max: 5 }),
  fc.constantFrom('tv', 'web'),
);
const rows = fc
  .sample(row, { seed: 3, numRuns: 28 })
  .map(([user, item, rating, via], day) => ({ user, item, rating, via, day: day + 1 }));
const tests = {
  'rating >= 3': ({ rating }) => rating >= 3,
  'via = tv': ({ via }) => via === 'tv',
  'item = 007|x': ({ item }) => item !== '7',
  'item.genres = Crime': ({ item }) => item !== 'x',
  'item.genres != Action': ({ item }) => item !== '007',
  'item.year > 1962': ({ item }) => item === '7',
  'time <= 2024-01-20': ({ day }) => day <= 20,
};
const conditions = fc.subarray(Object.keys(tests), { maxLength: 3 });
const passes = (where) => (one) => where.every((text) => tests[text](one));
let sandbox, ratings;

beforeEach(async () => {
  const lines = rows.map(
    ({ user, item, rating, via, day }) =>
      `${user},${item},${rating},2024-01-${String(day).padStart(2, '0')} 12:00,${via}`,
  );
  writeFileSync(at('ratings.csv'), ['user,item,rating,time,via', ...lines].join('\n'));
  writeFileSync(
    at('films.csv'),
    ['item,title,genres,year', ...Object.entries(films).map((film) => film.flat())].join('\n'),
  );
  sandbox = new Sandbox();
  const options = { sideTables: [{ file: at('films.csv') }] };
  ratings = sandbox.project.addDataset(
    await importFile(
      { file: at('ratings.csv'), options, workingFolder: sandbox.project.folder },
      quietMonitor(),
    ),
  );
});
afterEach(() => sandbox.close());

const ask = (answer, query, range = { start: 0, count: 100 }) =>
  sandbox.withSession(ratings, (session) =>
    answer(session, { project: sandbox.project.contents, query, ...range }),
  );
const exported = async (session, request) =>
  [...(await queryTable(session, request)).batches].flatMap(asRows);

it('searches, filters, sorts, pages and exports rows as brute force does', () => {
  const columns = ['from/id', 'to/attribute/title', 'value', 'attribute/via'];
  const cellsOf = ({ user, item, rating, via }) => [user, films[item][0], rating, via];
  const sort = fc.option(fc.tuple(fc.nat(3), fc.constantFrom('ascending', 'descending')));
  const property = fc.asyncProperty(
    conditions,
    sort,
    fc.constantFrom('', '7', 'BO', 'e'),
    fc.nat(5),
    async (where, order, search, start) => {
      const textsOf = (one) =>
        [one.user, one.item, films[one.item][0], one.via].map((text) => text.toLowerCase());
      const isWhole = (one) => textsOf(one).includes(search.toLowerCase());
      const compare = (a, b) => ((a > b) - (a < b)) * (order[1] === 'ascending' ? 1 : -1);
      const expected = rows
        .filter(
          (one) => passes(where)(one) && textsOf(one).some((text) => text.includes(search.toLowerCase())),
        )
        .sort(
          (a, b) =>
            isWhole(b) - isWhole(a) || (order ? compare(cellsOf(a)[order[0]], cellsOf(b)[order[0]]) : 0),
        )
        .map(cellsOf);
      const query = {
        of: 'rows',
        columns,
        where,
        search,
        searchesColumns: true,
        sort: order ? { column: columns[order[0]], direction: order[1] } : undefined,
      };
      const page = await ask(tablePage, query, { start, count: 4 });
      expect([page.total, page.rows.map(({ values }) => values)]).toEqual([
        expected.length,
        expected.slice(start, start + 4),
      ]);
      expect(await ask(exported, query)).toEqual(expected);
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 150 });
});

it('lists items with their attributes, the missing last', async () => {
  const query = {
    of: 'items',
    columns: ['id', 'attribute/year'],
    sort: { column: 'attribute/year', direction: 'descending' },
  };
  expect((await ask(tablePage, query)).rows.map(({ values }) => values)).toEqual([
    ['7', 1995],
    ['007', 1962],
    ['x', null],
  ]);
  await expect(ask(tablePage, { ...query, of: 'vertices' })).rejects.toThrow('has no vertices');
});

it('never brings back a rating that a later one replaced', () => {
  const property = fc.asyncProperty(
    conditions.filter(({ length }) => length > 0),
    async (where) => {
      const inTime = rows.filter(passes(where.filter((text) => text.startsWith('time'))));
      const lastOf = ({ user, item }) => inTime.findLast((one) => one.user === user && one.item === item);
      const expected = inTime.filter((one) => [one, lastOf(one)].every(passes(where)));
      const made = filterDataset(
        { project: sandbox.project.snapshot(), datasetId: ratings.id, filter: { where } },
        quietMonitor(),
      );
      if (expected.length === 0) await expect(made).rejects.toThrow('No row');
      else expect(await made).toMatchObject({ rows: expected.length, origin: { filter: { where } } });
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 30 });
});

it('filters any command’s data with --where, by the attributes of both ends', async () => {
  writeFileSync(at('pay.csv'), 'source,target,weight\na,b,5\nb,c,50\nc,a,500\n');
  writeFileSync(at('who.csv'), 'id,country\na,"Korea, South"\nb,Peru\nc,Peru\n');
  const inspect = ['inspect', at('pay.csv'), '--nodes', at('who.csv'), '--where'];
  expect(await weftResult(...inspect, 'source.country != target.country', '--min-value', 6)).toMatchObject({
    edges: 1,
  });
  expect(
    await weftResult(...inspect, 'target.country = Korea, South|Peru', '--where', 'value<500'),
  ).toMatchObject({ edges: 2 });
  expect(await weft(...inspect, 'amount > 1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There are: "Source", "Target", "Weight", "source.country"'),
  });
});

it('knows a graph’s weight and time by the headings that its file gave them', async () => {
  writeFileSync(
    at('pay.csv'),
    'from,to,Amount,date\na,b,5,2024-01-01\nb,c,50,2024-01-02\nc,a,500,2024-01-03\n',
  );
  const where = ['--where', 'amount >= 50', '--where', 'date <= 2024-01-02'];
  expect(await weftResult('inspect', at('pay.csv'), ...where)).toMatchObject({ edges: 1 });
});

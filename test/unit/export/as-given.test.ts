// Values, times and ids come out as they went in.
import fc from 'fast-check';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { asRows } from '../../../electron/common/table-batches.ts';
import { parseTimeBound } from '../../../electron/common/datasets/dates.ts';
import { filterDataset } from '../../../electron/engine/datasets/filter-dataset.ts';
import { profileDataset } from '../../../electron/engine/datasets/profile.ts';
import { withDataset } from '../../../electron/engine/datasets/with-dataset.ts';
import { rowsTable } from '../../../electron/engine/export/dataset-tables.ts';
import { listOffers, writeExport } from '../../../electron/engine/export/offers.ts';
import { writeTable } from '../../../electron/engine/export/write-table.ts';
import { Workspace } from '../../../electron/engine/runs/workspace.ts';
import { weft, weftResult } from '../../support/cli.ts';
import { quietMonitor, useImporter } from '../../support/importing.ts';
import { shownCells } from '../../support/shown-cells.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';

const { folder, write, record, open } = useImporter();
const workspace = new Workspace();
afterAll(() => workspace.close());
const at = (name) => path.join(folder, name);
const requestFor = (dataset) => ({
  project: { folder, datasets: [dataset], runs: [] },
  datasetId: dataset.id,
});
const read = (dataset, question) => withDataset(requestFor(dataset), question);
const rowsOf = (dataset) => read(dataset, (stored) => [...rowsTable(stored).batches].flatMap(asRows));
const shown = (dataset, column) =>
  read(dataset, (stored) => shownCells(stored, 'rows').map((row) => row[column]));
const filtered = (dataset, filter) => filterDataset({ ...requestFor(dataset), filter }, quietMonitor());
const graphOf = (column, cells) =>
  record(
    write(`source,target,${column}\n${cells.map((cell, row) => `v${row},v${row + 1},${cell}`).join('\n')}`),
  );

async function exported(dataset, format, name = 'rows') {
  const request = { ...requestFor(dataset), subjectId: dataset.id, name, format, file: at(`out.${format}`) };
  const { files, notices } = await writeExport(request, { monitor: quietMonitor(), workspace });
  return { file: files[0], notices };
}

describe('values', () => {
  const amounts = ['250000.01', '20000001', '999999.97', '1048576.25', '0.30000000000000004'];

  it('are shown, filtered and exported as given', async () => {
    const graph = await graphOf('weight', amounts);
    expect(shown(graph, 2)).toEqual(amounts);
    expect(shown(await filtered(graph, { minValue: 1_000_000 }), 2)).toEqual(['20000001', '1048576.25']);
    expect(read(graph, (stored) => profileDataset(stored, quietMonitor().cancel)).values.most).toBe(
      20_000_001,
    );
    for (const [format, name] of [['csv'], ['xlsx'], ['parquet'], ['graphml', 'graph']])
      expect(shown(await record((await exported(graph, format, name)).file), 2), format).toEqual(amounts);
  });

  it('keep every digit of any double, even after many rows that a float32 holds', async () => {
    const doubles = fc.sample(fc.double({ min: -1e7, max: 1e7, noNaN: true }), { seed: 1, numRuns: 500 });
    const shares = fc.sample(fc.integer({ min: 1 }), { seed: 2, numRuns: 5000 }).map((whole) => whole / 7919);
    const values = [...Array(70_000).fill(2.5), ...shares, ...doubles.map((value) => value + 0)];
    expect(rowsOf(await graphOf('weight', values)).map((row) => row[2])).toEqual(values);
  });

  it('are summed up as given when some ratings are replaced', async () => {
    const ratings = await record(
      write('user,item,rating\na,x,3\na,x,250000.01\nb,x,20000001\nc,x,20000001\nd,x,20000001\n'),
    );
    const { values } = read(ratings, (stored) => profileDataset(stored, quietMonitor().cancel));
    expect([values.least, values.most]).toEqual([250_000.01, 20_000_001]);
  });

  it('stay float32 alone when that loses nothing, and are still filtered exactly', async () => {
    const graph = await graphOf('weight', [0.5, 4, 1_000_000]);
    expect(read(graph, ({ givenValue }) => givenValue.dtype)).toBe('float32');
    expect(shown(await filtered(graph, { minValue: 0.500000001, maxValue: 999_999.99 }), 2)).toEqual(['4']);
  });

  it('of format 1 are filtered as they are shown', async () => {
    const rounded = { ...(await graphOf('weight', [3.7, 0.1, 4.2])), hasExactValue: undefined };
    expect(shown(await filtered(rounded, { minValue: 0.1, maxValue: 3.7 }), 2)).toEqual(['3.7', '0.1']);
  });
});

describe('times', () => {
  const march = ['2013-02-28 23:59:59', '2013-03-01', '2013-03-31 23:59:59', '2013-04-01'];

  it('keep the whole last day of a range, but no more than a moment that is given', async () => {
    const graph = await graphOf('time', march);
    const within = async (last) =>
      shown(
        await filtered(graph, {
          minTime: parseTimeBound('2013-03-01', 'minTime'),
          maxTime: parseTimeBound(last, 'maxTime'),
        }),
        2,
      );
    expect(await within('2013-03-31')).toEqual(march.slice(1, 3));
    expect(await within('2013-03-31 00:00')).toEqual(['2013-03-01']);
    const range = ['--min-time', '2013-03-01', '--max-time', '2013-03-31'];
    expect((await weftResult('inspect', at('data'), ...range)).edges).toBe(2);
  });

  it('are dates in a workbook, or plain numbers if they count steps', async () => {
    for (const times of [march, ['1', '30', '149'], ['1970-01-02', '1970-03-04']]) {
      const graph = await graphOf('time', times);
      expect(shown(graph, 2)).toEqual(times);
      expect(shown(await record((await exported(graph, 'xlsx')).file), 2)).toEqual(times);
    }
  });

  describeWithData('of amlsim', () => {
    it('stay plain numbers through a filter', async () => {
      const payments = await record(dataFile('graphs/amlsim/transactions.csv.gz'));
      expect(new Set(shown(await filtered(payments, { minTime: 30, maxTime: 30 }), 3))).toEqual(
        new Set(['30']),
      );
    });
  });
});

describe('ids', () => {
  const awkward = fc.string({
    unit: fc.constantFrom(...`=+-@'",a7é_<&`, '_x000D_', '\x07'),
    minLength: 1,
    maxLength: 5,
  });
  const ids = [
    ...new Set([
      '@ann',
      '-4kZ9x',
      "'@ann",
      "'tis",
      '007',
      '1e5',
      ...fc.sample(awkward, { seed: 4, numRuns: 400 }),
    ]),
  ];
  const columns = ['source', 'target'].map((name) => ({ name, type: 'text' }));
  const rows = ids.map((id) => ['hub', id]);

  it.each(['csv', 'xlsx'])('are read back from %s as they were', async (format) => {
    const { file, notices } = await writeTable(
      at(`ids.${format}`),
      { columns, batches: [rows] },
      quietMonitor(),
    );
    expect((await open(file)).rows).toEqual(rows);
    expect(notices).toHaveLength(format === 'csv' ? 1 : 0);
  });

  it('that a CSV guards are counted, and still match in --nodes, --pairs and item lists', async () => {
    const edges = write('source,target\n@ann,-4kZ9x\n-4kZ9x,bob\n', 'edges.csv');
    expect((await weft('pagerank', edges, '--out', at('nodes.csv'))).stderr).toMatch(
      /^.*2 cells .*apostrophe/m,
    );
    expect(readFileSync(at('nodes.csv'), 'utf8')).toContain("'@ann");
    expect((await weftResult('inspect', edges, '--nodes', at('nodes.csv'))).vertices).toBe(3);

    const ratings = write(
      'user,item,rating\n@ann,-4kZ9x,5\n@ann,=b,3\nbob,=b,4\nbob,c,1\ncy,-4kZ9x,2\n',
      'stars.csv',
    );
    await weftResult('als', ratings, '--test-fraction', 0, '--project', at('stars.weft'));
    await weftResult('export', at('stars.weft'), '--what', 'rows', '--out', at('pairs.csv'));
    expect(await weftResult('recommend', at('stars.weft'), '--pairs', at('pairs.csv'))).toMatchObject({
      rows: 5,
      coldRows: 0,
    });
    const allowed = ['--for', 'cy', '--allow', write("item\n'=b\n", 'allow.csv')];
    expect((await weftResult('recommend', at('stars.weft'), ...allowed)).items).toMatchObject([{ id: '=b' }]);
  });
});

describe('a workbook', () => {
  it('is offered first, and only for rows that fit', async () => {
    const graph = await graphOf('weight', [1, 2]);
    const formats = (rows) => listOffers(requestFor({ ...graph, rows }).project, graph.id)[0].formats;
    expect([formats(1_048_575), formats(1_048_576)]).toEqual([
      ['xlsx', 'csv', 'parquet'],
      ['csv', 'parquet'],
    ]);
  });

  it('refuses what it would cut short, and leaves no file', async () => {
    for (const rows of [Array(2 ** 20).fill(['a']), [['a'.repeat(40_000)]]]) {
      const table = { columns: [{ name: 'id', type: 'text' }], batches: [rows] };
      await expect(writeTable(at('long.xlsx'), table, quietMonitor())).rejects.toThrow(
        'Export it as CSV or Parquet',
      );
      expect(existsSync(at('long.xlsx'))).toBe(false);
    }
  });
});

import { DuckDBInstance } from '@duckdb/node-api';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { useImporter, workbookParts, zipOf } from '../../support/importing.ts';

const { folder, load, open, record } = useImporter();
const records = [
  { user: 'a', item: 'x {', rating: 4 },
  { user: 'b', item: 'y"]', rating: 2.5 },
];
const rows = records.map(Object.values);

describe('JSON records', () => {
  it.each([
    ['indented', 2, '\n'],
    ['indented, with nothing between them', '\t', ''],
    ['indented, with commas between them', 1, ',\n'],
    ['on one line', undefined, ' '],
  ])('one after another, %s', async (_, indent, between) =>
    expect((await load(records.map((one) => JSON.stringify(one, null, indent)).join(between))).rows).toEqual(
      rows,
    ),
  );

  it('in an array may have a comment above them', async () =>
    expect((await load(`// exported\n/* today */ ${JSON.stringify(records, null, 2)}`)).rows).toEqual(rows));

  it('lose only the one that is broken', async () => {
    const [first, second] = records.map((one) => JSON.stringify(one, null, 2));
    expect(await load([first, first.slice(0, -2), second].join('\n'))).toMatchObject({
      rows,
      findings: { malformed: [6] },
    });
  });

  it.each([
    ['lines', (all) => all.map((one) => JSON.stringify(one)).join('\n')],
    ['an array', (all) => JSON.stringify(all)],
  ])('keep keys that first appear late, in %s', async (_, save) => {
    const all = Array.from({ length: 1500 }, (_, at) => ({
      user: `u${at % 70}`,
      item: `i${at % 61}`,
      ...(at >= 1200 && { rating: 1 + (at % 5) }),
      ...(at === 1499 && { shop: { town: 'Ely' } }),
    }));
    const { rows, attributes } = await load(save(all));
    expect(rows).toEqual(all.slice(1200).map(({ user, item, rating }) => [user, item, rating]));
    expect(attributes['rows.shop.town'].at(-1)).toBe('Ely');
  });

  it("in pandas' layouts need no known names", async () => {
    const expected = [
      ['a', 'x', 4],
      ['b', 'x', 2.5],
    ];
    const options = { user: 'who', item: 'what', value: 'liking' };
    const byColumn = { who: { 0: 'a', 1: 'b' }, what: { 0: 'x', 1: 'x' }, liking: { 0: 4, 1: 2.5 } };
    const byRow = { 0: { who: 'a', what: 'x', liking: 4 }, 1: { who: 'b', what: 'x', liking: 2.5 } };
    for (const frame of [byColumn, byRow])
      expect((await load(JSON.stringify(frame), options)).rows).toEqual(expected);
  });
});

it('a merged cell of a workbook holds for each of its rows', async () => {
  const parts = workbookParts({
    Data: [
      ['Ratings', null, null],
      ['user', 'item', 'rating'],
      ['a', 'x', 4],
      [null, 'y', 3],
      [null, 'z', 5],
      [null, 'x', 1],
      ['b', 'x', 2],
    ],
  });
  const sheet = 'xl/worksheets/sheet0.xml';
  parts[sheet] = parts[sheet].replace(
    '</sheetData>',
    '$&<mergeCells><mergeCell ref="A1:C1"/><mergeCell ref="A3:A5"/></mergeCells>',
  );
  expect(await load(await zipOf(parts))).toMatchObject({
    rows: [
      ['a', 'x', 4],
      ['a', 'y', 3],
      ['a', 'z', 5],
      ['b', 'x', 2],
    ],
    findings: { 'missing-id': [6] },
  });
});

describe('a folder of Parquet parts', () => {
  /** Each file is a query, or a text behind a "!". */
  async function folderOf(name, files) {
    const instance = await DuckDBInstance.create(':memory:');
    const connection = await instance.connect();
    const root = path.join(folder, 'shop=above', name);
    mkdirSync(root, { recursive: true });
    for (const [part, contents] of Object.entries<string>(files)) {
      const file = path.join(root, part);
      mkdirSync(path.dirname(file), { recursive: true });
      if (contents.startsWith('!')) writeFileSync(file, contents);
      else await connection.run(`COPY (${contents}) TO '${file}' (FORMAT parquet)`);
    }
    connection.closeSync();
    instance.closeSync();
    return root;
  }

  it('is one table, with a column for each partition', async () => {
    const root = await folderOf('ratings.parquet', {
      _SUCCESS: '!',
      'user=a%2Fb/.part-2.crc': '!',
      'user=a%2Fb/part-10.parquet': "SELECT 3 AS rating, 'y' AS item",
      'user=a%2Fb/part-2.parquet': "SELECT 'x' AS item, 4 AS rating",
      'user=007/part-0.parquet': "SELECT 'x' AS item, 5 AS rating",
      'user=007/part-1.parquet': "SELECT 'x' AS item, 5 AS rating WHERE false",
    });
    expect(await open(root + path.sep)).toMatchObject({
      record: { name: 'ratings', attributes: [] },
      rows: [
        ['007', 'x', 5],
        ['a/b', 'x', 4],
        ['a/b', 'y', 3],
      ],
    });
  });

  const part = 'SELECT 1 AS user, 2 AS item';
  it.each([
    ['nothing', {}, /no data/],
    ['another file', { 'a.parquet': part, 'b.csv': '!' }, /"b.csv" in it is not Parquet/],
    [
      'two tables',
      { 'a.parquet': part, 'b.parquet': 'SELECT 1 AS item, 2 AS title' },
      /"b.parquet" has other columns/,
    ],
    ['a log of deletions', { 'a.parquet': part, '_delta_log/0.json': '!' }, /Delta/],
  ])('is refused if it holds %s', async (name, files, message) =>
    expect(record(await folderOf(name, files))).rejects.toThrow(message),
  );
});

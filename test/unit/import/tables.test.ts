import { DuckDBInstance } from '@duckdb/node-api';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { previewFile, previewSideTable } from '../../../electron/engine/import/preview.ts';
import { contentsOf, quietMonitor, useImporter, workbookParts, zipOf } from '../../support/importing.ts';
import { graphSamples } from './samples.ts';

const { folder, load, open, refusal, write } = useImporter();
const day = Date.UTC(2024, 0, 31) / 1000;

describe('JSON', () => {
  it('reads lines in any key order, keeps long ids, and reports a bad line', async () => {
    const lines = [
      '{"user":9007199254740993,"item":"x","rating":4.5}',
      '{"rating":NaN,"user":1,"item":"x"}',
      '{"user":',
      '',
      '{"item":"y","rating":2,"user":"007"}',
    ];
    const { rows, findings } = await load(lines.join('\n'));
    expect(rows).toEqual([
      ['9007199254740993', 'x', 4.5],
      ['007', 'y', 2],
    ]);
    expect(findings).toEqual({ 'bad-value': [2], malformed: [3], blank: [4] });
  });

  it('is recognised under a comment, and with commas after its lines', async () => {
    expect((await load('// export\n{"source":"a","target":"b"},\n')).rows).toEqual([['a', 'b']]);
  });

  it('reads an array of nested records', async () => {
    const records = [{ stars: 3, user: { id: 'a' }, item: { id: 'x' } }];
    expect((await load(JSON.stringify(records, null, 2))).rows).toEqual([['a', 'x', 3]]);
  });
});

describe('Parquet', () => {
  it('spells every type as DuckDB does, with the same rows on any number of threads', async () => {
    const file = path.join(folder, 'types.parquet');
    const instance = await DuckDBInstance.create();
    const connection = await instance.connect();
    await connection.run(`SET TimeZone = 'UTC'`);
    const real = '(hash(i) % 20001 - 10000::DOUBLE) / [1, 2, 7][1 + i % 3] * 10 ** (i % 41 - 20)';
    const ids = [
      `[${real}, 0, -0::DOUBLE, 'nan'::DOUBLE, '-inf'::DOUBLE, i / 2][1 + i % 6]`,
      `((i % 2001 - 1000) * 10 ** (i % 14 - 10))::FLOAT`,
      '(hash(i) >> (1 + i % 63))::BIGINT * (1 - i % 3)',
      'hash(i)',
      '(i % 256)::UTINYINT',
      `CASE WHEN i % 500 > 0 THEN chr(8195) || ' ''@é' || repeat('x', i % 30) || chr(160) END`,
      `TIMESTAMP '2020-01-01' + to_milliseconds(i * 1234567)`,
      `[TIMESTAMP '1969-12-31' + to_microseconds(i * 98765432101), 'infinity', '0044-03-15 (BC) 12:00', '12345-01-01'][1 + i % 4]`,
      'make_timestamp_ns((i - 4000) * 123456789012340)',
      `[DATE '1970-01-01' + (i * 300 - 800000)::INTEGER, '-infinity'][1 + i % 2]`,
      'to_timestamp(i * 1000.25)',
      'CASE WHEN i % 500 > 0 THEN [i % 40, -i, i * 1000][1 + i % 3] END',
      '(i / 7)::DECIMAL(12, 3)',
      `{'a': [i, 2]}`,
    ];
    const columns = ids.map((id, at) => `${id} AS "c.${at}"`);
    await connection.run(
      `COPY (SELECT i % 97 AS item, ${columns} FROM range(9000) t(i)) TO '${file}' (ROW_GROUP_SIZE 4096)`,
    );
    for (const at of ids.keys()) {
      const query = `SELECT trim("c.${at}"::VARCHAR) AS id, item::VARCHAR FROM '${file}' WHERE id IS NOT NULL`;
      const expected = (await connection.runAndReadAll(query)).getRows();
      const options = { user: `c.${at}`, item: 'item', value: null, time: null, attributes: [] };
      const request = { file, options, workingFolder: folder, threads: [1, 2, 7][at % 3] };
      expect(contentsOf(folder, await importFile(request, quietMonitor())).rows).toEqual(expected);
    }
    connection.closeSync();
    instance.closeSync();
  });

  it.each([
    ['(1 + hash(i) % 9) / 2', '1000000000 + i'],
    ['((hash(i) % 100000) / 7)::FLOAT', `TIMESTAMP '1969-12-25' + to_microseconds(i * 98765431)`],
    ['(hash(i) % 40 / 8)::FLOAT', `DATE '2001-01-01' + (i % 3000)::INTEGER`],
    ['(hash(i) % 1000) * 10 ** (i % 9 - 7)', 'make_timestamp_ns(1700000000000000000 + i * 1234567891)'],
    ['(hash(i) % 5)::TINYINT', '1700000000000 + i * 7'],
  ])('reads the rating %s and the time %s as it reads their CSV', async (rating, time) => {
    const [parquet, csv] = ['parquet', 'csv'].map((ending) => path.join(folder, `same.${ending}`));
    const connection = await (await DuckDBInstance.create()).connect();
    const unless = (period, sql) => `CASE WHEN i % ${period} <> 2 THEN ${sql} END`;
    await connection.run(`CREATE TABLE t AS SELECT ${unless(977, '(hash(i) % 3000)::INTEGER')} AS user,
      ${unless(1013, `'item ' || hash(-i) % 700`)} AS item, ${unless(811, rating)} AS rating, ${unless(499, time)} AS time,
      i % 5 AS shop FROM range(3, 42000) t(i); COPY t TO '${parquet}' (ROW_GROUP_SIZE 6000); COPY t TO '${csv}'`);
    const read = async (file, threads) =>
      contentsOf(folder, await importFile({ file, workingFolder: folder, threads }, quietMonitor()));
    const { ids, rows, attributes, findings } = await read(csv, 1);
    const belowHeader = Object.entries(findings).map(([reason, lines]) => [
      reason,
      lines.map((line) => line - 1),
    ]);
    expect(belowHeader.length).toBeGreaterThan(2);
    for (const threads of [1, 3, 10]) {
      const typed = await read(parquet, threads);
      expect(JSON.stringify([typed.ids, typed.rows, typed.attributes])).toBe(
        JSON.stringify([ids, rows, attributes]),
      );
      expect(Object.entries(typed.findings)).toEqual(belowHeader);
    }
  });

  it('names a fault in a late row group, whichever thread meets it', async () => {
    const file = path.join(folder, 'late.parquet');
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run(
      `COPY (SELECT i % 997 AS user, 'x' || i AS item FROM range(30000) t(i)) TO '${file}' (ROW_GROUP_SIZE 4096)`,
    );
    const starts = `SELECT max(data_page_offset)::INTEGER FROM parquet_metadata('${file}')`;
    const [[start]] = (await connection.runAndReadAll(starts)).getRows();
    writeFileSync(file, readFileSync(file).fill(255, start, start + 200));
    for (const threads of [1, 2, 6])
      await expect(
        importFile({ file, workingFolder: folder, threads }, quietMonitor()),
      ).rejects.toMatchObject({
        code: 'input',
        message: expect.stringMatching(/^late.parquet is not a readable Parquet file/),
      });
  });

  it('reads typed columns from a file whose name looks like a pattern', async () => {
    const file = path.join(folder, 'r[1].parquet');
    const instance = await DuckDBInstance.create();
    const connection = await instance.connect();
    await connection.run(`COPY (SELECT TIMESTAMPTZ '2024-01-31 00:00:00+00' AS "time", 9007199254740993 + i AS user_id, '007' AS item_id,
      CASE WHEN i <> 4000 THEN 4.5::FLOAT END AS rating FROM range(5000) t(i)) TO '${file}'`);
    connection.closeSync();
    instance.closeSync();
    const { rows, findings } = await open(file);
    expect(rows).toHaveLength(4999);
    expect(rows[0]).toEqual(['9007199254740993', '007', 4.5, day]);
    expect(findings).toEqual({ 'missing-value': [4001] });
    expect((await refusal(readFileSync(file).subarray(0, 2000))).message).toMatch(
      /not a readable Parquet file/,
    );
  });
});

describe('xlsx', () => {
  const table = [
    ['Ratings'],
    [],
    [null, 'User', 'Item', 'Rating', 'Date'],
    [null, '007', 12, 4.5, { date: 45322 }],
    [null, 'b', 12, null, { date: 45322 }],
  ];

  it('finds the table behind a cover sheet and a title', async () => {
    const { rows, findings } = await load(
      await zipOf(
        workbookParts({
          Start: [['Read me']],
          Notes: [
            ['Author', 'Ann'],
            ['Year', 2024],
          ],
          Data: table,
        }),
      ),
    );
    expect(rows).toEqual([['007', '12', 4.5, day]]);
    expect(findings).toEqual({ title: [1], blank: [2], 'missing-value': [5] });
  });

  it('asks which of two tables', async () => {
    const workbook = await zipOf(
      workbookParts({
        A: table,
        B: [
          ['a', 'x', 1],
          ['b', 'x', 2],
        ],
      }),
    );
    expect((await refusal(workbook)).question).toMatchObject({
      option: 'sheet',
      choices: [{ value: 'A' }, { value: 'B' }],
    });
    expect((await load(workbook, { sheet: 'b' })).rows).toHaveLength(2);
    expect((await refusal(workbook, { sheet: 'C' })).message).toMatch(/no sheet "C". It has "A", "B"/);
  });
});

describe('side tables', () => {
  const ratings = 'user,item,rating\n1,1,4\n2,2,3\n2,007,3';
  const side = (text, name, more) => ({ sideTables: [{ file: write(text, name), ...more }] });

  it('names the items, and reports what does not match', async () => {
    const { record, attributes, findings } = await load(
      ratings,
      side('title,movieId,code\n"A, The",1,01\nB,7,02\nC,007,03\nD,1,04', 'm.csv'),
    );
    expect(record.nameAttributes).toEqual({ items: 'title' });
    expect(attributes).toEqual({
      'items.title': ['D', undefined, 'C'],
      'items.code': ['04', undefined, '03'],
    });
    expect(findings).toEqual({ 'unknown-id': [3], 'repeated-id': [5] });
  });

  it('guesses the ids among the columns that were given no role', async () => {
    const { attributes } = await load(
      ratings,
      side('film,ref\nAlpha,1\nBeta,007', 'items.csv', { name: 1, describes: 'items' }),
    );
    expect(attributes).toEqual({ 'items.film': ['Alpha', undefined, 'Beta'] });
  });

  it('previews what it would guess, and keeps the titles when the choices clash', async () => {
    const preview = (text, more, kind = 'ratings') =>
      previewSideTable({ file: write(text, 'm.csv'), ...more }, kind, quietMonitor());
    const films = 'title,movieId,year\nA,1,1990\nB,2,1991';
    expect((await preview(films)).found).toEqual({ describes: 'items', key: 2, name: 1 });
    expect((await preview('id,age\n1,30\n2,40')).found).toEqual({ key: 1, name: null });
    expect((await preview('id,name\n1,A\n2,B', {}, 'graph')).found).toEqual({
      describes: 'vertices',
      key: 1,
      name: 2,
    });
    expect(await preview(films, { key: 1, name: 1 })).toEqual({
      titles: ['title', 'movieId', 'year'],
      problem: 'm.csv: "title" cannot have two roles.',
    });
  });

  it('asks whose table it is when the ids could be either', async () => {
    const text = '1::Ann\n2::Bob';
    expect((await refusal(ratings, side(text, 'names.dat'))).question).toMatchObject({
      option: 'describes',
      table: 0,
    });
    expect((await load(ratings, side(text, 'users.dat'))).attributes).toEqual({
      'users.name': ['Ann', 'Bob'],
    });
  });

  it('warns when nothing matches', async () => {
    const { record } = await load(ratings, side('id,name\nq,Ann', 'n.csv', { describes: 'users' }));
    expect(record.report.warnings).toEqual([expect.stringMatching(/no id in "id" matches any of the users/)]);
  });
});

describe('preview', () => {
  const preview = (text, options = {}) => previewFile(write(text, 'r.csv.gz'), options, quietMonitor());

  it('shows the rows and the roles, with the question that is still open', async () => {
    const outcome = await preview('# export\n,movie,user,age,liking\n0,x,a,30,4');
    expect(outcome.preview).toMatchObject({
      name: 'r',
      kind: 'ratings',
      rows: [{ line: 3, cells: ['0', 'x', 'a', '30', '4'] }],
      table: { separator: ',', header: true },
    });
    expect(outcome.preview.columns.map(({ role }) => role)).toEqual([
      'ignored',
      'to',
      'from',
      'attribute',
      'value',
    ]);
    expect(outcome.question.option).toBe('value');
  });

  it("shows a graph format's first edges", async () => {
    const { preview: shown } = await preview(graphSamples.Pajek);
    expect(shown).toMatchObject({
      format: 'Pajek',
      kinds: ['graph'],
      rows: [{ line: 7, cells: ['1', '2', '2.5', ''] }, {}, {}],
    });
  });
});

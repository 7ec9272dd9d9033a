import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { needsGuard } from '../../../electron/common/csv-guard.ts';
import { formatFloat32 } from '../../../electron/common/datasets/profile.ts';
import { writeTable } from '../../../electron/engine/export/write-table.ts';
import { quietMonitor } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const columnsOf = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));

async function csvOf(columns, rows, options) {
  await writeTable(at('a.csv'), { columns, batches: [rows] }, quietMonitor(), options);
  return readFileSync(at('a.csv'), 'utf8');
}

/** RFC 4180, with null for an empty field that has no quotes. */
function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))([,\n])/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? (plain || null));
    if (end === '\n') rows.push([]);
  }
  return rows.slice(0, -1);
}

async function readParquet(file) {
  copyFileSync(file, at('plain.parquet'));
  const connection = await (await DuckDBInstance.create()).connect();
  const reader = await connection.runAndReadAll('SELECT * FROM read_parquet($1)', [at('plain.parquet')]);
  return { names: reader.columnNames(), types: reader.columnTypes().map(String), rows: reader.getRows() };
}

const awkward = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'",;\t\r\n =+-@#\'a0é😀\\\0') }),
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('007', '9007199254740993', 'NA', 'null', '', null),
);
const awkwardRows = fc.sample(fc.tuple(awkward, awkward), { seed: 7, numRuns: 2000 });

describe('CSV', () => {
  const one = columnsOf({ id: 'text' });
  const two = columnsOf({ a: 'text', b: 'text' });

  it('keeps ids as typed, and disarms formulas in cells and in headings', async () => {
    const ids = [
      '007',
      '7',
      '9007199254740993',
      '-5',
      '<img src=x>',
      '=1+1',
      ' @SUM(A1)',
      '-2+3',
      '+cmd',
      'a;=1',
    ];
    expect(
      (
        await csvOf(
          one,
          ids.map((id) => [id]),
        )
      ).split('\n'),
    ).toEqual([
      ...['id', '007', '7', '9007199254740993', '-5', '<img src=x>'],
      ...["'=1+1", "' @SUM(A1)", "'-2+3", "'+cmd", '"a;=1"', ''],
    ]);
    expect(await csvOf(columnsOf({ '=A1': 'number' }), [[-1.5]], { byteOrderMark: true })).toBe(
      "\uFEFF'=A1\n-1.5\n",
    );
  });

  it('has no cell that a spreadsheet would run, and reads back exactly when asked to', async () => {
    const cells = parseCsv(await csvOf(two, awkwardRows)).flat();
    expect(cells).toHaveLength(2 + 2 * awkwardRows.length);
    expect(cells.filter((cell) => /^\s*[=+@-]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
    expect(parseCsv(await csvOf(two, awkwardRows, { exact: true })).slice(1)).toEqual(awkwardRows);
  });

  it('writes a float32 briefly, and loses nothing of it', () => {
    expect([0.1, 3.5, 1e-7, 16777216].map((value) => formatFloat32(Math.fround(value)))).toEqual([
      '0.1',
      '3.5',
      '1e-7',
      '16777216',
    ]);
    fc.assert(
      fc.property(fc.float({ noNaN: true }), (value) => Math.fround(Number(formatFloat32(value))) === value),
      { seed: 8, numRuns: 5000 },
    );
  });

  it('guards just what reading unguards, and quotes what a reader could trim or split', async () => {
    const unit = fc.constantFrom(...'\'=+-@＝＋－＠#.eE07 \t\r\v\u00a0\u2003\u2028\u3000\ufeff\u200b";é');
    const texts = fc.sample(fc.string({ unit, maxLength: 5 }), { seed: 9, numRuns: 20_000 });
    const expected = texts
      .map((text) => (needsGuard(text) ? `'${text}` : text))
      .map((text) => (/[",;\t\r\n]|^[\s#]|\s$|^$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text));
    const written = await csvOf(
      one,
      texts.map((text) => [text]),
    );
    expect(written.split('\n').slice(1, -1)).toEqual(expected);
  });

  it.each([1, 3])('spells columns of numbers as the screen does, on %i threads', async (threads) => {
    const edges = [
      0,
      -0,
      1e-6,
      1e-7,
      1e21,
      1e20,
      999999.875,
      1e6 + 0.5,
      2 ** 53,
      123456789.125,
      -Infinity,
      NaN,
    ];
    const everyday = fc
      .tuple(fc.integer(), fc.integer({ min: -16, max: 12 }))
      .map(([a, b]) => Number(`${a}e${b}`));
    const numbers = [...edges, ...fc.sample(fc.oneof(fc.double(), everyday), { seed: 10, numRuns: 12_000 })];
    const [doubles, floats] = [Float64Array.from(numbers), Float32Array.from(numbers)];
    const columns = [doubles, floats, Int32Array.from(numbers), Uint8Array.from(numbers, (one) => one > 0)];
    const batch = { length: numbers.length, columns };
    const types = columnsOf({ n: 'number', f: 'float32', i: 'integer', b: 'boolean' });
    const read = parseCsv(await csvOf(types, batch, { threads })).slice(1);
    expect(read.map((row) => row.toSpliced(1, 1))).toEqual(
      numbers.map((one) => [Number.isNaN(one) ? null : String(one), String(one | 0), String(one > 0)]),
    );
    // Where a float lies halfway between two spellings of one length, either will do.
    const isBriefAndExact = ([, text], row) =>
      Math.fround(text) === floats[row] &&
      text === String(+text) &&
      text.length <= formatFloat32(floats[row]).length;
    expect(
      read.filter((row, at) => (row[1] ? !isBriefAndExact(row, at) : !Number.isNaN(floats[at]))),
    ).toEqual([]);
  });

  it('gives repeated and empty headings names of their own', async () => {
    const columns = ['id', 'ID', '', 'id'].map((name) => ({ name, type: 'text' }));
    expect(await csvOf(columns, [])).toBe('id,ID_2,column,id_3\n');
  });
});

describe('Parquet', () => {
  it('keeps any text exactly, whatever the names of its columns and its path', async () => {
    const folder = at("it's [a] b=c");
    mkdirSync(folder);
    const columns = columnsOf({ 'a"; DROP': 'text', "b'": 'text' });
    await writeTable(`${folder}/x.parquet`, { columns, batches: [awkwardRows] }, quietMonitor());
    expect(await readParquet(`${folder}/x.parquet`)).toMatchObject({
      names: ['a"; DROP', "b'"],
      rows: awkwardRows,
    });
    expect(readdirSync(folder)).toEqual(['x.parquet']);
  });

  it('keeps types, missing values, and counts past 2^64', async () => {
    const columns = columnsOf({
      i: 'integer',
      n: 'number',
      f: 'float32',
      b: 'boolean',
      small: 'count',
      huge: 'count',
    });
    const batches = [
      [[1, Math.PI, Math.fround(0.1), true, '9007199254740993', 1n]],
      [[null, NaN, NaN, null, null, '28453041475240576740']],
    ];
    expect((await writeTable(at('a.parquet'), { columns, batches }, quietMonitor())).rows).toBe(2);
    expect(await readParquet(at('a.parquet'))).toMatchObject({
      types: ['BIGINT', 'DOUBLE', 'FLOAT', 'BOOLEAN', 'BIGINT', 'VARCHAR'],
      rows: [
        [1n, Math.PI, Math.fround(0.1), true, 9007199254740993n, '1'],
        [null, null, null, null, null, '28453041475240576740'],
      ],
    });
  });

  it('takes columns of any kind of array, across chunks', async () => {
    const length = 5000;
    const each = (Kind, cell) => Kind.from({ length }, (_, row) => cell(row));
    const columns = columnsOf({ i: 'integer', n: 'number', b: 'boolean', t: 'text', c: 'count' });
    const cells = [
      each(Float64Array, (row) => (row % 7 ? -row : NaN)),
      each(Float32Array, (row) => row / 10),
      each(Uint8Array, (row) => row % 2),
      each(Int32Array, (row) => row),
      each(Float64Array, (row) => row * 1e12),
    ];
    await writeTable(at('a.parquet'), { columns, batches: [{ length, columns: cells }] }, quietMonitor());
    expect((await readParquet(at('a.parquet'))).rows).toEqual(
      each(Array, (row) => [
        row % 7 ? BigInt(-row) : null,
        row / 10,
        row % 2 === 1,
        `${row}`,
        BigInt(row * 1e12),
      ]),
    );
  });

  it.each([1, 4])('keeps the order of many row groups on %i threads', async (threads) => {
    const [length, count] = [50_001, 24];
    const batches = Array.from({ length: count }, (_, batch) => {
      const places = new Int32Array(length).map((_, row) => batch * length + row);
      return { length, columns: [places, new Float64Array(places).map((n) => (n % 7 ? n % 3 : NaN))] };
    });
    const columns = columnsOf({ place: 'integer', flag: 'boolean' });
    await writeTable(at('a.parquet'), { columns, batches }, quietMonitor(), { threads });
    const connection = await (await DuckDBInstance.create()).connect();
    const inPlace = `SELECT count(*), count_if(place = file_row_number
      AND flag IS NOT DISTINCT FROM CASE WHEN place % 7 > 0 THEN place % 3 > 0 END)::BIGINT
      FROM read_parquet($1, file_row_number = true)`;
    const rows = BigInt(length * count);
    expect((await connection.runAndReadAll(inPlace, [at('a.parquet')])).getRows()).toEqual([[rows, rows]]);
  });

  it('keeps texts that are too long to hand over together', async () => {
    const rows = Array.from({ length: 40 }, (_, row) => [
      row % 9 ? `${row}`.padEnd(2 ** 20, 'é') : null,
      row,
    ]);
    const columns = columnsOf({ text: 'text', place: 'number' });
    await writeTable(at('a.parquet'), { columns, batches: [rows] }, quietMonitor(), { threads: 4 });
    expect(String((await readParquet(at('a.parquet'))).rows) === String(rows)).toBe(true);
  });

  it.each([[[]], [[[null], ['a'], [null]]]])('keeps a single column of %j', async (rows) => {
    await writeTable(
      at('a.parquet'),
      { columns: columnsOf({ id: 'text' }), batches: [rows] },
      quietMonitor(),
    );
    expect(await readParquet(at('a.parquet'))).toMatchObject({ names: ['id'], rows });
  });
});

it.each(['a.csv', 'a.parquet'])(
  'leaves the old %s, and nothing else, when an endless table is cancelled',
  async (name) => {
    writeFileSync(at(name), 'old');
    const monitor = quietMonitor(({ stage }) => stage.endsWith(' 5') && monitor.cancel.cancel());
    function* batches() {
      for (;;) yield [[1]];
    }
    const written = writeTable(
      at(name),
      { columns: columnsOf({ n: 'integer' }), batches: batches() },
      monitor,
    );
    await expect(written).rejects.toMatchObject({ code: 'cancelled' });
    expect([readdirSync(at()), readFileSync(at(name), 'utf8')]).toEqual([[name], 'old']);
  },
);

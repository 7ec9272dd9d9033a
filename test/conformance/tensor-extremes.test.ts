// Values and shapes that a backend without 64-bit numbers, float atomics or large bindings must take care over.
import assert from 'node:assert/strict';
import { it } from 'vitest';
import { describeOnDevices } from '../support/backends.ts';
import { poolOf, scoresOf, spreadOf } from '../support/references/segment.ts';
import { seeded } from '../support/seeded.ts';
import { assertClose, HIGHEST, structureOf, withTensors } from '../support/tensors.ts';

const random = seeded(11);
const words = (length) => Uint32Array.from({ length }, () => Math.floor(random() * 2 ** 32));
const assertRelative = (actual, expected, label, tolerance) =>
  assertClose(
    Array.from(actual, (value, at) => value / expected[at]),
    Array.from(expected, () => 1),
    label,
    tolerance,
  );

function tests(device) {
  it('rounds to the nearest float, whatever the bits', () =>
    withTensors(device(), async (t) => {
      const converted = async (from, chunk, to) => {
        const target = t.scope.own(await device().allocate(to, chunk.length));
        await device().convert({ source: await t.put(from, chunk), target });
        return [...(await device().read(target))];
      };
      const ties = [1 + 2 ** -24, 1 + 3 * 2 ** -24, 2 - 2 ** -24, 2 ** -150, 3 * 2 ** -150, -0, 2 ** 128];
      const near = Array.from({ length: 5000 }, () => (random() - 0.5) * 2 ** (300 * random() - 160));
      const doubles = Float64Array.of(...ties, ...near, ...new Float64Array(words(2000).buffer));
      assert.deepEqual(
        await converted('float64', doubles, 'float32'),
        Array.from(doubles, (value) => Math.fround(Math.max(-HIGHEST, Math.min(HIGHEST, value)))),
      );
      const floats = new Float32Array(words(5001).buffer);
      assert.deepEqual(await converted('float32', floats, 'float64'), [...floats]);
      const longs = new BigInt64Array(words(10_000).buffer).map((value, at) => value >> BigInt(at % 64));
      assert.deepEqual(await converted('int64', longs, 'float64'), Array.from(longs, Number));
      assert.deepEqual(
        await converted('int64', longs, 'uint8'),
        Array.from(longs, (value) => Math.max(0, Math.min(255, Number(value)))),
      );
    }));

  it('adds weights of very different sizes to dense cells', () =>
    withTensors(device(), async (t) => {
      const cells = [
        [1e-30],
        [-3e30],
        [2 ** 30, 1, -(2 ** 30)],
        [-1, -1e-3],
        [1e9, ...Array(20_000).fill(0.7)],
      ];
      const values = Float32Array.from(cells.flat());
      const lengths = cells.map(({ length }) => length);
      const result = await t.floats(cells.map(() => 9));
      await device().toDense({ matrix: await t.matrix(structureOf(lengths, 1), values), result });
      const sums = cells.map((cell) => cell.reduce((sum, value) => sum + Math.fround(value), 0));
      assertRelative(await device().read(result), sums, 'the cells', 2e-7);
    }));

  it('keeps the leading digits of results near 0', () =>
    withTensors(device(), async (t) => {
      for (const [operation, rule, values] of [
        ['tanh', Math.tanh, [1e-9, -1e-4, 0.14, 0.16]],
        ['softplus', (x) => Math.log1p(Math.exp(x)), [-30, -12, -1.3, -1.1]],
        ['sigmoid', (x) => 1 / (1 + Math.exp(-x)), [-30, -12]],
      ]) {
        const left = await t.floats(values);
        await device().elementwise({ operation, left, result: left });
        assertRelative(await device().read(left), values.map(rule), operation, 1e-5);
      }
    }));

  it('takes many problems, and hubs among thousands of empty rows', () =>
    withTensors(device(), async (t) => {
      const scattered = Array.from({ length: 9000 }, (_, row) => (row % 2900 === 7 ? 1100 : 0));
      for (const [structure, batch, width] of [
        [structureOf([2, 0, 40], 3), 700, 3],
        [structureOf(scattered, 6), 2, 4],
      ]) {
        const [table, rowTable] = [structure.columns, structure.rows].map((lines) =>
          t.numbers(batch * lines * width),
        );
        const fields = { matrix: await t.matrix(structure), batch, width, table: await t.floats(table) };
        const { values } = poolOf(structure, { batch, width, table, reduction: 'mean' });
        await t.check('pool', values, (output) => device().pool({ ...fields, reduction: 'mean', ...output }));
        const tables = { rowTable: await t.floats(rowTable), columnTable: fields.table, score: 'dot' };
        const scores = scoresOf(structure, { batch, width, rowTable, columnTable: table, score: 'dot' });
        await t.check('scores', scores, (output) => device().edgeScore({ ...fields, ...tables, ...output }));
      }
    }));

  it('gathers from tables of a dozen small bindings', () =>
    withTensors(device(), async (t) => {
      const lengths = Array.from({ length: 4000 }, (_, row) => (row === 1234 ? 300 : Number(row % 20 === 0)));
      const [structure, batch, width] = [structureOf(lengths, lengths.length), 2, 12];
      const table = t.tied(batch * lengths.length * width);
      const [weights, winners] = [t.numbers(batch * structure.entries), t.tied(table.length)];
      const given = { batch, width, table };
      const fields = { matrix: await t.matrix(structure), batch, width, table: await t.floats(table) };

      const best = poolOf(structure, { ...given, reduction: 'max' });
      const picking = { ...fields, reduction: 'max', positions: await t.ints(best.positions.map(() => 99)) };
      await t.check('pool', best.values, (output) => device().pool({ ...picking, ...output }));
      assert.deepEqual(await device().read(picking.positions), Int32Array.from(best.positions));

      const spreading = { ...fields, weights: await t.floats(weights), winners: await t.ints(winners) };
      const shares = spreadOf(structure, { ...given, weights, winners });
      await t.check('spread', shares, (output) => device().spread({ ...spreading, ...output }));

      const scoring = { ...fields, rowTable: fields.table, columnTable: fields.table, score: 'dot' };
      const scores = scoresOf(structure, { ...given, rowTable: table, columnTable: table, score: 'dot' });
      await t.check('scores', scores, (output) => device().edgeScore({ ...scoring, ...output }));
    }));

  it('multiplies a tall table as a layer and its two gradients do, and copies a column of it', () =>
    withTensors(device(), async (t) => {
      const [tall, width] = [6000, 12];
      const [table, square] = [t.numbers(tall * width), t.numbers(width * width)];
      const [long, small] = [await t.floats(table), await t.floats(square)];
      const cell = (row, column) => table[row * width + column];
      for (const [rows, inner, columns, fields, term] of [
        [tall, width, width, { left: long, right: small }, (i, j, k) => cell(i, k) * square[k * width + j]],
        [
          width,
          tall,
          width,
          { left: long, right: long, transposeLeft: true },
          (i, j, k) => cell(k, i) * cell(k, j),
        ],
        [
          width,
          width,
          tall,
          { left: small, right: long, transposeRight: true },
          (i, j, k) => square[i * width + k] * cell(j, k),
        ],
      ]) {
        const expected = Array.from({ length: rows * columns }, (_, at) => {
          let sum = 0;
          for (let k = 0; k < inner; k++) sum += term(Math.floor(at / columns), at % columns, k);
          return sum;
        });
        const multiply = (output) => device().matrixProduct({ rows, inner, columns, ...fields, ...output });
        await t.check(`${rows} × ${inner} × ${columns}`, expected, multiply, 1e-4);
      }
      const source = { array: long, start: 5, stride: width };
      await t.check(
        'a column',
        Array.from({ length: tall }, (_, row) => cell(row, 5)),
        ({ result, accumulate }) =>
          device().copyBlock({
            source,
            target: { array: result, start: 0, stride: 1 },
            rows: tall,
            width: 1,
            accumulate,
          }),
      );
    }));
}

describeOnDevices('extremes of the tensor operations', tests, { smallBinding: 1 << 14 });

import assert from 'node:assert/strict';
import { it } from 'vitest';
import { chunkTypes } from '../../electron/common/arrays.ts';
import { describeOnDevices } from '../support/backends.ts';
import {
  assertClose,
  assertRefused,
  HIGHEST,
  hugeRow,
  structureOf,
  structures,
  withTensors,
} from '../support/tensors.ts';

const ALL = Object.entries({ ...structures, 'a huge row': hugeRow });

function denseOf({ rows, columns, rowOf, indices }, values) {
  const dense = Array.from({ length: rows }, () => Array(columns).fill(0));
  indices.forEach((column, entry) => (dense[rowOf[entry]][column] += values?.[entry] ?? 1));
  return dense;
}

const times = (dense, table, width) =>
  dense.flatMap((line) =>
    Array.from({ length: width }, (_, k) =>
      line.reduce((sum, value, column) => sum + value * table[column * width + k], 0),
    ),
  );

function tests(device) {
  const onEach = async (body) => {
    for (const [label, structure] of ALL) {
      for (const valued of [true, false]) {
        await withTensors(device(), async (t) => {
          const values = valued ? t.numbers(structure.entries) : undefined;
          return body(t, {
            label,
            structure,
            values,
            matrix: await t.matrix(structure, values),
            dense: denseOf(structure, values),
          });
        });
      }
    }
  };
  const read = async (array) => Array.from(await device().read(array), Number);

  it('gives row lengths, the longest row and the diagonal', () =>
    onEach(async (t, { label, structure: { offsets }, matrix, dense }) => {
      const lengths = dense.map((_, row) => offsets[row + 1] - offsets[row]);
      const result = await t.ints(lengths.map(() => -1));
      await device().rowLengths({ matrix, result });
      assert.deepEqual(await read(result), lengths);
      const length = Math.max(0, ...lengths);
      assert.deepEqual(await device().longestRow({ matrix }), { row: lengths.indexOf(length), length });
      await t.check(
        label,
        dense.map((line, row) => line[row] ?? 0),
        (output) => device().diagonal({ matrix, ...output }),
        1e-4,
      );
    }));

  it('copies, and transposes stably', () =>
    onEach(async (t, { structure, values, matrix }) => {
      const copy = t.scope.own(await device().assembleCsr(matrix));
      assert.equal(await device().sameStructure({ left: copy, right: matrix, values: true }), true);
      const turned = t.scope.own(await device().transpose({ matrix: copy }));
      const order = [...structure.indices.keys()].sort((a, b) => structure.indices[a] - structure.indices[b]);
      assert.deepEqual([turned.rows, turned.columns], [structure.columns, structure.rows]);
      assert.deepEqual(
        await device().read(turned.indices),
        Int32Array.from(order, (entry) => structure.rowOf[entry]),
      );
      if (values)
        assert.deepEqual(
          await device().read(turned.values),
          Float32Array.from(order, (entry) => values[entry]),
        );
      const starts = Array.from(
        { length: structure.columns + 1 },
        (_, column) => structure.indices.filter((index) => index < column).length,
      );
      assert.deepEqual(await read(turned.offsets), starts);
    }));

  it('tells structures apart by shape, offsets, indices or values', () =>
    withTensors(device(), async (t) => {
      const base = { columns: 3, offsets: [0, 2, 3], indices: [0, 1, 2] };
      const left = await t.matrix(base, [1, 1, 1]);
      const same = async (change, entries, values) =>
        device().sameStructure({ left, right: await t.matrix({ ...base, ...change }, entries), values });
      for (const change of [
        { columns: 4 },
        { offsets: [0, 1, 3] },
        { offsets: [0, 2, 3, 3] },
        { indices: [0, 1, 1] },
      ]) {
        assert.equal(await same(change), false);
      }
      assert.deepEqual(
        [await same({}, [1, 1, 2]), await same({}, [1, 1, 2], true), await same({}, undefined, true)],
        [true, false, true],
      );
    }));

  it('multiplies by a vector and by a table', () =>
    onEach(async (t, { label, structure, matrix, dense }) => {
      const [vector, table] = [1, 6].map((width) => t.numbers(structure.columns * width));
      await t.check(
        label,
        times(dense, vector, 1),
        async (output) => device().multiplyVector({ matrix, vector: await t.floats(vector), ...output }),
        1e-4,
      );
      await t.check(
        label,
        times(dense, table, 6),
        async (output) =>
          device().multiplyDense({ matrix, table: await t.floats(table), width: 6, ...output }),
        1e-4,
      );
    }));

  it('makes a rank-one update of the stored entries', () =>
    onEach(async (t, { label, structure: { rows, columns, entries, rowOf, indices }, matrix }) => {
      const [before, x, y] = [entries, rows, columns].map(t.numbers);
      const values = await t.floats(before);
      await device().rankOneUpdate({ matrix, values, scale: -2, x: await t.floats(x), y: await t.floats(y) });
      assertClose(
        await device().read(values),
        before.map((value, entry) => value - 2 * x[rowOf[entry]] * y[indices[entry]]),
        label,
      );
    }));

  it('takes a Jacobi step on many columns, and leaves a row with no diagonal alone', () =>
    withTensors(device(), async (t) => {
      const structure = structureOf([3, 0, 300, 8, 1, 20, 6], 7);
      const values = t.numbers(structure.entries).map((value) => value + 1);
      const [dense, width] = [denseOf(structure, values), 3];
      const [x, rightSide] = [t.numbers(7 * width), t.numbers(7 * width)];
      const expected = times(dense, x, width).map((product, at) => {
        const row = Math.floor(at / width);
        return dense[row][row] ? x[at] - (0.8 / dense[row][row]) * (product - rightSide[at]) : x[at];
      });
      const fields = {
        matrix: await t.matrix(structure, values),
        width,
        x: await t.floats(x),
        rightSide: await t.floats(rightSide),
        omega: 0.8,
      };
      for (const diagonal of [undefined, await t.floats(dense.map((line, row) => line[row]))]) {
        const result = await t.floats(t.numbers(x.length));
        await device().jacobiStep({ ...fields, diagonal, result });
        assertClose(await device().read(result), expected, 'the step');
      }
      await assertRefused(
        device().jacobiStep({ ...fields, result: fields.rightSide }),
        /`result` must not be/,
      );
      await assertRefused(
        device().jacobiStep({ ...fields, matrix: await t.matrix(hugeRow), result: fields.x }),
        /square/,
      );
    }));

  it('makes a dense matrix, whole or in bins', () =>
    onEach(async (t, { label, structure, matrix, dense }) => {
      const whole = await t.floats(t.numbers(structure.rows * structure.columns));
      await device().toDense({ matrix, result: whole });
      assertClose(await device().read(whole), dense.flat(), label, 1e-4);

      const rowMap = dense.map((_, row) => ((row + 2) % 3) - 1);
      const columnMap = Array.from({ length: structure.columns }, (_, column) => (column % 4) - 1);
      const expected = Array.from(t.numbers(6));
      const result = await t.floats(expected);
      const fields = { matrix, weights: matrix.values, scale: 0.5, height: 2, width: 3, result };
      await device().addToDense({
        ...fields,
        rowMap: await t.ints(rowMap),
        columnMap: await t.ints(columnMap),
      });
      dense.forEach((line, row) =>
        line.forEach((value, column) => {
          if (rowMap[row] >= 0 && columnMap[column] >= 0)
            expected[3 * rowMap[row] + columnMap[column]] += value / 2;
        }),
      );
      assertClose(await device().read(result), expected, label, 1e-4);
    }));

  it('converts between all types, saturating', () =>
    withTensors(device(), async (t) => {
      const ranges = {
        uint8: [0n, 255n],
        int32: [-(2n ** 31n), 2n ** 31n - 1n],
        uint32: [0n, 2n ** 32n - 1n],
        int64: [-(2n ** 63n), 2n ** 63n - 1n],
        uint64: [0n, 2n ** 64n - 1n],
      };
      const clamp = (value, [low, high]) => (value < low ? low : value > high ? high : value);
      const cast = (dtype, value) => {
        if (!ranges[dtype])
          return dtype === 'float32' && Number.isFinite(value)
            ? clamp(value, [-HIGHEST, HIGHEST])
            : Number(value);
        const bounded = Number.isNaN(value) ? 0 : clamp(value, ranges[dtype]);
        const whole = BigInt(typeof bounded === 'number' ? Math.trunc(bounded) : bounded);
        return dtype.endsWith('64') ? whole : Number(whole);
      };
      const samples = [
        0,
        1,
        -1,
        2.75,
        -2.75,
        255,
        256,
        2 ** 31,
        -(2 ** 31) - 1,
        2 ** 32,
        2n ** 53n + 1n,
        2 ** 63,
        2 ** 64,
        1e300,
        -1e300,
        Infinity,
        -Infinity,
        NaN,
      ];
      for (const [from, From] of Object.entries(chunkTypes)) {
        const chunk = From.from(samples, (value) => cast(from, value));
        const source = await t.put(from, chunk);
        for (const [to, To] of Object.entries(chunkTypes)) {
          const target = await t.put(to, new To(chunk.length));
          await device().convert({ source, target });
          assert.deepEqual(
            [...(await device().read(target))],
            [...To.from(chunk, (value) => cast(to, value))],
            `${from} to ${to}`,
          );
        }
      }
    }));

  it('refuses indices and offsets that are out of range', () =>
    withTensors(device(), async (t) => {
      const base = { columns: 3, offsets: [0, 2, 3], indices: [0, 1, 2] };
      for (const indices of [
        [0, 3, 1],
        [0, -1, 1],
      ])
        await assertRefused(t.matrix({ ...base, indices }), /index out of range/);
      for (const offsets of [[1, 2, 3], [0, 4, 3], [0, 2, 2], []])
        await assertRefused(t.matrix({ ...base, offsets }), /offset/);
      await assertRefused(t.matrix(base, [1]), /one value for each entry/);
      const fields = {
        matrix: await t.matrix(base),
        height: 2,
        width: 2,
        result: await t.floats([0, 0, 0, 0]),
      };
      await assertRefused(device().addToDense(fields), /`columnMap` is needed/);
      await assertRefused(
        device().addToDense({ ...fields, columnMap: await t.ints([0, 1, 2]) }),
        /out of range/,
      );
    }));
}

describeOnDevices('sparse operations', tests, { smallBinding: 1 << 17 });

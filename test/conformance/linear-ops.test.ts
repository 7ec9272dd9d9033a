import assert from 'node:assert/strict';
import { it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { describeOnDevices } from '../support/backends.ts';
import { inverse, numbers as counting } from '../support/references/lists.ts';
import { assertClose, assertRefused, structureOf, structures, withTensors } from '../support/tensors.ts';

const left = structures['mixed rows'];
const rows = Int32Array.of(11, 0, 3, 7, 7, 13, 2, 10, 5);
const entriesOf = ({ offsets }, row) =>
  counting(offsets[row + 1] - offsets[row]).map((at) => offsets[row] + at);
const onProgress = () => {};

/** The Gram matrix of a few random rows, which is singular without a ridge. */
function gramOf(numbers, size) {
  const lines = counting(40).map(() => numbers(size));
  return counting(size).map((i) =>
    counting(size).map((j) => Math.fround(lines.reduce((sum, line) => sum + line[i] * line[j], 0))),
  );
}

describeOnDevices('Linear algebra', (device, { name }) => {
  if (name === 'webgpu') {
    it('is left to the CPU', () => assert.equal(device().native('inverting').name, 'cpu'));
    return;
  }
  const test = (title, body) =>
    it(title, () => withTensors(device(), (tools) => body(device().native(''), tools)));

  test('multiplies rows by a sparse matrix', async (backend, { numbers, matrix, ints, check }) => {
    const right = structureOf(
      counting(left.columns).map((row) => (row * row) % 70),
      50,
      2,
    );
    const [ours, theirs] = [numbers(left.entries), numbers(right.entries)];
    for (const [width, places] of [
      [50],
      [21, counting(50).map((column) => (column % 3 ? (column * 5) % 21 : -1))],
    ]) {
      const expected = new Float64Array(rows.length * width);
      rows.forEach((row, at) => {
        for (const a of entriesOf(left, row))
          for (const b of entriesOf(right, left.indices[a])) {
            const place = places?.[right.indices[b]] ?? right.indices[b];
            if (place >= 0) expected[at * width + place] += ours[a] * theirs[b];
          }
      });
      const fields = {
        left: await matrix(left, ours),
        rows,
        right: await matrix(right, theirs),
        places: await ints(places),
        width,
      };
      await check(
        `width ${width}`,
        expected,
        (output) => backend.multiplySparseRows({ ...fields, ...output }),
        2e-4,
      );
    }
  });

  test('adds weighted terms in order, when asked', async (backend, { numbers, matrix, floats }) => {
    for (const width of [40, 300]) {
      const full = (count, columns) => ({
        columns,
        offsets: counting(count + 1).map((row) => columns * row),
        indices: counting(count * columns).map((at) => at % columns),
      });
      const [count, terms] = [20, 1001];
      const weights = numbers(count * terms).map((weight, at) => Math.fround(weight * 3 ** (at % 9)));
      const result = await floats(new Float32Array(count * width));
      await backend.multiplySparseRows({
        left: await matrix(full(count, terms), weights),
        rows: Int32Array.from(counting(count)),
        right: await matrix(full(terms, width)),
        width,
        result,
        inOrder: true,
      });
      const sumOf = (row) =>
        weights.slice(row * terms, (row + 1) * terms).reduce((sum, weight) => Math.fround(sum + weight));
      const expected = counting(count).flatMap((row) => Array(width).fill(sumOf(row)));
      assert.deepEqual([...(await backend.read(result))], expected);
    }
  });

  test('leaves out what lies above the diagonal', async (backend, { matrix, floats }) => {
    const full = await matrix({
      columns: 40,
      offsets: counting(41).map((row) => 40 * row),
      indices: counting(1600).map((at) => at % 40),
    });
    const result = await floats(new Float32Array(1600).fill(7));
    const some = Int32Array.from(counting(37));
    await backend.multiplySparseRows({
      left: full,
      rows: some,
      right: full,
      width: 40,
      firstRow: 3,
      lower: true,
      result,
    });
    const expected = counting(1600).map((at) => (at < 120 ? 7 : at % 40 <= at / 40 ? 40 : 0));
    assert.deepEqual([...(await backend.read(result))], expected);
  });

  test('multiplies rows by a table', async (backend, { numbers, matrix, ints, floats }) => {
    const weights = numbers(left.entries);
    const places = counting(left.columns).map((column) => (column % 5) - 1);
    for (const [width, transposeResult, isPlaced] of [
      [16, true, false],
      [128, false, true],
      [304, true, true],
      [304, false, false],
    ]) {
      const table = numbers(left.columns * width);
      const expected = new Float64Array(rows.length * width);
      rows.forEach((row, at) => {
        for (const entry of entriesOf(left, row)) {
          const line = isPlaced ? places[left.indices[entry]] : left.indices[entry];
          for (let column = 0; line >= 0 && column < width; column++)
            expected[transposeResult ? column * rows.length + at : at * width + column] +=
              weights[entry] * table[line * width + column];
        }
      });
      const result = await floats(numbers(expected.length));
      const fields = {
        left: await matrix(left, weights),
        rows,
        table: await floats(table),
        width,
        transposeResult,
        result,
      };
      await backend.multiplyDenseRows({ ...fields, places: isPlaced ? await ints(places) : undefined });
      assertClose(await backend.read(result), expected, `width ${width}`, 1e-4);
    }
  });

  const inverses = new Map();
  test('inverts from the lower triangle, and keeps that', async (backend, { numbers, floats }) => {
    for (const size of [128, 256, 384]) {
      const gram = gramOf(numbers, size);
      const matrix = await floats(gram.flatMap((row, i) => row.map((value, j) => (j <= i ? value : 99))));
      const diagonal = await backend.invertPositive({ matrix, size, ridge: 2, onProgress });
      if (!inverses.has(size))
        inverses.set(size, inverse(gram.map((row, at) => row.with(at, row[at] + 2))).flat());
      const found = await backend.read(matrix);
      assertClose(found, inverses.get(size), `size ${size}`, 1e-5);
      assert.deepEqual(
        [...diagonal],
        counting(size).map((at) => found[at * size + at]),
      );

      const kept = size - 5;
      const saved = {
        triangle: MappedArray.allocate('float32', (kept * (kept + 1)) / 2),
        size: kept,
        width: size,
      };
      await backend.downloadTriangle({ ...saved, matrix });
      const some = Int32Array.from(counting(40), (at) => (at * 37 + kept - 1) % kept);
      const result = await floats(numbers(some.length * size));
      await backend.uploadSymmetricRows({ ...saved, rows: some, result });
      const expected = [...some].flatMap((row) =>
        counting(size).map((at) => (at < kept ? found[row * size + at] : 0)),
      );
      assert.deepEqual([...(await backend.read(result))], expected);
    }
  });

  test('gives NaN for a matrix that is not definite, and stops when cancelled', async (backend, {
    floats,
  }) => {
    const fields = { matrix: await floats(new Float32Array(256 * 256)), size: 256, ridge: -1 };
    assert.ok((await backend.invertPositive({ ...fields, onProgress })).some(Number.isNaN));
    const cancel = new CancelFlag();
    backend.watch(cancel);
    await assert.rejects(backend.invertPositive({ ...fields, onProgress: () => cancel.cancel() }), {
      code: 'cancelled',
    });
    backend.watch(undefined);
  });

  test('keeps the largest of each row', async (backend, { numbers, tied, floats }) => {
    for (const [width, k, cells] of [
      [1, 3, numbers(7)],
      [333, 10, tied(7 * 333)],
      [1500, 1000, numbers(7 * 1500)],
    ]) {
      const scales = counting(width).map((column) => [2, NaN, -1, 0.5][column % 4]);
      if (width > 1) cells[0] = NaN;
      const { items, scores } = await backend.topOfRows({
        table: await floats(cells),
        rows: 7,
        scales: await floats(scales),
        k,
      });
      for (const row of counting(7)) {
        const scoreOf = (column) => cells[row * width + column] * scales[column] + 0;
        const best = counting(width)
          .filter((column) => !Number.isNaN(scoreOf(column)))
          .sort((a, b) => scoreOf(b) - scoreOf(a));
        assert.deepEqual(
          [...items.subarray(row * k, (row + 1) * k)],
          counting(k).map((at) => best[at] ?? -1),
        );
        best.slice(0, k).forEach((column, at) => assert.equal(scores[row * k + at], scoreOf(column)));
      }
    }
  });

  test('refuses what does not fit', async (backend, { matrix, floats }) => {
    const [sparse, short, table] = [
      await matrix(left),
      await floats([1]),
      await floats(new Float32Array(160)),
    ];
    const product = { left: sparse, rows, width: 16, table, result: short };
    await assertRefused(backend.multiplyDenseRows(product), /too short/);
    await assertRefused(backend.multiplyDenseRows({ ...product, width: 10 }), /multiple of 16/);
    await assertRefused(backend.multiplyDenseRows({ ...product, rows: Int32Array.of(14) }), /lacks/);
    await assertRefused(backend.multiplySparseRows({ ...product, right: sparse }), /do not fit/);
    await assertRefused(
      backend.invertPositive({ matrix: short, size: 1, ridge: 1, onProgress }),
      /multiple of 128/,
    );
    await assertRefused(backend.topOfRows({ table: short, rows: 1, scales: table, k: 1 }), /too short/);
  });
});

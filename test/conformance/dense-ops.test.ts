import assert from 'node:assert/strict';
import { it } from 'vitest';
import { binaryOperations, unaryOperations } from '../../electron/common/backend/dense-ops.ts';
import { randomWord } from '../../electron/common/random-word.ts';
import { describeOnDevices } from '../support/backends.ts';
import { assertClose, assertRefused, withTensors } from '../support/tensors.ts';

const RULES = {
  copy: (x) => x,
  exp: Math.exp,
  log: Math.log,
  sqrt: Math.sqrt,
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  tanh: Math.tanh,
  softplus: (x) => Math.log1p(Math.exp(x)),
  add: (x, y) => x + y,
  subtract: (x, y) => x - y,
  multiply: (x, y) => x * y,
  divide: (x, y) => x / y,
  divideOrZero: (x, y) => (y === 0 ? 0 : x / y),
  squaredDifference: (x, y) => (x - y) ** 2,
  min: Math.min,
  max: Math.max,
  greater: (x, y) => Number(x > y),
  leakyRelu: (x, y) => (x > 0 ? x : x * y),
  leakyReluSlope: (x, y) => (x > 0 ? 1 : y),
  replace: (_, y) => y,
};

// batch, rows, inner, columns
const PRODUCTS = [
  [1, 1, 1, 1],
  [1, 7, 5, 3],
  [3, 13, 17, 33],
  [1, 65, 300, 70],
  [1, 200, 9, 16],
  [2, 5, 2100, 6],
  [1, 3, 20_000, 2],
  [1, 4, 0, 3],
  [1, 0, 4, 3],
];

function tests(device) {
  it('multiplies matrices, either of them transposed', () =>
    withTensors(device(), async (t) => {
      for (const [batch, rows, inner, columns] of PRODUCTS) {
        const [a, b] = [t.numbers(batch * rows * inner), t.numbers(batch * inner * columns)];
        const fields = { batch, rows, inner, columns, left: await t.floats(a), right: await t.floats(b) };
        for (const [transposeLeft, transposeRight] of [
          [false, false],
          [false, true],
          [true, false],
          [true, true],
        ]) {
          const expected = Array.from({ length: batch * rows * columns }, (_, cell) => {
            const [problem, i, j] = [
              Math.floor(cell / columns / rows),
              Math.floor(cell / columns) % rows,
              cell % columns,
            ];
            let sum = 0;
            for (let k = 0; k < inner; k++) {
              const x = a[problem * rows * inner + (transposeLeft ? k * rows + i : i * inner + k)];
              sum += x * b[problem * inner * columns + (transposeRight ? j * inner + k : k * columns + j)];
            }
            return sum;
          });
          const label = [batch, rows, inner, columns, transposeLeft, transposeRight].join();
          await t.check(
            label,
            expected,
            (output) => device().matrixProduct({ ...fields, transposeLeft, transposeRight, ...output }),
            1e-4,
          );
        }
      }
    }));

  it('applies a function of one value, also far from 0', () =>
    withTensors(device(), async (t) => {
      for (const operation of unaryOperations) {
        const far = ['sigmoid', 'tanh', 'softplus'].includes(operation) ? [200, -200] : [];
        const values = [...t.numbers(1100), 0, ...far].map((x) =>
          ['log', 'sqrt'].includes(operation) ? x + 1 : x,
        );
        const left = await t.floats(values);
        await t.check(
          operation,
          values.map((x) => RULES[operation](x)),
          (output) => device().elementwise({ operation, left, ...output }),
        );
      }
    }));

  it('applies a function of two, with a number, an array, or a value for each row or column', () =>
    withTensors(device(), async (t) => {
      const [rows, width] = [61, 37];
      const [x, factors] = [t.tied(rows * width), t.numbers(rows * width)];
      const fields = { left: await t.floats(x), factor: await t.floats(factors), scale: -1.5 };
      for (const operation of binaryOperations) {
        const y = t.tied(rows * width).map((value) => (operation === 'divide' ? value + 0.5 : value));
        const forms = [
          [{ right: 0.25 }, () => 0.25],
          [{ right: await t.floats(y) }, (at) => y[at]],
          [{ right: await t.floats(y.slice(0, rows)), per: 'row', width }, (at) => y[Math.floor(at / width)]],
          [{ right: await t.floats(y.slice(0, width)), per: 'column', width }, (at) => y[at % width]],
        ];
        for (const [form, right] of forms) {
          const expected = x.map((value, at) => -1.5 * factors[at] * RULES[operation](value, right(at)));
          await t.check(`${operation} per ${form.per}`, expected, (output) =>
            device().elementwise({ ...fields, ...form, operation, ...output }),
          );
        }
      }
    }));

  it('works in place, on more values than one thread takes', () =>
    withTensors(device(), async (t) => {
      const [values, perRow] = [t.numbers(7 * 20_011), t.numbers(20_011)];
      const left = await t.floats(values);
      await device().elementwise({
        operation: 'add',
        left,
        right: await t.floats(perRow),
        per: 'row',
        width: 7,
        factor: left,
        result: left,
        accumulate: true,
      });
      assertClose(
        await device().read(left),
        values.map((x, at) => x + x * (x + perRow[Math.floor(at / 7)])),
        'in place',
      );
    }));

  it('sums columns, or their squares', () =>
    withTensors(device(), async (t) => {
      for (const [rows, width] of [
        [0, 3],
        [1, 1],
        [32, 5],
        [33, 5],
        [1100, 75],
        [3, 5000],
        [200_001, 1],
      ]) {
        const values = t.numbers(rows * width);
        const table = await t.floats(values);
        for (const squares of [false, true]) {
          const expected = Array(width).fill(0);
          values.forEach((value, at) => (expected[at % width] += squares ? value * value : value));
          await t.check(`${rows} × ${width}`, expected, (output) =>
            device().columnSums({ table, width, squares, ...output }),
          );
        }
      }
    }));

  it('copies a block, and nothing round it', () =>
    withTensors(device(), async (t) => {
      const [from, before] = [t.numbers(40 * 9), t.numbers(40 * 13)];
      for (const accumulate of [false, true]) {
        const target = { array: await t.floats(before), start: 13 + 6, stride: 13 };
        await device().copyBlock({
          source: { array: await t.floats(from), start: 2, stride: 9 },
          target,
          rows: 39,
          width: 7,
          accumulate,
        });
        const expected = before.map((value, at) => {
          const [row, column] = [Math.floor(at / 13) - 1, (at % 13) - 6];
          return row < 0 || column < 0 ? value : from[9 * row + 2 + column] + (accumulate ? value : 0);
        });
        assertClose(await device().read(target.array), expected, 'the block');
      }
    }));

  it('drops the values that the seed names, at the rate asked', () =>
    withTensors(device(), async (t) => {
      const values = t.numbers(70_001);
      const source = await t.floats(values);
      const masks = [];
      for (const [rate, seed] of [
        [0.25, 1],
        [0.25, 2],
        [0.5, 2 ** 32 - 1],
        [0, 3],
      ]) {
        const dropped = Array.from(values, (_, at) => randomWord(seed, at) / 2 ** 32 < rate);
        await t.check(
          `rate ${rate}`,
          values.map((x, at) => (dropped[at] ? 0 : x / (1 - rate))),
          (output) => device().dropout({ source, rate, seed, ...output }),
        );
        assert.ok(Math.abs(dropped.filter(Boolean).length / values.length - rate) < 0.006);
        masks.push(dropped);
      }
      const inBoth = masks[0].filter((dropped, at) => dropped && masks[1][at]).length;
      assert.ok(Math.abs(inBoth / values.length - 0.25 ** 2) < 0.004, 'two seeds give independent masks');
    }));

  it('takes Adam steps', () =>
    withTensors(device(), async (t) => {
      const settings = {
        rate: 0.01,
        beta1: 0.9,
        beta2: 0.999,
        epsilon: 1e-8,
        gradientScale: 0.5,
        weightDecay: 0.01,
      };
      const expected = Array.from(t.numbers(1031));
      const [m, v] = [expected.map(() => 0), expected.map(() => 0)];
      const state = {
        parameters: await t.floats(expected),
        mean: await t.floats(m),
        meanSquare: await t.floats(v),
      };
      for (let step = 1; step <= 5; step++) {
        const gradient = t.numbers(expected.length);
        await device().adamStep({ ...state, ...settings, step, gradient: await t.floats(gradient) });
        gradient.forEach((raw, at) => {
          const slope = 0.5 * raw + 0.01 * expected[at];
          m[at] = 0.9 * m[at] + 0.1 * slope;
          v[at] = 0.999 * v[at] + 0.001 * slope ** 2;
          expected[at] -=
            (0.01 * (m[at] / (1 - 0.9 ** step))) / (Math.sqrt(v[at] / (1 - 0.999 ** step)) + 1e-8);
        });
      }
      assertClose(await device().read(state.parameters), expected, 'the parameters', 2e-6);
    }));

  it('allocates zeros, also where a freed table lay', async () => {
    for (const length of [300_000, 290_000, 310_000]) {
      const table = await device().allocate('float32', length);
      assert.ok((await device().read(table)).every((value) => value === 0));
      await device().elementwise({ operation: 'replace', left: table, right: 1, result: table });
      device().release(table);
    }
  });

  it('refuses wrong shapes', () =>
    withTensors(device(), async (t) => {
      const [left, right, result] = [
        await t.floats([1, 2, 3, 4]),
        await t.floats([1, 2, 3, 4]),
        await t.floats([0, 0, 0, 0]),
      ];
      await assertRefused(
        device().matrixProduct({ rows: 2, inner: 3, columns: 2, left, right, result }),
        /`left` must have 6/,
      );
      await assertRefused(
        device().matrixProduct({ rows: 2, inner: 2, columns: 2, left, right, result: left }),
        /must not be/,
      );
      await assertRefused(device().elementwise({ operation: 'add', left, result }), /`right`/);
      await assertRefused(
        device().elementwise({ operation: 'add', left, right, per: 'row', width: 3, result }),
        /multiple/,
      );
      await assertRefused(device().dropout({ source: left, rate: 1, seed: 0, result }), /`rate`/);
      const block = {
        source: { array: left, start: 1, stride: 2 },
        target: { array: result, start: 0, stride: 2 },
      };
      await assertRefused(device().copyBlock({ ...block, rows: 2, width: 2 }), /`source` runs past the end/);
    }));
}

describeOnDevices('dense operations', tests, { smallBinding: 1 << 16 });

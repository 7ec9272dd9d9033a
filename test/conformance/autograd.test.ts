import assert from 'node:assert/strict';
import { it } from 'vitest';
import { adamParts, adamStep } from '../../electron/analyses/recommenders/networks/autograd/adam.ts';
import { withBufferPool } from '../../electron/analyses/recommenders/networks/autograd/buffer-pool.ts';
import * as dense from '../../electron/analyses/recommenders/networks/autograd/dense.ts';
import { minimiseSquares, minimiseSum } from '../../electron/analyses/recommenders/networks/autograd/loss.ts';
import * as rows from '../../electron/analyses/recommenders/networks/autograd/rows.ts';
import * as sparse from '../../electron/analyses/recommenders/networks/autograd/sparse.ts';
import { withTape } from '../../electron/analyses/recommenders/networks/autograd/tape.ts';
import { zeroWeights } from '../../electron/analyses/recommenders/networks/autograd/weights.ts';
import { describeOnDevices, isSoftware } from '../support/backends.ts';
import { checkGradients } from '../support/references/finite-differences.ts';
import { assertClose, structureOf, withTensors } from '../support/tensors.ts';

const edges = structureOf([0, 3, 1, 0, 6], 4);
const shapes = { a: [5, 3], b: [5, 3], c: [4, 3], square: [3, 3], bias: [1, 3], byEdge: [edges.entries, 1] };

/** Each has the tensors that it reads, and gives a result whose every value counts in the loss. */
const operations = {
  product: ['a square', (tape, { a, square }) => dense.product(tape, a, square)],
  'product with itself': ['square', (tape, { square }) => dense.product(tape, square, square)],
  'dense layer': [
    'a square bias',
    async (tape, { a, square, bias }) =>
      dense.activate(tape, await dense.linear(tape, a, { weights: square, bias })),
  ],
  'add a product': [
    'a square',
    async (tape, { a, b, square }) => dense.addProduct(tape, await dense.softplus(tape, a), b.values, square),
  ],
  dropout: ['a', (tape, { a }) => dense.dropout(tape, a, 0.4)],
  subtract: ['a b', (tape, { a, b }) => dense.subtract(tape, a, b)],
  softplus: ['a', (tape, { a }) => dense.softplus(tape, a)],
  'scale rows': [
    'a',
    async (tape, { a }) => dense.scaleRows(tape, a, await tape.constant(Float32Array.of(2, 0, -1, 0.5, 1))),
  ],
  reshape: ['a b', (tape, { a, b }) => dense.product(tape, dense.reshape(a, 3), b)],
  'slice rows': ['a', (tape, { a }) => rows.sliceRows(tape, a, 1, 3)],
  'add to rows': ['a c', async (tape, { a, c }) => rows.addToRows(tape, await dense.softplus(tape, a), 1, c)],
  'append a row': ['a', (tape, { a }) => rows.appendRow(tape, a, 2)],
  'gather rows': ['a', (tape, { a }) => rows.gatherRows(tape, a, Int32Array.of(4, 0, 4, 2))],
  pool: ['c', (tape, { c, matrix, weights }) => sparse.pool(tape, matrix, c, weights)],
  'pool by learned weights': [
    'c byEdge',
    (tape, { c, byEdge, matrix }) => sparse.pool(tape, matrix, c, byEdge),
  ],
  'pool by the greatest': [
    'c',
    async (tape, { c, matrix }) =>
      dense.scaleRows(
        tape,
        await sparse.poolMax(tape, matrix, c),
        await tape.constant(Float32Array.of(0, 1, 1, 0, 1)),
      ),
  ],
  spread: ['a', (tape, { a, matrix, weights }) => sparse.spread(tape, matrix, a, weights)],
  'edge score': ['a c', (tape, { a, c, matrix }) => sparse.edgeScore(tape, matrix, a, c)],
  softmax: ['byEdge', (tape, { byEdge, matrix }) => sparse.softmax(tape, matrix, byEdge)],
};

describeOnDevices('Autograd', (device, { name: backendName }) => {
  const withInputs = (body) =>
    withTensors(device(), async ({ floats, numbers, matrix, scope }) => {
      const inputs = { matrix: await matrix(edges), weights: await floats(numbers(edges.entries)) };
      for (const [name, [count, width]] of Object.entries(shapes))
        inputs[name] = { values: await floats(numbers(count * width)), rows: count, width };
      return body(inputs, scope);
    });

  for (const [title, [reads, operation]] of Object.entries(operations)) {
    it(`${title}: the gradient agrees with finite differences`, () =>
      withInputs((inputs) => {
        const tensors = Object.fromEntries(reads.split(' ').map((name) => [name, inputs[name]]));
        // Twice, so that one gradient overwrites and the other accumulates.
        const loss = async (tape) => {
          await minimiseSquares(tape, await operation(tape, inputs), 0.5);
          await minimiseSum(tape, await operation(tape, inputs), -0.3);
        };
        return checkGradients(device(), tensors, loss, { most: isSoftware(backendName) ? 2 : Infinity });
      }));
  }

  it('drops nothing when it only predicts, and other values at each use when it trains', () =>
    withInputs(({ a }) =>
      withBufferPool(device(), async (pool) => {
        await withTape(pool, undefined, async (tape) => assert.equal(await dense.dropout(tape, a, 0.5), a));
        await withTape(pool, { seed: 1 }, async (tape) => {
          const draw = async () => device().read((await dense.dropout(tape, a, 0.5)).values);
          assert.notDeepEqual(await draw(), await draw());
        });
      }),
    ));

  it('follows Adam with a clipped gradient and a running average, and holds no more memory as it goes', () =>
    withInputs(async ({ a }, scope) => {
      const backend = device();
      const settings = { learningRate: 0.05, decays: { a: 0.01 }, clip: 1, averaging: 3 };
      const state = { current: { a } };
      for (const part of adamParts.slice(1)) state[part] = await zeroWeights(backend, scope, { a });
      const loss = scope.own(await backend.allocate('float32', 1));
      const x = Array.from(await backend.read(a.values));
      const [mean, square, average] = [0, 0, 0].map(() => x.map(() => 0));
      const held = [];
      await withBufferPool(backend, async (pool) => {
        for (let step = 1; step <= 20; step++) {
          await withTape(pool, { seed: step, loss }, async (tape) => {
            await minimiseSquares(tape, a, 0.5);
            await tape.backward();
            await adamStep(tape, state, settings, step);
          });
          pool.trim();
          held.push((await backend.memoryUse()).bytes);
          const scale = Math.min(1, 1 / Math.hypot(...x));
          x.forEach((value, at) => {
            const slope = (scale + 0.01) * value;
            mean[at] = 0.9 * mean[at] + 0.1 * slope;
            square[at] = 0.999 * square[at] + 0.001 * slope ** 2;
            x[at] -=
              (0.05 * mean[at]) / (1 - 0.9 ** step) / (Math.sqrt(square[at] / (1 - 0.999 ** step)) + 1e-8);
            average[at] += (x[at] - average[at]) / Math.max(1, Math.min(3, step / 5));
          });
        }
      });
      assertClose(await backend.read(a.values), x, 'weights', 1e-3);
      assertClose(await backend.read(state.average.a.values), average, 'average', 1e-3);
      assert.equal(held.at(-1), held[1]);
    }));
});

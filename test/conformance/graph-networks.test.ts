import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { randomWeights } from '../../electron/analyses/recommenders/networks/autograd/weights.ts';
import { embed as embedLight } from '../../electron/analyses/recommenders/models/lightgcn/embed.ts';
import { lightLoss, scoreBatch } from '../../electron/analyses/recommenders/models/lightgcn/loss.ts';
import { convolve } from '../../electron/analyses/recommenders/models/star-gcn/aggregate.ts';
import { predictBatch, starLoss } from '../../electron/analyses/recommenders/models/star-gcn/loss.ts';
import { blockShapes } from '../../electron/analyses/recommenders/models/star-gcn/network.ts';
import { aggregators } from '../../electron/analyses/recommenders/networks/parameters.ts';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { batchOf, neighbourLists, randomRatings, withRatingGraph } from '../support/rating-graphs.ts';
import { checkGradients } from '../support/references/finite-differences.ts';
import { Sandbox } from '../support/sandbox.ts';
import { assertClose } from '../support/tensors.ts';

const [WIDTH, HIDDEN, LEVELS] = [3, 5, 3];
const [wide, tall] = [randomRatings(7, 10), randomRatings(11, 6)];
const isInBatch = (_, at) => at % 4 === 1;
const NO_LEVELS = new Float32Array();
const NETWORK = { blocks: 2, embedding: WIDTH, hidden: HIDDEN, output: 4, factors: 3, mean: 2, deviation: 1 };
const NOISE = { dropout: 0.2, hiddenDropout: 0.2, maskRate: 0.3, reconstruction: 0.5 };
const LIGHT = { layers: 2, lambda: 0.1, negatives: 2 };

const sum = (values) => values.reduce((total, value) => total + value, 0);
const rowsOf = (values, width) =>
  Array.from({ length: values.length / width }, (_, row) => [
    ...values.subarray(row * width, (row + 1) * width),
  ]);
const times = (vector, rows) =>
  rows[0].map((_, column) => sum(vector.map((value, at) => value * rows[at][column])));
const tableShape = (rows, width) => ({ rows, width, spread: 1 });

/** The convolution by its definition, in float64. */
function plainConvolution(lists, aggregator, { x, transforms, weights, bias }) {
  return lists.flatMap((list, target) => {
    const queries = times(x[target], weights).map((value, at) => value + bias[0][at]);
    const pooled = Array.from({ length: LEVELS }, (_, level) => {
      const sources = list.filter((edge) => edge.level === level).map(({ node }) => node);
      if (sources.length === 0) return Array(WIDTH).fill(0);
      const share = sources.length / list.length;
      const vectors = sources.map((node) => x[node]);
      if (aggregator === 'max')
        return x[0].map((_, at) => share * Math.max(...vectors.map((vector) => vector[at])));
      const powers = vectors.map((vector) =>
        Math.exp(sum(vector.map((value, at) => value * queries[level * WIDTH + at]))),
      );
      const edgeWeights = {
        sum: sources.map((node) => 1 / Math.sqrt(list.length * lists[node].length)),
        mean: sources.map(() => 1 / list.length),
        attention: powers.map((power) => (share * power) / sum(powers)),
      };
      return times(edgeWeights[aggregator], vectors);
    });
    return times(pooled.flat(), transforms);
  });
}

describeOnBackends('Graph networks', (backendName) => {
  let sandbox;
  beforeAll(() => (sandbox = new Sandbox({ backend: backendName, threads: 1 })));
  afterAll(() => sandbox.close());
  const isSlow = isSoftware(backendName);

  const starWeights = ({ backend, scope, graph }, settings) => {
    const shapes = { embeddings: tableShape(graph.degrees.length, WIDTH), ...blockShapes(settings, LEVELS) };
    for (const shape of Object.values(shapes)) shape.spread ||= 0.5;
    return randomWeights(backend, scope, shapes, 5);
  };
  /** The same graph, but it leaves nothing out. */
  const leaky = (graph) => ({
    around: (tape, request) => graph.around(tape, { ...request, leftOut: undefined }),
  });

  /**
   * `predict(context, graph, batch)` must not change with the batch's own ratings, and must equal what a graph that
   * never had them gives. That it would change if they were left in shows that the test can fail.
   */
  async function assertNoLeak(choice, predict) {
    const batch = wide.rows.filter(isInBatch);
    const run = (rows, asked, view = (graph) => graph) =>
      withRatingGraph(sandbox, { ...wide, rows }, choice, (context) =>
        predict(context, view(context.graph), batchOf(asked)),
      );
    const changed = wide.rows.map((row, at) =>
      isInBatch(row, at) ? [row[0], row[1], 1 + (row[2] % LEVELS)] : row,
    );
    const without = await run(
      wide.rows.filter((row) => !batch.includes(row)),
      batch,
      leaky,
    );
    assertClose(await run(wide.rows, batch), without, 'with the batch in the data');
    assertClose(await run(changed, changed.filter(isInBatch)), without, 'with other ratings');
    const leaked = await run(wide.rows, batch, leaky);
    assert.ok(leaked.some((value, at) => Math.abs(value - without[at]) > 0.01));
  }

  for (const batches of ['full', 'sampled']) {
    for (const aggregator of aggregators) {
      const settings = { ...NETWORK, ...NOISE, aggregator };

      it(`convolves by ${aggregator} as the definition does, on the ${batches} graph`, async () => {
        for (const data of [wide, tall]) {
          await withRatingGraph(
            sandbox,
            data,
            { batches, aggregator },
            async ({ backend, scope, graph, pass }) => {
              const shapes = {
                x: tableShape(data.users + data.items, WIDTH),
                transforms: tableShape(LEVELS * WIDTH, HIDDEN),
                weights: tableShape(WIDTH, LEVELS * WIDTH),
                bias: tableShape(1, LEVELS * WIDTH),
              };
              const tensors = await randomWeights(backend, scope, shapes, 2);
              const plain = {};
              for (const [name, { values, width }] of Object.entries(tensors))
                plain[name] = rowsOf(await backend.read(values), width);
              const convolution = { aggregator, transforms: tensors.transforms, query: tensors };
              const found = await pass(undefined, async (tape) => {
                const layer = (part, hop, input) => convolve(part, hop, input, convolution);
                return backend.read((await graph.everyNode(tape, tensors.x, layer)).values);
              });
              assertClose(
                found,
                plainConvolution(neighbourLists(data), aggregator, plain),
                `${data.users} users`,
              );
            },
          );
        }
      });

      it(`lets no predicted edge into its own input, by ${aggregator} on the ${batches} graph`, () =>
        assertNoLeak({ batches, aggregator }, async (context, graph, batch) => {
          const weights = await starWeights(context, settings);
          const quiet = { ...settings, dropout: 0, hiddenDropout: 0, maskRate: 0 };
          return context.pass({ seed: 1 }, async (tape) => {
            const { predictions } = await predictBatch(tape, graph, quiet, weights, batch);
            return [
              ...(await context.backend.read(predictions[0].values)),
              ...(await context.backend.read(predictions[1].values)),
            ];
          });
        }));

      it(`gives STAR-GCN's loss the gradient of finite differences, by ${aggregator} on the ${batches} graph`, () =>
        withRatingGraph(sandbox, tall, { batches, aggregator, fanOut: '2' }, async (context) => {
          const weights = await starWeights(context, settings);
          const loss = (tape) =>
            starLoss(tape, context.graph, settings, weights, batchOf(tall.rows.filter(isInBatch)));
          await checkGradients(context.backend, weights, loss, { most: 2, step: 1 / 256, tolerance: 5e-3 });
        }));
    }

    const light = { batches, bounds: NO_LEVELS };
    const lightWeights = async ({ backend, scope, graph }) =>
      (await randomWeights(backend, scope, { x: tableShape(graph.degrees.length, WIDTH) }, 4)).x;

    it(`averages LightGCN's layers as the definition does, in training too, on the ${batches} graph`, () =>
      withRatingGraph(sandbox, wide, light, async (context) => {
        const { backend, graph, pass } = context;
        const x = await lightWeights(context);
        const lists = neighbourLists(wide);
        const layers = [rowsOf(await backend.read(x.values), WIDTH)];
        while (layers.length <= LIGHT.layers) {
          const message = (list, { node }, at) =>
            layers.at(-1)[node][at] / Math.sqrt(list.length * lists[node].length);
          layers.push(
            lists.map((list) => [0, 1, 2].map((at) => sum(list.map((edge) => message(list, edge, at))))),
          );
        }
        const mean = lists.map((_, node) =>
          [0, 1, 2].map((at) => sum(layers.map((layer) => layer[node][at])) / layers.length),
        );
        await pass(undefined, async (tape) => {
          const { model } = await embedLight(tape, graph, wide.users, LIGHT.layers, x);
          const found = [
            ...(await backend.read(model.users.factors)),
            ...(await backend.read(model.items.factors)),
          ];
          assertClose(found, mean.flat(), 'vectors');
          const batch = batchOf(wide.rows.filter(isInBatch));
          const { scores } = await scoreBatch(
            tape,
            leaky(graph),
            { ...LIGHT, negatives: 0 },
            x,
            batch,
            batch.items,
          );
          const dot = ([user, item]) =>
            sum(mean[user].map((value, at) => value * mean[wide.users + item][at]));
          assertClose(await backend.read(scores.values), wide.rows.filter(isInBatch).map(dot), 'scores');
        });
      }));

    it(`lets no edge into its own LightGCN score, on the ${batches} graph`, () =>
      assertNoLeak(light, async (context, graph, batch) => {
        const x = await lightWeights(context);
        return context.pass({ seed: 1 }, async (tape) => {
          const { scores } = await scoreBatch(tape, graph, { ...LIGHT, negatives: 0 }, x, batch, batch.items);
          return context.backend.read(scores.values);
        });
      }));

    it(`gives LightGCN's loss the gradient of finite differences, on the ${batches} graph`, () =>
      withRatingGraph(sandbox, wide, { ...light, fanOut: '2' }, async (context) => {
        const x = await lightWeights(context);
        const interactions = {
          ...context,
          candidates: Int32Array.from({ length: wide.items }, (_, at) => at),
        };
        const loss = (tape) => lightLoss(tape, interactions, LIGHT, x, batchOf(wide.rows.filter(isInBatch)));
        await checkGradients(context.backend, { x }, loss, { most: isSlow ? 2 : Infinity, tolerance: 2e-4 });
      }));
  }

  it('draws as negatives only items that the user lacks', () =>
    withRatingGraph(sandbox, wide, { batches: 'full' }, async ({ table }) => {
      const candidates = Int32Array.from({ length: wide.items }, (_, at) => at);
      const batch = batchOf(wide.rows);
      const items = table.drawAgainst(batch, candidates, 3, 8);
      const own = new Set(wide.rows.map(([user, item]) => `${user} ${item}`));
      assert.equal(items.length, 4 * wide.rows.length);
      items.forEach((item, at) => assert.equal(own.has(`${batch.users[at >> 2]} ${item}`), at % 4 === 0));
    }));

  it('keeps each level to its fan-out, draws no predicted edge, and scales a sample up to its list', () => {
    const data = randomRatings(16, 30);
    const rows = data.rows.filter((_, at) => at % 9 === 0);
    const lists = neighbourLists({ ...data, rows: data.rows.filter((row) => !rows.includes(row)) });
    const choice = { batches: 'sampled', aggregator: 'mean', fanOut: '1/2/all,1' };
    return withRatingGraph(sandbox, data, choice, ({ backend, graph, pass }) =>
      pass({ seed: 6 }, async (tape) => {
        const batch = batchOf(rows);
        const { hops, nodes } = await graph.around(tape, { ...batch, layers: 2, leftOut: batch });
        for (const [{ matrix, weights }, fanOuts] of [
          [hops[1], [1, 2, Infinity]],
          [hops[0], [1, 1, 1]],
        ]) {
          const offsets = Array.from(await backend.read(matrix.offsets), Number);
          const [indices, shares] = [await backend.read(matrix.indices), await backend.read(weights)];
          for (let row = 0; row < matrix.rows; row++) {
            const list = lists[nodes[Math.floor(row / LEVELS)]];
            const allowed = list.filter(({ level }) => level === row % LEVELS).map(({ node }) => node);
            const drawn = [...indices.subarray(offsets[row], offsets[row + 1])].map(
              (column) => nodes[column],
            );
            assert.equal(drawn.length, Math.min(allowed.length, fanOuts[row % LEVELS]));
            assert.ok(drawn.every((node) => allowed.includes(node)));
            assertClose(
              [sum([...shares.subarray(offsets[row], offsets[row + 1])])],
              [allowed.length / list.length || 0],
              'share',
            );
          }
        }
      }),
    );
  });
});

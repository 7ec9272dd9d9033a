import type { StoredFactors } from '../../factors/stored-factors.ts';
import type { Embedding, History, StoredRun } from '../../model.ts';
import { smallMatrix } from '../../small-matrix.ts';
import type { ModelParameters } from './spec.ts';
import { withBufferPool } from '../../networks/autograd/buffer-pool.ts';
import { addToRows } from '../../networks/autograd/rows.ts';
import { withTape, type Tape, type Tensor } from '../../networks/autograd/tape.ts';
import { loadWeights } from '../../networks/autograd/weights.ts';
import { weighHop, type HopEdges } from '../../networks/graph/hop.ts';
import { levelOf } from '../../networks/graph/levels.ts';
import { aboutOrigin, joinBlocks } from './embed.ts';
import { blocksOf, blockShapes } from './network.ts';

/** Source 0 is the user, and the rated items follow. Each item has one more edge than it had. */
async function edgesOf(
  tape: Tape,
  rated: History,
  bounds: number[],
  itemCounts: Int32Array,
): Promise<HopEdges> {
  const levels = bounds.length + 1;
  const lists = Array.from({ length: levels }, (): number[] => []);
  rated.values.forEach((value, at) => lists[levelOf(bounds, value)]!.push(at + 1));
  const offsets = new Int32Array(levels + 1);
  lists.forEach((list, level) => (offsets[level + 1] = offsets[level]! + list.length));
  return {
    matrix: await smallMatrix(tape, rated.items.length + 1, offsets, Int32Array.from(lists.flat())),
    levels,
    degrees: Int32Array.from([rated.items.length, ...rated.items.map((item) => itemCounts[item]! + 1)]),
    counts: Int32Array.from(lists, (list) => list.length),
  };
}

/** The network's own pass, for a user whose embedding is masked and whose edges are these. The items stay as they are. */
export async function embedNewUser(
  model: StoredRun<ModelParameters>,
  tables: StoredFactors,
  rated: History,
): Promise<Embedding> {
  const { session, arrays, run, parameters } = model;
  const { backend } = session;
  const { levelBounds, deviation } = run.result as { levelBounds: number[]; deviation: number };
  const { embedding: width, aggregator } = parameters;
  const itemCounts = await model.counts('items');
  const origin = { rows: 1, width: tables.factors, spread: 0 };
  const shapes = {
    ...blockShapes(parameters, levelBounds.length + 1),
    'user-origin': origin,
    'item-origin': origin,
  };
  const weights = await model.resident('network', (scope) => loadWeights(backend, scope, shapes, arrays));

  async function itemInputs(tape: Tape, block: number): Promise<Tensor> {
    const stored = arrays.open(`block-${block + 1}-items`, 'float32');
    const rows = rated.items.length + 1;
    const values = new Float32Array(rows * width);
    rated.items.forEach((item, at) => values.set(stored.read(item * width, width), (at + 1) * width));
    return { values: await tape.constant(values), rows, width };
  }

  return withBufferPool(backend, (pool) =>
    withTape(pool, undefined, async (tape) => {
      const hop = await weighHop(tape, aggregator, await edgesOf(tape, rated, levelBounds, itemCounts));
      const parts: Tensor[] = [];
      let own: Tensor | undefined;
      for (const [at, block] of blocksOf(parameters, weights).entries()) {
        const input = await itemInputs(tape, at);
        if (own) await addToRows(tape, input, 0, own);
        const code = await block.encode(tape, hop, input);
        parts.push(await block.vectors(tape, 'user', code));
        own = await block.decode(tape, code);
      }
      const vector = await joinBlocks(tape, parts, deviation);
      const { factors, biases } = await aboutOrigin(
        tape,
        vector,
        weights['user-origin']!,
        weights['item-origin']!,
      );
      return { factors: await backend.read(factors), bias: (await backend.read(biases))[0]! };
    }),
  );
}

import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import { product, reshape, scaleRows, softplus } from '../../networks/autograd/dense.ts';
import { minimiseSquares, minimiseSum } from '../../networks/autograd/loss.ts';
import { addToRows, gatherRows, rowPlace, sliceRows } from '../../networks/autograd/rows.ts';
import { edgeScore, pool, poolSymmetric } from '../../networks/autograd/sparse.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { MessageGraph, Neighbourhood } from '../../networks/graph/message-graph.ts';
import { pairMatrix } from '../../networks/graph/pairs.ts';
import type { Ratings, RatingsTable } from '../../networks/views.ts';

export interface LightSettings {
  layers: number;
  lambda: number;
  negatives: number;
}

export interface Interactions {
  table: RatingsTable;
  graph: MessageGraph;
  /** The items that have a training row. */
  candidates: Int32Array;
}

/** The sum of the layers x + A·x + A²·x + …, nested as x + A·(x + A·(…)) so that each hop is read once. */
async function propagate(tape: Tape, { hops }: Neighbourhood, embeddings: Tensor): Promise<Tensor> {
  let sum = embeddings;
  for (const { matrix, weights, targets, isSymmetric } of hops) {
    const own = await sliceRows(tape, embeddings, 0, targets);
    sum = await addToRows(
      tape,
      await (isSymmetric ? poolSymmetric : pool)(tape, matrix, sum, weights),
      0,
      own,
    );
  }
  return sum;
}

/** For each node, the root of its part in the contests: 1 for each of the batch, and a share of 1 as a negative. */
async function partsIn(tape: Tape, pairs: DeviceCsr, negatives: number): Promise<Floats> {
  const { backend } = tape;
  const [result, weights] = [
    await tape.scratch(pairs.rows + pairs.columns),
    await tape.scratch(pairs.entries),
  ];
  const [ofUsers, ofItems] = [await tape.scratch(pairs.rows), await tape.scratch(pairs.columns)];
  const shares = await tape.constant(new Float32Array(negatives + 1).fill(1).fill(1 / negatives, 1));
  await backend.elementwise({
    operation: 'replace',
    left: weights,
    right: shares,
    per: 'column',
    width: negatives + 1,
    result: weights,
  });
  await backend.spread({
    matrix: pairs,
    width: 1,
    table: await tape.filled(pairs.rows, 1),
    weights,
    result: ofItems,
  });
  // A user's shares add up to 2 for each of the batch: 1 for the item, and 1 for its negatives.
  await backend.segmentReduce({ matrix: pairs, values: weights, reduction: 'sum', result: ofUsers });
  await tape.scaled(ofUsers, 1 / 2, { result: ofUsers });
  for (const [source, first] of [
    [ofUsers, 0],
    [ofItems, pairs.rows],
  ] as const)
    await backend.copyBlock({
      source: rowPlace(source, 1),
      target: rowPlace(result, 1, first),
      rows: source.length,
      width: 1,
    });
  await backend.elementwise({ operation: 'sqrt', left: result, result });
  return result;
}

/**
 * Scores each user of the batch with their share of `items`, from a graph that lacks the batch. `used` is each
 * embedding × the root of its part in that.
 */
export async function scoreBatch(
  tape: Tape,
  graph: MessageGraph,
  { layers, negatives }: LightSettings,
  table: Tensor,
  batch: Ratings,
  items: Int32Array,
): Promise<Record<'scores' | 'used', Tensor>> {
  const around = await graph.around(tape, { users: batch.users, items, layers, leftOut: batch });
  // Making a matrix, or its transpose, waits for the device. Done first, it leaves the rest to run beside the host.
  const pairs = await pairMatrix(
    tape,
    { rows: around.users, columns: around.items },
    around.userRows,
    around.itemRows,
  );
  const parts = await partsIn(tape, pairs, negatives);
  const embeddings = around.nodes ? await gatherRows(tape, table, around.nodes) : table;
  const sums = await propagate(tape, around, embeddings);
  const toMeans = await tape.filled(around.users, (layers + 1) ** -2);
  const byUser = await scaleRows(tape, await sliceRows(tape, sums, 0, around.users), toMeans);
  const byItem = await sliceRows(tape, sums, around.users, around.items);
  const own = await sliceRows(tape, embeddings, 0, sums.rows);
  return {
    scores: reshape(await edgeScore(tape, pairs, byUser, byItem), batch.users.length),
    used: await scaleRows(tape, own, parts),
  };
}

/** Multiplying by it takes a row's first value from each of the others. */
async function lessTheFirst(tape: Tape, others: number): Promise<Tensor> {
  const values = new Float32Array((others + 1) * others).fill(-1, 0, others);
  for (let other = 0; other < others; other++) values[(other + 1) * others + other] = 1;
  return { values: await tape.constant(values), rows: others + 1, width: others };
}

/** Bayesian personalised ranking: the mean of −ln σ(a user's item's score − another item's), with a penalty. */
export async function lightLoss(
  tape: Tape,
  { table, graph, candidates }: Interactions,
  settings: LightSettings,
  embeddings: Tensor,
  batch: Ratings,
): Promise<void> {
  const { lambda, negatives } = settings;
  const items = table.drawAgainst(batch, candidates, negatives, tape.nextSeed());
  const { scores, used } = await scoreBatch(tape, graph, settings, embeddings, batch, items);
  const shortfalls = await product(tape, scores, await lessTheFirst(tape, negatives));
  await minimiseSum(tape, await softplus(tape, shortfalls), 1 / shortfalls.values.length);
  await minimiseSquares(tape, used, (0.5 * lambda) / scores.rows);
}

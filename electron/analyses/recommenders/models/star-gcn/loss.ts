import { randomWord } from '../../../../common/random-word.ts';
import { scaleRows, shift, subtract } from '../../networks/autograd/dense.ts';
import { minimiseSquares } from '../../networks/autograd/loss.ts';
import { gatherRows, rowPicker, sliceRows } from '../../networks/autograd/rows.ts';
import { edgeScore, pool } from '../../networks/autograd/sparse.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { Weights } from '../../networks/autograd/weights.ts';
import type { MessageGraph } from '../../networks/graph/message-graph.ts';
import { pairMatrix } from '../../networks/graph/pairs.ts';
import type { Ratings } from '../../networks/views.ts';
import { blocksOf, type Architecture } from './network.ts';

export interface StarSettings extends Architecture {
  maskRate: number;
  reconstruction: number;
}

/** The network predicts (rating − mean) / deviation. */
export interface RatingScale {
  mean: number;
  deviation: number;
}

export interface BatchPass {
  /** For each block, one standardised rating for each of the batch. */
  predictions: Tensor[];
  /** For each block, how far it is from the embeddings that were masked. */
  residuals: Tensor[];
}

/** A scale for each row, which drops a random share of them, and those that it dropped among the first `wanted`. */
function drawMask(
  seed: number,
  rows: number,
  rate: number,
  wanted: number,
): { shown: Float32Array; masked: Int32Array } {
  const shown = new Float32Array(rows);
  const masked: number[] = [];
  for (let row = 0; row < rows; row++) {
    if (randomWord(seed, row) >= rate * 2 ** 32) shown[row] = 1 / (1 - rate);
    else if (row < wanted) masked.push(row);
  }
  return { shown, masked: new Int32Array(masked) };
}

async function mask(
  tape: Tape,
  table: Tensor,
  rate: number,
  wanted: number,
): Promise<{ input: Tensor; masked: Int32Array }> {
  if (rate === 0) return { input: table, masked: new Int32Array() };
  const { shown, masked } = drawMask(tape.nextSeed(), table.rows, rate, wanted);
  return { input: await scaleRows(tape, table, await tape.constant(shown)), masked };
}

/** Predicts the batch from a graph that lacks it. */
export async function predictBatch(
  tape: Tape,
  graph: MessageGraph,
  settings: StarSettings,
  weights: Weights,
  batch: Ratings,
): Promise<BatchPass> {
  const around = await graph.around(tape, { ...batch, layers: settings.blocks, leftOut: batch });
  const { hops, nodes, users, items } = around;
  const pairs = await pairMatrix(tape, { rows: users, columns: items }, around.userRows, around.itemRows);
  const embeddings = nodes ? await gatherRows(tape, weights.embeddings!, nodes) : weights.embeddings!;
  const { input: first, masked } = await mask(tape, embeddings, settings.maskRate, users + items);
  const picker =
    masked.length > 0 && settings.reconstruction > 0 && (await rowPicker(tape, users + items, masked));
  const pick =
    picker && (async (table: Tensor) => pool(tape, picker, await sliceRows(tape, table, 0, picker.columns)));
  const hidden = pick && (await pick(embeddings));

  const pass: BatchPass = { predictions: [], residuals: [] };
  let input = first;
  for (const [at, block] of blocksOf(settings, weights).entries()) {
    const codes = await block.encode(tape, hops[at]!, input);
    const byUser = await block.vectors(tape, 'user', await sliceRows(tape, codes, 0, users));
    const byItem = await block.vectors(tape, 'item', await sliceRows(tape, codes, users, items));
    pass.predictions.push(await edgeScore(tape, pairs, byUser, byItem));
    const isLast = at === hops.length - 1;
    if (!isLast) input = await block.decode(tape, codes);
    if (!pick || !hidden) continue;
    const restored = await (isLast ? block.decode(tape, await pick(codes)) : pick(input));
    pass.residuals.push(await subtract(tape, restored, hidden));
  }
  return pass;
}

/** Summed over the blocks: half the mean squared error of the ratings, and that of the masked embeddings. */
export async function starLoss(
  tape: Tape,
  graph: MessageGraph,
  settings: StarSettings & RatingScale,
  weights: Weights,
  batch: Ratings,
): Promise<void> {
  const { mean, deviation, reconstruction } = settings;
  const { predictions, residuals } = await predictBatch(tape, graph, settings, weights, batch);
  const ratings = await tape.constant(batch.values);
  await tape.backend.elementwise({
    operation: 'subtract',
    left: ratings,
    right: mean,
    scale: 1 / deviation,
    result: ratings,
  });
  for (const predicted of predictions)
    await minimiseSquares(tape, await shift(tape, predicted, ratings, -1), 0.5 / predicted.rows);
  for (const residual of residuals)
    await minimiseSquares(tape, residual, (0.5 * reconstruction) / residual.rows);
}

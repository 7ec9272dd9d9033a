// One graph convolution: each rating level's neighbours are pooled, and go through that level's own transform.
// Pooling comes first because it is the narrower, which leaves one matrix product for all the levels.
import type { Aggregator } from '../../networks/parameters.ts';
import { linear, product, reshape, scaleRows, shift, type Layer } from '../../networks/autograd/dense.ts';
import { addToRows, appendRow, gatherRows, sliceRows } from '../../networks/autograd/rows.ts';
import { edgeScore, pool, poolMax, softmax, spread } from '../../networks/autograd/sparse.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { Hop } from '../../networks/graph/hop.ts';
import { countingTo } from '../../small-matrix.ts';

const NEVER_WINS = -1e30;

export interface Convolution {
  aggregator: Aggregator;
  /** Each level's transform, one above the other. */
  transforms: Tensor;
  /** For attention: from a target's own vector to what it looks for in each level. */
  query?: Layer;
}

async function attend(
  tape: Tape,
  { matrix, targets, kept }: Hop,
  input: Tensor,
  query: Layer,
): Promise<Tensor> {
  const queries = await linear(tape, await sliceRows(tape, input, 0, targets), query);
  const scores = await edgeScore(tape, matrix, reshape(queries, matrix.rows), input);
  if (kept) {
    const leftOut = await tape.scratch(matrix.entries);
    await tape.backend.elementwise({
      operation: 'subtract',
      left: kept,
      right: 1,
      scale: -1,
      result: leftOut,
    });
    await shift(tape, scores, leftOut, NEVER_WINS);
  }
  return pool(tape, matrix, input, await softmax(tape, matrix, scores));
}

/** A row for each row of the hop's matrix. An empty one has no share of its target's edges, and so becomes 0. */
async function poolLevels(
  tape: Tape,
  hop: Hop,
  input: Tensor,
  { aggregator, query }: Convolution,
): Promise<Tensor> {
  const { matrix, weights } = hop;
  if (aggregator === 'attention') return scaleRows(tape, await attend(tape, hop, input, query!), weights);
  if (aggregator !== 'max') return pool(tape, matrix, input, weights);
  const table = matrix.columns > input.rows ? await appendRow(tape, input, NEVER_WINS) : input;
  return scaleRows(tape, await poolMax(tape, matrix, table), weights);
}

/** The same transforms side by side, so that one product gives a node's message at every level. */
async function sideBySide(tape: Tape, transforms: Tensor, width: number): Promise<Tensor> {
  const levels = transforms.rows / width;
  const order = countingTo(transforms.rows).map((at) => (at % levels) * width + Math.floor(at / levels));
  return reshape(await gatherRows(tape, transforms, order), width);
}

export async function convolve(
  tape: Tape,
  hop: Hop,
  input: Tensor,
  convolution: Convolution,
): Promise<Tensor> {
  const { matrix, oneSide } = hop;
  const { transforms } = convolution;
  const listed = (matrix.rows * input.width) / transforms.rows;
  const pooled = await product(
    tape,
    reshape(await poolLevels(tape, hop, input, convolution), listed),
    transforms,
  );
  if (!oneSide) return pooled;
  // The larger side takes the two steps the other way round, so that the transform is again the smaller side's.
  const senders = await sliceRows(tape, input, oneSide.first, listed);
  const messages = await product(tape, senders, await sideBySide(tape, transforms, input.width));
  const received = await spread(tape, matrix, reshape(messages, matrix.rows), oneSide.backwardWeights);
  return addToRows(tape, received, oneSide.first, pooled);
}

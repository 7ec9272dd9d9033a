// One graph convolution: each rating level's neighbours are pooled, and go through that level's own transform.
// Pooling comes first because it is the narrower, which leaves one matrix product for all the levels.
import type { BlockPlace } from '../../../../common/backend/dense-ops.ts';
import type { Floats, Output } from '../../../../common/backend/handles.ts';
import type { Aggregator } from '../../networks/parameters.ts';
import { linear, product, reshape, scaleRows, shift, type Layer } from '../../networks/autograd/dense.ts';
import { addToRows, appendRow, rowPlace, sliceRows } from '../../networks/autograd/rows.ts';
import { edgeScore, pool, poolMax, softmax, spread } from '../../networks/autograd/sparse.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { Hop } from '../../networks/graph/hop.ts';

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
function sideBySide(tape: Tape, transforms: Tensor, rows: number): Promise<Tensor> {
  const { width } = transforms;
  const levels = transforms.rows / rows;
  const stacked = (array: Floats, level: number): BlockPlace => rowPlace(array, width, level * rows);
  const abreast = (array: Floats, level: number): BlockPlace => ({
    array,
    start: level * width,
    stride: levels * width,
  });
  async function move(
    source: Floats,
    from: typeof stacked,
    { result, accumulate }: Output,
    to: typeof stacked,
  ): Promise<void> {
    for (let level = 0; level < levels; level++)
      await tape.backend.copyBlock({
        source: from(source, level),
        target: to(result, level),
        rows,
        width,
        accumulate,
      });
  }
  return tape.compute(
    rows,
    levels * width,
    (result) => move(transforms.values, stacked, { result }, abreast),
    async (gradient) => move(gradient, abreast, await tape.into(transforms), stacked),
  );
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

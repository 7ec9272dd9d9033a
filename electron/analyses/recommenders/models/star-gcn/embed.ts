// Once every node has its vector, a rating is an inner product, and the network is a factor model like any other.
import type { FactorModel, FactorSide } from '../../../../common/backend/als-ops.ts';
import type { Floats } from '../../../../common/backend/handles.ts';
import { rowPlace, sliceRows } from '../../networks/autograd/rows.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { Weights } from '../../networks/autograd/weights.ts';
import type { MessageGraph } from '../../networks/graph/message-graph.ts';
import type { RatingScale } from './loss.ts';
import { blocksOf, type Architecture } from './network.ts';

export interface Embedded {
  model: FactorModel;
  /** What a new user is embedded from: the items' input to each block, and the origin of each side's vectors. */
  forNewUsers: Weights;
}

/** The blocks' vectors side by side, scaled so that an inner product is the mean of their predictions. */
export async function joinBlocks(tape: Tape, parts: Tensor[], deviation: number): Promise<Tensor> {
  const { rows, width } = parts[0]!;
  const joined = {
    values: await tape.scratch(rows * width * parts.length),
    rows,
    width: width * parts.length,
  };
  for (const [at, { values }] of parts.entries()) {
    const target = { array: joined.values, start: at * width, stride: joined.width };
    await tape.backend.copyBlock({ source: rowPlace(values, width), target, rows, width });
  }
  const scale = Math.sqrt(deviation / parts.length);
  await tape.scaled(joined.values, scale, { result: joined.values });
  return joined;
}

/** The mean of the vectors, with the most weight on the nodes that have the fewest edges. */
async function originOf(tape: Tape, { values, rows, width }: Tensor, degrees: Int32Array): Promise<Tensor> {
  const shares = new Float32Array(degrees).map((degree) => degree && 1 / degree);
  const total = shares.reduce((sum, share) => sum + share, 0);
  const [left, result] = [
    await tape.constant(shares.map((share) => share / total)),
    await tape.scratch(width),
  ];
  await tape.backend.matrixProduct({ rows: 1, inner: rows, columns: width, left, right: values, result });
  return { values: result, rows: 1, width };
}

/**
 * Rewrites x·y as x₀·y₀ + (x − x₀)·y₀ + x₀·(y − y₀) + (x − x₀)·(y − y₀): a mean, two biases and factors. An unknown
 * id, whose side adds nothing, is then predicted as the origin is. It overwrites `vectors`.
 */
export async function aboutOrigin(
  tape: Tape,
  vectors: Tensor,
  own: Tensor,
  other: Tensor,
): Promise<Required<FactorSide>> {
  const { values: factors, rows, width } = vectors;
  const { backend } = tape;
  await backend.elementwise({
    operation: 'subtract',
    left: factors,
    right: own.values,
    per: 'column',
    width,
    result: factors,
  });
  const biases = await tape.scratch(rows);
  await backend.matrixProduct({
    rows,
    inner: width,
    columns: 1,
    left: factors,
    right: other.values,
    result: biases,
  });
  return { rows, factors, biases };
}

/** A node without edges is unknown, and has zeros as it does in ALS. */
async function clearUnknown(
  tape: Tape,
  side: Required<FactorSide>,
  degrees: Int32Array,
): Promise<FactorSide> {
  const right = await tape.constant(new Float32Array(degrees).map(Math.sign));
  const clear = (table: Floats): Promise<void> =>
    tape.backend.elementwise({
      operation: 'multiply',
      left: table,
      right,
      per: 'row',
      width: table.length / side.rows,
      result: table,
    });
  await clear(side.factors);
  await clear(side.biases);
  return side;
}

/** Runs the network on every node. The result lasts as long as the tape. */
export async function embed(
  tape: Tape,
  graph: MessageGraph,
  users: number,
  settings: Architecture & RatingScale,
  weights: Weights,
): Promise<Embedded> {
  const items = graph.degrees.length - users;
  const forNewUsers: Weights = {};
  const [userParts, itemParts]: [Tensor[], Tensor[]] = [[], []];
  let input = weights.embeddings!;
  for (const [at, block] of blocksOf(settings, weights).entries()) {
    forNewUsers[`block-${at + 1}-items`] = await sliceRows(tape, input, users, items);
    const codes = await graph.everyNode(tape, input, (part, hop, sources) =>
      block.encode(part, hop, sources),
    );
    userParts.push(await block.vectors(tape, 'user', await sliceRows(tape, codes, 0, users)));
    itemParts.push(await block.vectors(tape, 'item', await sliceRows(tape, codes, users, items)));
    if (at < settings.blocks - 1) input = await block.decode(tape, codes);
  }
  const [userDegrees, itemDegrees] = [graph.degrees.subarray(0, users), graph.degrees.subarray(users)];
  const x = await joinBlocks(tape, userParts, settings.deviation);
  const y = await joinBlocks(tape, itemParts, settings.deviation);
  const [x0, y0] = [await originOf(tape, x, userDegrees), await originOf(tape, y, itemDegrees)];
  const [left, right] = [await tape.backend.read(x0.values), await tape.backend.read(y0.values)];
  const model = {
    factors: x.width,
    mean: left.reduce((sum, value, at) => sum + value * right[at]!, settings.mean),
    users: await clearUnknown(tape, await aboutOrigin(tape, x, x0, y0), userDegrees),
    items: await clearUnknown(tape, await aboutOrigin(tape, y, y0, x0), itemDegrees),
  };
  return { model, forNewUsers: { ...forNewUsers, 'user-origin': x0, 'item-origin': y0 } };
}

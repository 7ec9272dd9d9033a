import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import { smallMatrix } from '../../small-matrix.ts';
import type { Aggregator } from '../parameters.ts';
import type { Tape } from '../autograd/tape.ts';
import type { Ratings } from '../views.ts';
import type { EdgeCounts } from './edge-counts.ts';
import { weighHop, type Hop } from './hop.ts';
import type { MessageGraph } from './message-graph.ts';

/** `set` converts several times more slowly. */
function copyWhole(source: Float64Array, target: Int32Array): void {
  for (let at = 0; at < source.length; at++) target[at] = source[at]!;
}

/** Every step reads every edge. The matrix never changes: an edge is left out by giving it no weight. */
export function fullGraph(matrix: DeviceCsr, edges: EdgeCounts, aggregator: Aggregator): MessageGraph {
  const { levels, first, users } = edges;
  const isOneSide = matrix.rows < matrix.columns * levels;
  let places = new Int32Array();

  async function keepAllBut(tape: Tape, entries: Float64Array): Promise<Floats> {
    const width = matrix.entries;
    if (places.length < entries.length) places = new Int32Array(entries.length);
    copyWhole(entries, places);
    const left = await smallMatrix(
      tape,
      width,
      Int32Array.of(0, entries.length),
      places.subarray(0, entries.length),
    );
    const result = await tape.filled(width, 1);
    await tape.backend.addToDense({ matrix: left, scale: -1, height: 1, width, result });
    return result;
  }

  async function hop(tape: Tape, leftOut?: Ratings): Promise<Hop> {
    const { degrees, counts, entries } = edges.without(leftOut);
    const kept = entries && (await keepAllBut(tape, entries));
    const weighed = await weighHop(tape, aggregator, {
      matrix,
      levels,
      degrees,
      counts,
      kept,
      ...(isOneSide && { first }),
    });
    return { ...weighed, isSymmetric: levels === 1 && aggregator === 'sum' };
  }

  return {
    degrees: edges.degrees,
    around: async (tape, request) => ({
      hops: Array<Hop>(request.layers).fill(await hop(tape, request.leftOut)),
      users,
      items: edges.degrees.length - users,
      userRows: request.users,
      itemRows: request.items,
    }),
    everyNode: async (tape, input, layer) => layer(tape, await hop(tape), input),
  };
}

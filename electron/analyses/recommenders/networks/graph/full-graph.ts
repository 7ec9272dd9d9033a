import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import { smallMatrix } from '../../small-matrix.ts';
import type { Aggregator } from '../parameters.ts';
import type { Tape, Tensor } from '../autograd/tape.ts';
import type { Ratings } from '../views.ts';
import type { EdgeCounts } from './edge-counts.ts';
import { weighHop, type Hop } from './hop.ts';
import type { GraphLayer, MessageGraph, Neighbourhood, StepRequest } from './message-graph.ts';

/** Every step reads every edge. The matrix never changes: an edge is left out by giving it no weight. */
export class FullGraph implements MessageGraph {
  readonly degrees: Int32Array;
  readonly #matrix: DeviceCsr;
  readonly #edges: EdgeCounts;
  readonly #aggregator: Aggregator;

  constructor(matrix: DeviceCsr, edges: EdgeCounts, aggregator: Aggregator) {
    this.degrees = edges.degrees;
    this.#matrix = matrix;
    this.#edges = edges;
    this.#aggregator = aggregator;
  }

  async around(tape: Tape, { users, items, layers, leftOut }: StepRequest): Promise<Neighbourhood> {
    return {
      hops: Array<Hop>(layers).fill(await this.#hop(tape, leftOut)),
      users: this.#edges.users,
      items: this.degrees.length - this.#edges.users,
      userRows: users,
      itemRows: items,
    };
  }

  async everyNode(tape: Tape, input: Tensor, layer: GraphLayer): Promise<Tensor> {
    return layer(tape, await this.#hop(tape), input);
  }

  async #hop(tape: Tape, leftOut?: Ratings): Promise<Hop> {
    const matrix = this.#matrix;
    const { levels, first } = this.#edges;
    const isOneSide = matrix.rows < matrix.columns * levels;
    const { degrees, counts, entries } = this.#edges.without(leftOut);
    const kept = entries && (await this.#keepAllBut(tape, entries));
    return weighHop(tape, this.#aggregator, {
      matrix,
      levels,
      degrees,
      counts,
      kept,
      ...(isOneSide && { first }),
    });
  }

  async #keepAllBut(tape: Tape, entries: Float64Array): Promise<Floats> {
    const width = this.#matrix.entries;
    const matrix = await smallMatrix(tape, width, Int32Array.of(0, entries.length), new Int32Array(entries));
    const result = await tape.filled(width, 1);
    await tape.backend.addToDense({ matrix, scale: -1, height: 1, width, result });
    return result;
  }
}

import {
  EVERY_EDGE,
  type Block,
  type Sampling,
  type TypedLists,
} from '../../../../common/backend/sampling-ops.ts';
import { uploadChunk } from '../../../../common/backend/upload-chunk.ts';
import { countingTo } from '../../small-matrix.ts';
import type { Aggregator } from '../parameters.ts';
import { gatherRows, rowPlace } from '../autograd/rows.ts';
import { withTape, type Tape, type Tensor } from '../autograd/tape.ts';
import type { Counted } from '../views.ts';
import type { EdgeCounts } from './edge-counts.ts';
import { weighHop, type Hop } from './hop.ts';
import type { GraphLayer, MessageGraph, Neighbourhood, StepRequest } from './message-graph.ts';

/** The distinct values as they first appear, and the place of each value among them. */
function distinct(values: Int32Array): { found: number[]; places: Int32Array } {
  const known = new Map<number, number>();
  const places = values.map((value) => known.get(value) ?? known.set(value, known.size).size - 1);
  return { found: [...known.keys()], places };
}

/**
 * A step reads only a sample of the edges around its batch, and the host's work is in proportion to that.
 * `allFanOuts` has one for each level of each hop, outward from the batch. Predicting takes the nodes a part at a
 * time, each with about `partSize` edges and lists.
 */
export function sampledGraph(
  lists: TypedLists,
  whole: EdgeCounts,
  aggregator: Aggregator,
  allFanOuts: number[][],
  partSize: number,
): MessageGraph {
  async function around(tape: Tape, request: StepRequest): Promise<Neighbourhood> {
    const [users, items] = [distinct(request.users), distinct(request.items)];
    const seeds = Int32Array.from([...users.found, ...items.found.map((item) => whole.users + item)]);
    const edges = whole.without(request.leftOut);
    const fanOuts = allFanOuts.slice(0, request.layers);
    const blocks = await draw(tape, seeds, { fanOuts, leaveOut: edges.entries });
    // Each block's nodes begin with those of the block before.
    const nodes = await tape.backend.read(blocks.at(-1)!.nodes);
    const hops: Hop[] = [];
    for (const [at, block] of blocks.entries())
      hops.unshift(await weigh(tape, block, nodes, edges, fanOuts[at]));
    return {
      hops,
      nodes,
      users: users.found.length,
      items: items.found.length,
      userRows: users.places,
      itemRows: items.places,
    };
  }

  async function everyNode(tape: Tape, input: Tensor, layer: GraphLayer): Promise<Tensor> {
    let output: Tensor | undefined;
    for (const { first, rows } of parts()) {
      await withTape(tape.pool, undefined, async (part) => {
        const seeds = countingTo(rows).map((at) => first + at);
        const [block] = await draw(part, seeds, { fanOuts: [EVERY_EDGE] });
        const nodes = await part.backend.read(block!.nodes);
        const hop = await weigh(part, block!, nodes, whole);
        const { values, width } = await layer(part, hop, await gatherRows(part, input, nodes));
        output ??= { values: await tape.scratch(input.rows * width), rows: input.rows, width };
        const target = rowPlace(output.values, width, first);
        await part.backend.copyBlock({ source: rowPlace(values, width), target, rows, width });
      });
      tape.pool.trim();
    }
    return output!;
  }

  function* parts(): Generator<{ first: number; rows: number }> {
    const { degrees, levels } = whole;
    for (let first = 0, end = 0; first < degrees.length; first = end) {
      for (let size = 0; end < degrees.length && size < partSize; end++) size += degrees[end]! + 8 * levels;
      yield { first, rows: end - first };
    }
  }

  async function draw(
    tape: Tape,
    nodes: Int32Array,
    choice: Pick<Sampling, 'fanOuts' | 'leaveOut'>,
  ): Promise<Block[]> {
    const seeds = tape.scope.own(await uploadChunk(tape.backend, 'int32', nodes));
    const sample = await tape.backend.sample({
      ...lists,
      ...choice,
      seeds,
      seed: tape.nextSeed(),
      rowPerType: true,
    });
    tape.onClose(() => sample.release());
    return sample.blocks;
  }

  function weigh(
    tape: Tape,
    { matrix, targets }: Block,
    nodes: Int32Array,
    { degrees: allDegrees, counts: allCounts }: Counted,
    fanOuts?: number[],
  ): Promise<Hop> {
    const { levels } = whole;
    const degrees = new Int32Array(matrix.columns);
    for (let at = 0; at < degrees.length; at++) degrees[at] = allDegrees[nodes[at]!]!;
    const counts = new Int32Array(matrix.rows);
    for (let at = 0; at < targets; at++)
      for (let level = 0; level < levels; level++)
        counts[at * levels + level] = allCounts[nodes[at]! * levels + level]!;
    return weighHop(tape, aggregator, { matrix, levels, degrees, counts, fanOuts });
  }

  return { degrees: whole.degrees, around, everyNode };
}

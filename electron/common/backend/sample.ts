// The hops of a sample: slice, draw and relabel in turn, written once for every backend.
import { InputError } from '../errors.ts';
import { randomWord } from '../random-word.ts';
import type { Kernels } from './backend.ts';
import type { DeviceArray } from './handles.ts';
import { EVERY_EDGE, type Block, type Draw, type Sample, type Sampling } from './sampling-ops.ts';
import { Scope, withScope } from './scope.ts';

const within = (value: unknown, least: number, most: number): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;

function fanOutsOf(hop: number | readonly number[], typeCount: number): Int32Array {
  const each: unknown = typeof hop === 'number' ? new Array<number>(typeCount).fill(hop) : hop;
  if (!Array.isArray(each) || each.length !== typeCount)
    throw new InputError(`Each hop needs one fan-out, or one for each of the ${typeCount} types`);
  if (!each.every((fanOut) => within(fanOut, EVERY_EDGE, 2 ** 31 - 1)))
    throw new InputError('A fan-out must be a whole number from 0, or −1 for every edge');
  return Int32Array.from(each);
}

function ascendingEntries(entries: ArrayLike<number>, count: number): BigInt64Array {
  if (!Array.isArray(entries) && !ArrayBuffer.isView(entries))
    throw new InputError('`leaveOut` must be an array of entries');
  const sorted = Float64Array.from(entries, (entry) => {
    if (!within(entry, 0, count - 1)) throw new InputError(`\`leaveOut\` names ${entry}, which is no entry`);
    return entry;
  }).sort();
  return BigInt64Array.from(
    sorted.filter((entry, at) => entry !== sorted[at - 1]),
    BigInt,
  );
}

type Hop = Omit<Draw, 'starts' | 'lengths'> & { nodes: DeviceArray<'int32'>; typeCount: number };

/** What the block holds goes to `kept`. */
function sampleHop(kernels: Kernels, kept: Scope, hop: Hop, rowPerType: boolean): Promise<Block> {
  return withScope(kernels, async (scratch) => {
    const { matrix, types, typeCount, nodes: targets } = hop;
    const starts = scratch.own(await kernels.allocate('int64', targets.length * typeCount));
    const lengths = scratch.own(await kernels.allocate('int32', starts.length));
    await kernels.sliceByType({ matrix, types, typeCount, nodes: targets, starts, lengths });

    const drawn = await kernels.drawEdges({ ...hop, starts, lengths });
    const { offsets, typeOffsets, neighbours, values } = drawn;
    for (const array of [offsets, typeOffsets, neighbours, values]) if (array) scratch.own(array);
    const edges = { entries: kept.own(drawn.entries), types: kept.own(drawn.types) };

    const indices = scratch.own(await kernels.allocate('int32', neighbours.length));
    const nodes = kept.own(await kernels.relabel({ known: targets, neighbours, result: indices }));
    const arrays = { columns: nodes.length, offsets: rowPerType ? typeOffsets : offsets, indices, values };
    return { ...edges, targets: targets.length, nodes, matrix: kept.own(await kernels.assembleCsr(arrays)) };
  });
}

export function sample(kernels: Kernels, fields: Sampling): Promise<Sample> {
  return withScope(kernels, async (scratch) => {
    const { matrix, types, typeCount = 1, seeds, replace, seed, rowPerType = false } = fields;
    if (matrix.rows !== matrix.columns) throw new InputError('Sampling needs a square matrix');
    if (!within(seed, 0, 2 ** 32 - 1)) throw new InputError('`seed` must be a whole number below 2^32');
    if (!within(typeCount, 1, 2 ** 24)) throw new InputError('`typeCount` must be from 1 to 2^24');
    if (!Array.isArray(fields.fanOuts) || fields.fanOuts.length === 0)
      throw new InputError('`fanOuts` must list at least one hop');
    const hops = Array.from(fields.fanOuts as Sampling['fanOuts'], (hop) => fanOutsOf(hop, typeCount));

    let leaveOut: DeviceArray<'int64'> | undefined;
    if (fields.leaveOut !== undefined) {
      const entries = ascendingEntries(fields.leaveOut, matrix.entries);
      leaveOut = scratch.own(await kernels.allocate('int64', entries.length));
      await kernels.write(leaveOut, 0, entries);
    }

    const kept = new Scope(kernels);
    const blocks: Block[] = [];
    try {
      for (const [at, fanOuts] of hops.entries()) {
        const nodes = blocks.at(-1)?.nodes ?? seeds;
        const hop = {
          matrix,
          types,
          typeCount,
          nodes,
          fanOuts,
          replace,
          leaveOut,
          seed: randomWord(seed, at),
        };
        blocks.push(await sampleHop(kernels, kept, hop, rowPerType));
      }
    } catch (error) {
      kept.release();
      throw error;
    }
    return { blocks, release: () => kept.release() };
  });
}

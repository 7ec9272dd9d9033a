import type { DType } from '../../common/arrays.ts';
import type { DrawnEdges } from '../../common/backend/sampling-ops.ts';
import { ensure, refuse, type Call } from '../runtime/call.ts';
import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import { exclusiveScan } from '../sparse/scan.ts';
import { gather } from '../tensor/gather.ts';
import { keeping } from '../tensor/keeping.ts';
import randomSource from '../tensor/random-word.wgsl?raw';
import { differ } from '../tensor/searches.ts';
import { forEachIndex, perWindow, windowOf } from '../tensor/steps.ts';
import candidatesSource from './candidates.wgsl?raw';
import leftOutSource from './check-left-out.wgsl?raw';
import countSource from './count-draws.wgsl?raw';
import drawSource from './draw.wgsl?raw';
import { listsOf, nodeSource } from './lists.ts';
import { faults, newStatus, readStatus, statusSource } from './status.ts';

const label = 'drawing edges';
const offsetSource = 'fn visit(at: u32) { set_offsets(at, vec2u(firsts(at * params.stride), 0u)); }';

function fanOutsOf(call: Call, typeCount: number): Int32Array {
  const fanOuts = call.chunk('fanOuts', 'int32');
  if (fanOuts.length !== typeCount) refuse('fanOuts', 'must have one element for each type');
  if (fanOuts.some((fanOut) => fanOut < -1))
    refuse('fanOuts', 'must be whole numbers from 0, or −1 for every edge');
  return fanOuts;
}

/** `kept` makes the arrays of the result. */
async function draw(gpu: Gpu, call: Call, scratch: Scratch, kept: Scratch): Promise<DrawnEdges> {
  const { matrix, types, typeCount, nodes, count, ranges } = listsOf(call);
  const wanted = fanOutsOf(call, typeCount);
  const fanOuts = gpu.write(scratch('int32', wanted.length), wanted);
  const leftOut = call.optionalArray('leaveOut', 'int64');
  const read = {
    starts: call.array('starts', 'int64', ranges),
    lengths: call.array('lengths', 'int32', ranges),
    nodes: windowOf(nodes, 'i32'),
    fan_outs: fanOuts,
    left_out: windowOf(leftOut, 'low'),
  };
  const u32 = {
    ...{ rows: matrix.rows, ranges, type_count: typeCount, left_out_count: leftOut?.length ?? 0 },
    ...{ replace: +call.flag('replace'), seed: call.integer('seed', 0, 2 ** 32 - 1) },
  };
  const most = perWindow(gpu, 8);

  const [status, firsts] = [newStatus(scratch), scratch('uint32', ranges + 1)];
  await forEachIndex(gpu, { label, count: u32.left_out_count, most }, (begin, end) => ({
    source: [statusSource, leftOutSource],
    u32: { entries: matrix.entries },
    read: { left_out: windowOf(leftOut, 'vec2u', Math.max(0, begin - 1), end) },
    atomic: { status },
  }));
  await forEachIndex(gpu, { label, count: ranges, most, cost: 60 }, (begin, end) => ({
    source: [statusSource, nodeSource, candidatesSource, countSource],
    u32,
    read: {
      ...read,
      starts: read.starts.window(begin, end),
      lengths: read.lengths.window(begin, end),
      offsets: matrix.offsets.as('low'),
    },
    write: { counts: firsts.window(begin, end) },
    atomic: { status },
  }));
  exclusiveScan(gpu, firsts);
  const total = await readStatus(gpu, status);

  const [entries, drawnTypes] = [kept('int64', total), kept('int32', total)];
  await forEachIndex(gpu, { label, count: total, most, cost: 800 }, (begin, end) => ({
    source: [randomSource, nodeSource, candidatesSource, drawSource],
    u32,
    read: { ...read, firsts },
    write: { entries: entries.window(begin, end), types: drawnTypes.window(begin, end) },
  }));

  async function offsetsEvery(stride: number, length: number): Promise<GpuArray<'int64'>> {
    const offsets = kept('int64', length + 1);
    await forEachIndex(gpu, { label, count: length + 1, most: perWindow(gpu, 8 * stride) }, (begin, end) => ({
      source: offsetSource,
      u32: { stride },
      read: { firsts: firsts.window(begin * stride, end * stride) },
      write: { offsets: offsets.window(begin, end) },
    }));
    return offsets;
  }
  async function ofEntries<T extends DType>(source: GpuArray<T>, make = kept): Promise<GpuArray<T>> {
    const result = make(source.dtype, total);
    await gather(gpu, source, entries, result);
    return result;
  }

  const [offsets, typeOffsets] = [await offsetsEvery(typeCount, count), await offsetsEvery(1, ranges)];
  const [neighbours, values] = [
    await ofEntries(matrix.indices),
    matrix.values && (await ofEntries(matrix.values)),
  ];
  if (types) ensure(!(await differ(gpu, await ofEntries(types, scratch), drawnTypes)), faults.types);
  const { handles } = gpu;
  return {
    offsets: handles.wrapArray(offsets),
    typeOffsets: handles.wrapArray(typeOffsets),
    entries: handles.wrapArray(entries),
    neighbours: handles.wrapArray(neighbours),
    types: handles.wrapArray(drawnTypes),
    ...(values && { values: handles.wrapArray(values) }),
  };
}

export function drawEdges(gpu: Gpu, call: Call): Promise<DrawnEdges> {
  return keeping(gpu, (kept) => gpu.withScratch((scratch) => draw(gpu, call, scratch, kept)));
}

import type { SamplingKernels } from '../../common/backend/sampling-ops.ts';
import { Call, refuse } from '../runtime/call.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { forEachIndex, perWindow, windowOf } from '../tensor/steps.ts';
import { drawEdges } from './draw.ts';
import { listsOf, nodeSource } from './lists.ts';
import { relabel } from './relabel.ts';
import sliceSource from './slice.wgsl?raw';
import { newStatus, readStatus, statusSource } from './status.ts';

function sliceByType(gpu: Gpu, call: Call): Promise<void> {
  const { matrix, types, typeCount, nodes, ranges } = listsOf(call);
  const [starts, lengths] = [call.output('starts', 'int64', ranges), call.output('lengths', 'int32', ranges)];
  if (lengths === nodes || lengths === types) refuse('lengths', 'must not also be an input');
  return gpu.withScratch(async (scratch) => {
    const status = newStatus(scratch);
    const sweep = { label: 'slicing lists', count: ranges, most: perWindow(gpu, 8), cost: 60 };
    await forEachIndex(gpu, sweep, (begin, end) => ({
      source: [statusSource, nodeSource, sliceSource],
      u32: { rows: matrix.rows, type_count: typeCount },
      read: {
        offsets: matrix.offsets.as('low'),
        types: windowOf(types, 'i32'),
        nodes: windowOf(nodes, 'i32', Math.floor(begin / typeCount), Math.ceil(end / typeCount)),
      },
      write: { starts: starts.window(begin, end), lengths: lengths.window(begin, end) },
      atomic: { status },
    }));
    await readStatus(gpu, status);
  });
}

export function samplingOps(gpu: Gpu): SamplingKernels {
  return {
    sliceByType: (fields) => sliceByType(gpu, new Call(gpu, fields)),
    drawEdges: (fields) => drawEdges(gpu, new Call(gpu, fields)),
    relabel: (fields) => relabel(gpu, new Call(gpu, fields)),
  };
}

import type { SamplingKernels } from '../../../common/backend/sampling-ops.ts';
import type { Operation } from './addon.ts';

export function samplingOps(operation: Operation): SamplingKernels {
  return {
    sliceByType: operation('sliceByType'),
    drawEdges: operation('drawEdges'),
    relabel: operation('relabel'),
  };
}

import type { DenseOps } from '../../../common/backend/dense-ops.ts';
import type { SegmentKernels } from '../../../common/backend/segment-ops.ts';
import type { SparseKernels } from '../../../common/backend/sparse-ops.ts';
import type { Operation } from './addon.ts';

export function tensorOps(operation: Operation): SparseKernels & SegmentKernels & DenseOps {
  return {
    transpose: operation('transpose'),
    assembleCsr: operation('assembleCsr'),
    rowLengths: operation('rowLengths'),
    longestRow: operation('longestRow'),
    diagonal: operation('diagonal'),
    sameStructure: operation('sameStructure'),
    convert: operation('convert'),
    addToDense: operation('addToDense'),
    segmentIds: operation('segmentIds'),
    segmentReduce: operation('segmentReduce'),
    segmentBroadcast: operation('segmentBroadcast'),
    edgeScore: operation('edgeScore'),
    pool: operation('pool'),
    spread: operation('spread'),
    matrixProduct: operation('matrixProduct'),
    elementwise: operation('elementwise'),
    columnSums: operation('columnSums'),
    copyBlock: operation('copyBlock'),
    dropout: operation('dropout'),
    adamStep: operation('adamStep'),
  };
}

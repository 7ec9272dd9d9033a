import type { CountingOps } from '../../../common/backend/counting-ops.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { Operation } from './addon.ts';
import { mappedCsr } from './mapped-array.ts';

export function countingOps(operation: Operation): CountingOps {
  const rewireGraphs = operation<object, DeviceCsr[]>('rewireGraphs');
  return {
    rankGraph: operation('rankGraph'),
    rewireGraphs: async (task) => (await rewireGraphs(task)).map(mappedCsr),
    countTriangles: operation('countTriangles'),
    tallyCliques: operation('tallyCliques'),
    sumLocal: operation('sumLocal'),
    sumCycles: operation('sumCycles'),
    sumPairs: operation('sumPairs'),
  };
}

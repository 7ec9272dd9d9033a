import type { AlsOps } from '../../../common/backend/als-ops.ts';
import type { Operation } from './addon.ts';

export function alsOps(operation: Operation): AlsOps {
  return {
    solveRows: operation('solveRows'),
    gram: operation('gram'),
    predictionErrors: operation('predictionErrors'),
    topItems: operation('topItems'),
  };
}

import type { CountingOps } from '../../common/backend/counting-ops.ts';
import type { Operation } from './addon.ts';

export function countingOps(operation: Operation): CountingOps {
  return { operation };
}

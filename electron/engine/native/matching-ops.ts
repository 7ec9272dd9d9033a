import type { MatchingOps } from '../../common/backend/matching-ops.ts';
import type { Operation } from './addon.ts';

export function matchingOps(operation: Operation): MatchingOps {
  return { operation };
}

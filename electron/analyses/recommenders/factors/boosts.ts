import type { FactorSide } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { Floats } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';

/** In a model without biases, multiplying an item's factors multiplies its scores. */
export function boostedItems(
  backend: Backend,
  { rows, factors }: FactorSide,
  boosts: Float32Array,
  result: Floats,
): Promise<FactorSide> {
  return withScope(backend, async (scope) => {
    const right = scope.own(await uploadChunk(backend, 'float32', boosts));
    await backend.elementwise({
      operation: 'multiply',
      left: factors,
      right,
      per: 'row',
      width: factors.length / rows,
      result,
    });
    return { rows, factors: result };
  });
}

import type { GibbsOps } from './gibbs-ops.ts';
import type { DeviceArray, DeviceCsr } from './handles.ts';
import type { LinearOps } from './linear-ops.ts';
import type { StructureOps } from './structure-ops.ts';

export type Doubles = DeviceArray<'float64'>;

/** One step of the power method, on tables with a row for each vertex, whose columns each sum to 1. */
export interface PowerStep {
  /** The image of x is `second` · `matrix` · (`scales` ∘ x). Both are square. An entry without a value is 1. */
  matrix: DeviceCsr;
  second?: DeviceCsr;
  /** One for each vertex. */
  scales?: Doubles;
  width: number;
  x: Doubles;
  /** The target is the image, brought back to a sum of 1: by adding a multiple of this, or else by scaling. */
  restart?: Doubles;
  /** The share of x that stays in the target. */
  laziness: number;
  /** Becomes `momentum` · the target + (1 − `momentum`) · itself. */
  previous: Doubles;
  momentum: number;
}

/** The operations that only the addon has: see `Kernels.native`. */
export interface NativeOps extends GibbsOps, LinearOps, StructureOps {
  /** For each column: the sum of the image, and the 1-norm of the target less x. */
  powerStep(fields: PowerStep): Promise<{ growths: number[]; changes: number[] }>;
}

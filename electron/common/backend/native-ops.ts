import type { FrequentOps } from './frequent-ops.ts';
import type { GibbsOps } from './gibbs-ops.ts';
import type { DeviceArray, DeviceCsr } from './handles.ts';
import type { LayoutOps } from './layout-ops.ts';
import type { LinearOps } from './linear-ops.ts';
import type { RowSearchOps } from './row-search-ops.ts';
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

export interface PathSums {
  /** Each is the other's transpose. Values are lengths above 0. Without any, each arc is one hop. */
  outgoing: DeviceCsr;
  incoming: DeviceCsr;
  /** A length is 1 / the value. */
  strengths: boolean;
  /** Distinct. It is quickest when those that stand together are close in the graph. */
  sources: Int32Array;
  /** Paths have so many hops that searches from several sources share little of their work. */
  isDeep: boolean;
  /** A vertex's term is its part in the shortest paths from a source to all others, or else 1 / its distance. */
  dependencies: boolean;
  /** Zeros, which get the sum of each vertex's terms and that of their squares. */
  sums: Float64Array;
  squares: Float64Array;
  onProgress(fraction: number): void;
}

/** The operations that only the addon has: see `Kernels.native`. */
export interface NativeOps extends FrequentOps, LayoutOps, GibbsOps, LinearOps, RowSearchOps, StructureOps {
  /** For each column: the sum of the image, and the 1-norm of the target less x. */
  powerStep(fields: PowerStep): Promise<{ growths: number[]; changes: number[] }>;
  /** Returns how many of the sources the host searched from, one at a time. */
  sumPaths(fields: PathSums): Promise<number>;
}

import type { HostArray, HostCsr } from '../../common/arrays.ts';
import type { Resource } from '../../common/backend/handles.ts';

/** See native/core/sums/triangle_lists.h. */
export interface TriangleLists extends Resource {
  sizes: number;
  squares: number;
}

/** See native/core/sums/program.h. `rows` are those of `relationRows`. */
export interface PatternSums {
  rows: HostCsr;
  triangles?: TriangleLists;
  nodes: Int32Array;
  tops: Int32Array;
  low: number;
  high: number;
  /** Counts in 128 bits, and not 64. */
  wide: boolean;
  /** The most that its tables may take. */
  bytes: number;
}

export interface SumSteps {
  /** The work that it is expected to take. */
  cost: number;
  /** Of each step. */
  milliseconds: number;
  /** Gets each root's count, as a low and a high word. */
  byRoot?: BigUint64Array;
}

export const DEGREE_CLASSES = 96;

/** See native/core/sums/draws.h. */
export interface Draws {
  rows: HostCsr;
  degrees: HostArray<'int32'>;
  ranges: Int32Array;
  links: Int32Array;
  odds: Float64Array;
  seed: number;
  first: number;
  count: number;
}

export interface DrawSums {
  weights: number;
  squares: number;
  work: number;
  picks: Float64Array;
  laterSquares: Float64Array;
}

/** They run on the host's threads, whatever the backend. */
export interface SumViews {
  readonly sumThreads: number;
  /** Yields what each step found. Leaving the loop ends the work. */
  sumHomomorphisms(request: PatternSums & SumSteps): Generator<{ count: bigint; fraction: number }>;
  /** Its work, from a trial of about `effort`. Infinite if that is over `most`, or if its tables do not fit. */
  trySums(request: PatternSums & { most: number; effort: number }): number;
  /** Of the one relation that has no label or direction. They last until other rows are used. Undefined if too large. */
  triangleLists(request: { rows: HostCsr; relation: number; bytes: number }): TriangleLists | undefined;
  drawEmbeddings(request: Draws): DrawSums;
}

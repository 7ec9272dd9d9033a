import type { HostArray, HostCsr } from '../../common/arrays.ts';

/** See native/core/sums/program.h. `rows` are those of `relationRows`. */
export interface PatternSums {
  rows: HostCsr;
  nodes: Int32Array;
  tops: Int32Array;
  low: number;
  high: number;
  /** Counts in 128 bits, and not 64. */
  wide: boolean;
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
  /** Yields what each step found. Leaving the loop ends the work. */
  sumHomomorphisms(request: PatternSums): Generator<{ count: bigint; fraction: number }>;
  drawEmbeddings(request: Draws): DrawSums;
}

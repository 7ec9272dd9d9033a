import type { DeviceArray, DeviceCsr, Floats, Output } from './handles.ts';

/**
 * A matrix's rows cut its entries into segments, which may be empty. Only its structure is read, and its columns may
 * come in any order and repeat. Every array holds `batch` (1 by default) problems, one after the other.
 */
export interface Segmented {
  matrix: DeviceCsr;
  batch?: number;
}

/** Where in its segment the winning entry is, from 0. The first wins a tie, and an empty segment has −1. */
export type Positions = DeviceArray<'int32'>;

export const reductions = ['sum', 'mean', 'min', 'max'] as const;
/** An empty segment's sum and mean are 0, its `max` the lowest float32, and its `min` the highest. */
export type Reduction = (typeof reductions)[number];

export const combinations = ['add', 'subtract', 'multiply', 'divide', 'squaredDifference', 'copy'] as const;
export type Combination = (typeof combinations)[number];

export const edgeScores = ['dot', 'squaredDistance'] as const;

export interface EdgeTables extends Segmented {
  width: number;
  /** rows × width. */
  rowTable: Floats;
  /** columns × width. */
  columnTable: Floats;
  score: (typeof edgeScores)[number];
}

export interface Pooling extends Segmented {
  width: number;
  reduction: Reduction;
  /** One for each entry. Only with `sum`. */
  weights?: Floats;
  /** rows × width. Only with `min` and `max`. */
  positions?: Positions;
}

/** Work is shared out by entries, and sums are taken in a fixed order. */
export interface SegmentKernels {
  /** Each entry's row. */
  segmentIds(fields: { matrix: DeviceCsr; result: DeviceArray<'int32'> }): Promise<void>;
  /** A value for each entry → one for each row. */
  segmentReduce(
    fields: Segmented & Output & { values: Floats; reduction: Reduction; positions?: Positions },
  ): Promise<void>;
  /** Each entry's value, combined with its row's. `copy` takes the row's alone, and needs no `values`. */
  segmentBroadcast(
    fields: Segmented & Output & { values?: Floats; segmentValues: Floats; combine: Combination },
  ): Promise<void>;
  /** For each entry, `scale` (1 by default) times the score of its row's vector and its column's. */
  edgeScore(fields: EdgeTables & Output & { scale?: number }): Promise<void>;
  /** Reduces the vectors of each row's columns: `table` is columns × width, and `result` rows × width. */
  pool(fields: Pooling & Output & { table: Floats }): Promise<void>;
  /**
   * A pooled sum the other way: `table` is rows × width, and `result` columns × width. With `winners` (rows ×
   * width), a cell goes only through the entry at that position. The matrix keeps its transpose from the first call.
   */
  spread(
    fields: Segmented & Output & { width: number; table: Floats; weights?: Floats; winners?: Positions },
  ): Promise<void>;
}

/** `gradient` is that of the operation's result. */
export interface SegmentOps extends SegmentKernels {
  segmentSoftmax(fields: Segmented & Output & { values: Floats }): Promise<void>;
  segmentSoftmaxGradient(fields: Segmented & Output & { softmax: Floats; gradient: Floats }): Promise<void>;
  edgeScoreGradient(
    fields: EdgeTables & {
      gradient: Floats;
      rowResult?: Floats;
      columnResult?: Floats;
      accumulate?: boolean;
    },
  ): Promise<void>;
  /** `positions` are those that `pool` wrote, and `weightResult` needs `table`. */
  poolGradient(
    fields: Pooling & {
      gradient: Floats;
      table?: Floats;
      tableResult?: Floats;
      weightResult?: Floats;
      accumulate?: boolean;
    },
  ): Promise<void>;
}

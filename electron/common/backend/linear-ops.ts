import type { HostArray } from '../arrays.ts';
import type { TopLists } from './als-ops.ts';
import type { DeviceArray, DeviceCsr, Floats, Output } from './handles.ts';

/** What the side of an inverse, and the width of a table that sparse rows are multiplied with, are multiples of. */
export const INVERSE_TILE = 128;
export const TABLE_LANES = 16;

/** Some rows of a sparse matrix, in any order. An entry without a value is 1. */
interface LeftRows {
  left: DeviceCsr;
  rows: Int32Array;
  width: number;
}

/** The first `size` rows of a symmetric matrix's lower triangle, end to end. */
interface Triangle {
  triangle: HostArray<'float32'>;
  size: number;
  /** Of the rows on the device. */
  width: number;
}

/** Dense linear algebra in float32. A table may have more rows than an operation uses. */
export interface LinearOps {
  /** Rows of left · right, as the rows of `result` from `firstRow` on. */
  multiplySparseRows(
    fields: LeftRows &
      Output & {
        right: DeviceCsr;
        /** The result's column for each of `right`, or −1. */
        places?: DeviceArray<'int32'>;
        firstRow?: number;
        /** Leaves out what lies above the diagonal. The places must then ascend. */
        lower?: boolean;
        /** Gives the same bits every time where weighted terms meet in a cell. The places must then be distinct. */
        inOrder?: boolean;
      },
  ): Promise<void>;
  /** Rows of left · table. */
  multiplyDenseRows(
    fields: LeftRows & {
      table: Floats;
      /** The table's row for each column of `left`, or −1. */
      places?: DeviceArray<'int32'>;
      transposeResult?: boolean;
      result: Floats;
    },
  ): Promise<void>;
  /**
   * Makes `matrix` the whole inverse of itself + ridge · I, and returns its diagonal. Only the lower triangle is read.
   * Unless that sum is positive definite, the result has NaN.
   */
  invertPositive(fields: {
    matrix: Floats;
    size: number;
    ridge: number;
    onProgress(fraction: number): void;
  }): Promise<Float32Array>;
  /** The k columns of each row with the largest cell × scale. NaN is passed over. The table is as wide as `scales`. */
  topOfRows(fields: { table: Floats; rows: number; scales: Floats; k: number }): Promise<TopLists>;
  downloadTriangle(fields: Triangle & { matrix: Floats }): Promise<void>;
  /** Makes whole rows of the matrix again. */
  uploadSymmetricRows(fields: Triangle & { rows: Int32Array; result: Floats }): Promise<void>;
}

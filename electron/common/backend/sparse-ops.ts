import type { DeviceArray, DeviceCsr, Floats, Output } from './handles.ts';

/** An entry of a matrix without values is 1. */
export interface SparseKernels {
  /** Each row of the result has its columns in ascending order. */
  transpose(fields: { matrix: DeviceCsr }): Promise<DeviceCsr>;
  /** Copies the arrays into a new matrix, and checks it. Given a matrix, it copies that. */
  assembleCsr(fields: Pick<DeviceCsr, 'columns' | 'offsets' | 'indices' | 'values'>): Promise<DeviceCsr>;
  rowLengths(fields: { matrix: DeviceCsr; result: DeviceArray<'int32'> }): Promise<void>;
  /** The first of the longest; row −1 when there are no rows. */
  longestRow(fields: { matrix: DeviceCsr }): Promise<{ row: number; length: number }>;
  /** One value for each row: 0 where the diagonal has no entry. */
  diagonal(fields: { matrix: DeviceCsr } & Output): Promise<void>;
  /** Whether the shapes, offsets and indices are equal, and with `values` the values too. */
  sameStructure(fields: { left: DeviceCsr; right: DeviceCsr; values?: boolean }): Promise<boolean>;
  /** Between any two types. Rounds toward 0 and saturates, and NaN becomes 0 in an integer. */
  convert(fields: { source: DeviceArray; target: DeviceArray }): Promise<void>;
  /**
   * Adds `scale` × each entry's weight (both 1 by default) to a cell of `result`, which is height × width. The maps
   * give the line of each row and the place of each column, or −1 to leave it out; without one, it keeps its number.
   */
  addToDense(fields: {
    matrix: DeviceCsr;
    weights?: Floats;
    scale?: number;
    height: number;
    width: number;
    rowMap?: DeviceArray<'int32'>;
    columnMap?: DeviceArray<'int32'>;
    result: Floats;
  }): Promise<void>;
}

export interface SparseOps extends SparseKernels {
  multiplyVector(fields: { matrix: DeviceCsr; vector: Floats } & Output): Promise<void>;
  /** `table` is columns × width. */
  multiplyDense(fields: { matrix: DeviceCsr; table: Floats; width: number } & Output): Promise<void>;
  /** values[entry] += scale · x[its row] · y[its column]. A matrix is immutable, so the values are a copy. */
  rankOneUpdate(fields: {
    matrix: DeviceCsr;
    values: Floats;
    scale: number;
    x: Floats;
    y: Floats;
  }): Promise<void>;
  /**
   * result = x − (omega / diagonal) ∘ (A·x − rightSide), on tables of rows × width. A row whose diagonal is 0 keeps
   * its x. Pass `diagonal` to save finding it at each step.
   */
  jacobiStep(fields: {
    matrix: DeviceCsr;
    width: number;
    x: Floats;
    rightSide: Floats;
    omega: number;
    diagonal?: Floats;
    result: Floats;
  }): Promise<void>;
  /** `result` is rows × columns. */
  toDense(fields: { matrix: DeviceCsr; result: Floats }): Promise<void>;
}

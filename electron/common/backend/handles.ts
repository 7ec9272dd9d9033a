import type { DType } from '../arrays.ts';

/** Something that stays on a device until the backend releases it. Only that backend can use it. */
export interface Resource {
  readonly handle: unknown;
}

export interface DeviceArray<T extends DType = DType> extends Resource {
  readonly dtype: T;
  readonly length: number;
}

/** Immutable. Its three arrays are read-only, and are released with it. */
export interface DeviceCsr extends Resource {
  readonly rows: number;
  readonly columns: number;
  readonly entries: number;
  readonly offsets: DeviceArray<'int64'>;
  readonly indices: DeviceArray<'int32'>;
  readonly values?: DeviceArray<'float32'>;
  /** See `BlockedCsr`. */
  readonly blocked?: boolean;
}

/** A vector, or a table stored row by row. */
export type Floats = DeviceArray<'float32'>;

export interface Output {
  result: Floats;
  /** Adds to `result` in place of overwriting it. */
  accumulate?: boolean;
}

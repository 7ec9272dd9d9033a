import type { DeviceCsr } from './handles.ts';

export interface SparseOps {
  /** Each row of the result has its columns in ascending order. */
  transpose(fields: { matrix: DeviceCsr }): Promise<DeviceCsr>;
}

import type { DType, HostArray, HostCsr } from '../arrays.ts';
import type { RankedGraph } from './counting-ops.ts';
import type { DeviceArray, DeviceCsr } from './handles.ts';

export interface DeviceRoom {
  /** The most that Weft can hold there: its limit, or less if the device has less to give. Infinite on a CPU. */
  capacityBytes: number;
  spareBytes: number;
}

export interface DevicePeak {
  bytes: number;
  /** As the driver counts it, with what its pool rounds up and keeps; 0 where that cannot be told. */
  reservedBytes: number;
}

/** Only the ALS operations take it. Its arrays are the host's. */
export interface BlockedCsr extends DeviceCsr {
  readonly blocked: true;
  /** What each device works on. */
  readonly shards: readonly { rows: number; entries: number; streamedBlocks: number }[];
}

export interface Reserve {
  /** Device memory to leave for what is allocated later. */
  reserveBytes?: number;
}

/** For data larger than a device, and for several devices. Arrays are the first device's. */
export interface ScaleOps {
  readonly devices: number;
  /** That of the device with the least. Operations size their scratch memory by the last measure. */
  measureRoom(): Promise<DeviceRoom>;
  /** For each device, the most that was in use since the last call. */
  takePeaks(): Promise<DevicePeak[]>;
  /**
   * Divides the rows among the devices, by entries. Each keeps up to `keepBytes` of its share, and streams the rest
   * from the host in blocks of `blockBytes`, two at a time, whenever an operation reads it.
   */
  blockCsr(fields: { matrix: HostCsr; keepBytes: number; blockBytes: number }): Promise<BlockedCsr>;
  /** Like `uploadCsr`, but a matrix that does not fit stays where it is, pinned, and is then `remote`. */
  placeCsr(fields: { matrix: HostCsr } & Reserve): Promise<DeviceCsr & { remote: boolean }>;
  /** The same for an array, which is read-only. The source must not change. */
  placeArray<T extends DType>(fields: { source: HostArray<T> } & Reserve): Promise<DeviceArray<T>>;
  /** Zero-filled: on the device if it fits, and else in pinned host memory. */
  allocateAnywhere<T extends DType>(fields: { dtype: T; length: number } & Reserve): Promise<DeviceArray<T>>;
  /**
   * What `rankGraph` makes of the simple graph of a dataset's rows, with all the work done on the GPUs. Undefined,
   * at once, unless every device is a GPU with room for that.
   */
  rankEdges(fields: {
    vertices: number;
    from: HostArray<'int32'>;
    to: HostArray<'int32'>;
    /** Told a third when the rows are on the device, and two thirds when their repeats are merged. */
    onProgress(fraction: number): void;
  }): Promise<RankedGraph | undefined>;
}

import type { Chunk, DType, HostArray, HostCsr } from '../arrays.ts';
import type { CancelFlag } from '../cancel-flag.ts';
import type { AlsOps } from './als-ops.ts';
import type { CountingOps } from './counting-ops.ts';
import type { DenseOps } from './dense-ops.ts';
import type { BackendName } from './device.ts';
import type { DeviceArray, DeviceCsr, Resource } from './handles.ts';
import type { MatchingOps } from './matching-ops.ts';
import type { NativeOps } from './native-ops.ts';
import type { SamplingKernels, SamplingOps } from './sampling-ops.ts';
import type { ScaleOps } from './scale-ops.ts';
import type { SegmentKernels, SegmentOps } from './segment-ops.ts';
import type { SparseKernels, SparseOps } from './sparse-ops.ts';

export interface MemoryOps {
  /** Zero-filled. */
  allocate<T extends DType>(dtype: T, length: number): Promise<DeviceArray<T>>;
  /** A copy, which operations may write to. */
  upload<T extends DType>(source: HostArray<T>): Promise<DeviceArray<T>>;
  /** Checks the offsets and the indices, so that operations need not. */
  uploadCsr(source: HostCsr): Promise<DeviceCsr>;
  download<T extends DType>(source: DeviceArray<T>, target: HostArray<T>): Promise<void>;
  copy<T extends DType>(source: DeviceArray<T>, target: DeviceArray<T>): Promise<void>;
  /** It may fill and return `spare`, if that has the length. */
  read<T extends DType>(
    array: DeviceArray<T>,
    start?: number,
    count?: number,
    spare?: Chunk<T>,
  ): Promise<Chunk<T>>;
  write<T extends DType>(array: DeviceArray<T>, start: number, chunk: Chunk<T>): Promise<void>;
  release(resource: Resource): void;
  /** Weft's own allocations: now, and at their most since the last call. */
  memoryUse(): Promise<{ bytes: number; peakBytes: number }>;
}

/** What each kind of device implements. `withComposedOps` makes a Backend of it. */
export interface Kernels
  extends
    MemoryOps,
    SparseKernels,
    SegmentKernels,
    SamplingKernels,
    DenseOps,
    AlsOps,
    CountingOps,
    MatchingOps {
  readonly name: BackendName;
  /** The card or the processor, as the status bar shows it. */
  readonly device: string;
  /** Where operations name the steps that they leave to the CPU. Whoever reads it may clear it. */
  readonly hostSteps?: Set<string>;
  /** Present where data can stay in host memory, and work can be divided among several devices. */
  readonly scale?: ScaleOps;
  /**
   * For many small operations in a row: while `body` runs, each returns once it is queued, as WebGPU's always do, and a
   * later one may report its failure. `body` must read something now and then, or a cancel would come late.
   */
  withoutWaiting?<T>(body: () => Promise<T>): Promise<T>;
  /** While the flag is set, operations stop early and reject with the code `cancelled`. */
  watch(cancel: CancelFlag | undefined): void;
  close(): void;
}

/** One device. Analyses are written against this alone. */
export interface Backend extends Kernels, SparseOps, SegmentOps, SamplingOps {
  /** This backend with the operations that WebGPU lacks. WebGPU gives the CPU's, and names `step` in `hostSteps`. */
  native(step: string): NativeBackend;
}

export interface NativeBackend extends Backend, NativeOps {}

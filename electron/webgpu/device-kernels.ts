// The seam between the host and the device. All that crosses it is plain data, apart from `onProgress` callbacks
// and the cancel flag, so the same calls serve Dawn in this thread and the window's worker behind a port.
import type { DType } from '../common/arrays.ts';
import type { Kernels } from '../common/backend/backend.ts';
import type { RankedGraph } from '../common/backend/counting-ops.ts';
import type { DeviceArray, DeviceCsr } from '../common/backend/handles.ts';

export type GpuEntry = Pick<GPU, 'requestAdapter'>;

export interface GpuOptions {
  /** Accepts an adapter that computes on the CPU. */
  allowSoftware?: boolean;
  /** Keeps to the limits that every adapter has. */
  defaultLimits?: boolean;
  /** Does not use f16. */
  noFeatures?: boolean;
  /** Splits arrays as if a binding held no more than this. */
  bindingBytes?: number;
  /** Refuses to hold more than this. WebGPU does not tell how much memory a card has. */
  memoryBytes?: number;
}

export interface GpuFacts {
  device: string;
  software: boolean;
  f16: boolean;
  /** The size of an array's pages: a power of two. */
  bindingBytes: number;
  storageBuffers: number;
  workgroupBytes: number;
  workgroupThreads: number;
}

/** See native/core/counting/wedge_index.h. */
export type WedgeIndex = Record<'rows' | 'below' | 'above' | 'wedges', DeviceArray<'uint32'>> &
  Record<'indices', DeviceArray<'int32'>>;

/** These read or make host arrays: engine/devices/webgpu builds them from the rest. */
type HostSide = 'name' | 'device' | 'hostSteps' | 'upload' | 'uploadCsr' | 'download' | 'rankGraph';

export interface DeviceKernels extends Omit<Kernels, HostSide> {
  readonly facts: GpuFacts;
  /** A caller that names the handle itself need not wait for the answer. */
  allocate<T extends DType>(dtype: T, length: number, handle?: string): Promise<DeviceArray<T>>;
  /** Checks the arrays and makes a matrix of them. Their handles are spent, unless it refuses them. */
  adoptCsr(fields: Pick<DeviceCsr, 'columns' | 'offsets' | 'indices' | 'values'>): Promise<DeviceCsr>;
  /** Makes a graph of the arrays that the host made. Their handles are spent, but for `wedges`. */
  adoptRankedGraph(fields: WedgeIndex): Promise<RankedGraph>;
}

import type { MessagePort } from 'node:worker_threads';
import type { Progress } from '../../../common/progress.ts';
import type { Outcome } from '../../../common/errors.ts';

/** Joins a worker's port to a DeviceServer. */
export type GpuRelay = (port: MessagePort) => void;

export interface WorkerSetup {
  /** WebGPU is reached through a GpuRelay, and not through Dawn. */
  relaysGpu: boolean;
}

export type ToWorker =
  | { type: 'task'; name: string; input: unknown; cancelWord: Int32Array }
  /** Free what the workspace holds. */
  | { type: 'release' }
  | { type: 'close' };

export type FromWorker =
  | { type: 'progress'; progress: Progress }
  | { type: 'event'; event: unknown }
  | { type: 'gpu'; port: MessagePort }
  | { type: 'ended'; outcome: Outcome };

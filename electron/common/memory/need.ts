import type { BackendName } from '../backend/device.ts';
import type { DatasetRecord } from '../dataset.ts';

/** What a run would compute on. */
export interface MemoryDevice {
  backend: BackendName;
  devices: number;
  /** Of each device. Infinite when nothing is known to bound it. */
  capacityBytes: number;
}

/** A run, as far as its records tell. */
export interface MemoryQuestion<Parameters = Record<string, unknown>> {
  analysis: string;
  /** With their defaults filled in. */
  parameters: Parameters;
  dataset: DatasetRecord;
  testDataset?: DatasetRecord;
}

/** In bytes. Device memory is that of each device; on the CPU backend it is the working arrays. */
export interface MemoryNeed {
  /** With all the data on the device. */
  whole: number;
  /** With as much as possible left in host memory. */
  least: number;
  /** What `least` is for, as in "the model and two blocks of ratings". */
  leastFor: string;
  /** Whether data would be left in host memory. */
  outOfCore: boolean;
  /** The matrices that are made from the dataset. Its own files are mapped, and so can be paged out. */
  host: number;
}

export type Estimator = (question: MemoryQuestion, device: MemoryDevice) => MemoryNeed;

export const MEGABYTE = 1e6;

/** The rule of `fits_with_room` in native/core/scale/team_graph.cpp, by which data is placed. */
export function fitsWithRoom(bytes: number, { capacityBytes }: MemoryDevice): boolean {
  return bytes + Math.min(2 ** 29, capacityBytes / 4) <= capacityBytes;
}

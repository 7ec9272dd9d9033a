// A checksum shows that an array is as it was written. A rule shows that the positions in it can be followed.
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { InputError } from '../../../common/errors.ts';
import { callAddon, nativeReleaser } from '../../devices/native/addon.ts';
import { wholeFile } from './byte-source.ts';
import { npyLayout } from './npy.ts';

/** Codes lie from `least` up to `end`. Without `least`, it is for offsets, which rise to `end`. */
export interface ValueRule {
  least?: number;
  end: number;
  problem: string;
}

const BYTES_FOR_A_THREAD = 1 << 22;

export function threadsFor(bytes: number): number {
  return Math.min(availableParallelism(), 1 + Math.floor(bytes / BYTES_FOR_A_THREAD));
}

export function checkValues(array: DeviceArray, { least, end, problem }: ValueRule): void {
  const fields = { array, least, end, threads: threadsFor(array.length) };
  if (!callAddon<boolean>(least === undefined ? 'offsetsFit' : 'codesFit', undefined, fields))
    throw new InputError(problem);
}

/** Checks that a working file is a whole array, which keeps the rule if it has one. */
export function checkArrayFile(file: string, rule?: ValueRule, name: string = path.basename(file)): void {
  const layout = npyLayout(wholeFile(file), name);
  if (!rule) return;
  const array = callAddon<DeviceArray>('mapArray', undefined, { path: file, ...layout });
  try {
    checkValues(array, rule);
  } finally {
    nativeReleaser.release(array);
  }
}

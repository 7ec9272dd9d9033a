// What tells a file that is as it was written from one that a power cut or another program has spoilt.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { InputError } from '../../../common/errors.ts';
import { callAddon, withHostScope } from '../../devices/native/addon.ts';
import { blocksOf, wholeFile, type ByteSource } from './byte-source.ts';
import { threadsFor } from './value-rules.ts';

/** The CRC-32 of each file of a folder, by name. */
export const checksumsSchema = z.record(z.string(), z.int());
export type Checksums = z.infer<typeof checksumsSchema>;

export function checksumOf(source: ByteSource): number {
  let sum = 0;
  for (const block of blocksOf(source)) sum = crc32(block, sum);
  return sum;
}

/** For a file that was just written, and so can be mapped and summed on every core. */
function checksumOfNew(file: string): number {
  const source = wholeFile(file);
  const threads = threadsFor(source.bytes);
  if (threads === 1) return checksumOf(source);
  return withHostScope((scope) => {
    const fields = { path: file, dtype: 'uint8', headerBytes: 0, length: source.bytes };
    const array = scope.own(callAddon<DeviceArray>('mapArray', undefined, fields));
    return callAddon<number>('sumBytes', undefined, { array, threads });
  });
}

export function checksumsOf(folder: string, names: string[] = readdirSync(folder)): Checksums {
  return Object.fromEntries(names.map((name) => [name, checksumOfNew(path.join(folder, name))]));
}

/** Whether a read failed because its bytes are gone, or lie on a faulty part of the disk. */
export function isLoss(error: unknown): boolean {
  return (
    error instanceof InputError ||
    ['ENOENT', 'EIO', 'ESTALE'].includes((error as NodeJS.ErrnoException).code ?? '')
  );
}

/** The names of the files that have changed or are lost. */
export function spoiltFiles(checksums: Checksums, sourceOf: (name: string) => ByteSource): string[] {
  return Object.keys(checksums).filter((name) => {
    try {
      return checksumOf(sourceOf(name)) !== checksums[name];
    } catch (error) {
      if (isLoss(error)) return true;
      throw error;
    }
  });
}

// What tells a file that is as it was written from one that a power cut or another program has spoilt.
import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';

/** The CRC-32 of each file of a folder, by name. */
export const checksumsSchema = z.record(z.string(), z.int());
export type Checksums = z.infer<typeof checksumsSchema>;

const BLOCK_BYTES = 1 << 18;

function checksumOf(file: string): number {
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    let sum = 0;
    for (let bytes; (bytes = readSync(descriptor, block)) > 0;) sum = crc32(block.subarray(0, bytes), sum);
    return sum;
  } finally {
    closeSync(descriptor);
  }
}

export function checksumsOf(folder: string, names: string[] = readdirSync(folder)): Checksums {
  return Object.fromEntries(names.map((name) => [name, checksumOf(path.join(folder, name))]));
}

/** The names of the files that have changed, are gone, or lie on a faulty part of the disk. */
export function spoiltFiles(folder: string, checksums: Checksums): string[] {
  const present = (name: string): number | undefined => {
    try {
      return checksumOf(path.join(folder, name));
    } catch (error) {
      if (['ENOENT', 'EIO'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
      throw error;
    }
  };
  return Object.keys(checksums).filter((name) => present(name) !== checksums[name]);
}

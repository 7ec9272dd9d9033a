import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError, WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import { limits } from '../limits.ts';

const CHUNK_BYTES = 1 << 20;

/** Bytes that can be read from the start any number of times. */
export interface Bytes {
  readonly name: string;
  /** As stored, which may be compressed. */
  readonly size: number;
  /** Absent for what lies inside an archive. */
  readonly path?: string;
  /** `advance` is told what share of the whole has been read. */
  chunks(advance?: (fraction: number) => void): AsyncIterable<Buffer>;
}

export function unreadable(file: string, error: unknown): InputError {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return new InputError(`${file} does not exist.`);
  if (code === 'EACCES' || code === 'EPERM')
    return new InputError(`${file} cannot be read: permission is denied.`);
  if (code === 'EBUSY') return new InputError(`${file} cannot be read: another program has locked it.`);
  return new InputError(`${file} cannot be read: ${message}`);
}

export async function fileBytes(file: string, { cancel }: Monitor): Promise<Bytes> {
  const stats = await stat(file).catch((error: unknown) => Promise.reject(unreadable(file, error)));
  if (stats.isDirectory()) throw new InputError(`${file} is a folder. Choose a file in it.`);
  if (!stats.isFile()) throw new InputError(`${file} is a pipe or a device. Save its data to a file first.`);
  if (stats.size > limits.fileBytes) throw new InputError(`${file} is larger than the limit of 1 TiB.`);
  return {
    name: path.basename(file),
    size: stats.size,
    path: file,
    async *chunks(advance) {
      const stream = createReadStream(file, { highWaterMark: CHUNK_BYTES });
      try {
        for await (const chunk of stream) {
          cancel.throwIfCancelled();
          advance?.(Math.min(1, stream.bytesRead / stats.size));
          yield chunk as Buffer;
        }
      } catch (error) {
        throw error instanceof WeftError ? error : unreadable(file, error);
      } finally {
        // A loop that is left early only begins to close the file, and Windows cannot replace one that is open.
        await new Promise((resolve) => stream.close(resolve));
      }
    },
  };
}

export function checkExpansion(name: string, packed: number, unpacked: number): void {
  if (unpacked <= limits.freeExpansionBytes || unpacked <= limits.expansion * packed) return;
  throw new InputError(
    `${name} unpacks to more than ${limits.expansion} times its size, which is the limit. If it is real data, unpack it first.`,
  );
}

export function damagedArchive(name: string, error: unknown): WeftError {
  if (error instanceof WeftError) return error;
  return new InputError(`${name} is damaged or cut short: ${(error as Error).message}.`);
}

export function gunzipped(packed: Bytes, { cancel }: Monitor): Bytes {
  return {
    name: packed.name,
    size: packed.size,
    async *chunks(advance) {
      const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
      let unpacked = 0;
      try {
        // The pipeline hands its errors to the loop that reads it.
        for await (const chunk of pipeline(
          Readable.from(packed.chunks(), { highWaterMark: 1 }),
          gunzip,
          () => {},
        )) {
          cancel.throwIfCancelled();
          checkExpansion(packed.name, packed.size, (unpacked += (chunk as Buffer).length));
          advance?.(Math.min(1, gunzip.bytesWritten / packed.size));
          yield chunk as Buffer;
        }
      } catch (error) {
        throw damagedArchive(packed.name, error);
      }
    },
  };
}

/** At least `length` bytes, or all that there are. */
export async function headOf(
  chunks: AsyncIterable<Buffer>,
  length: number,
): Promise<{ head: Buffer; whole: boolean }> {
  const parts: Buffer[] = [];
  let total = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    if ((total += chunk.length) > length) return { head: Buffer.concat(parts), whole: false };
  }
  return { head: Buffer.concat(parts), whole: true };
}

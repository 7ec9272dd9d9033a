import { open, type FileHandle } from 'node:fs/promises';
import type { CancelFlag } from '../common/cancel-flag.ts';

export type Pieces = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** `appendFile` would cut it up, and wait for this thread between the cuts. */
async function writeWhole(handle: FileHandle, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) done += (await handle.write(bytes, done)).bytesWritten;
}

/** Streams pieces into a file, which should be one that `replaceFile` gave. */
export async function writePieces(file: string, pieces: Pieces, cancel?: CancelFlag): Promise<void> {
  const handle = await open(file, 'w');
  // One piece is written while the next is made.
  let writing: Promise<unknown> | undefined;
  try {
    for await (const piece of pieces) {
      cancel?.throwIfCancelled();
      await writing;
      // Its failure is heard of when it is awaited.
      (writing = writeWhole(handle, typeof piece === 'string' ? Buffer.from(piece) : piece)).catch(
        () => undefined,
      );
    }
    await writing;
  } finally {
    await writing?.catch(() => undefined);
    await handle.close();
  }
}

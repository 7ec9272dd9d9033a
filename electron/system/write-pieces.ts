import { open } from 'node:fs/promises';
import type { CancelFlag } from '../common/cancel-flag.ts';

export type Pieces = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Streams pieces into a file, which should be one that `replaceFile` gave. */
export async function writePieces(file: string, pieces: Pieces, cancel?: CancelFlag): Promise<void> {
  const handle = await open(file, 'w');
  try {
    for await (const piece of pieces) {
      cancel?.throwIfCancelled();
      await handle.appendFile(piece);
    }
  } finally {
    await handle.close();
  }
}

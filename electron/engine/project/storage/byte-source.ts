import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { InputError } from '../../../common/errors.ts';

/** A stretch of a file. */
export interface ByteSource {
  /** A path, or the descriptor of an open file. */
  file: string | number;
  start: number;
  bytes: number;
}

const BLOCK_BYTES = 1 << 20;

export function wholeFile(file: string): ByteSource {
  return { file, start: 0, bytes: statSync(file).size };
}

/** Fills `part` from `offset` on, and returns it. */
export function readPart({ file, start, bytes }: ByteSource, offset: number, part: Buffer): Buffer {
  const descriptor = typeof file === 'string' ? openSync(file, 'r') : file;
  try {
    const isInside = offset >= 0 && offset + part.length <= bytes;
    for (let filled = 0, read; filled < part.length; filled += read) {
      read = isInside ? readSync(descriptor, part, filled, part.length - filled, start + offset + filled) : 0;
      if (read === 0) throw new InputError('a part lies past the end of the file');
    }
    return part;
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}

/** Each block is overwritten by the next. */
export function* blocksOf(source: ByteSource): Generator<Buffer> {
  const block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, source.bytes));
  for (let offset = 0; offset < source.bytes; offset += block.length)
    yield readPart(source, offset, block.subarray(0, source.bytes - offset));
}

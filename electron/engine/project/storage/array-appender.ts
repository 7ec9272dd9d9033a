import { closeSync, openSync, write, writeSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Chunk, DType } from '../../../common/arrays.ts';
import { encodeNpyHeader, NPY_HEADER_BYTES } from './npy.ts';

const writeLater = promisify(write);

/** Streams a one-dimensional `.npy` file whose length is not known in advance. */
export class ArrayAppender<T extends DType> {
  readonly #dtype: T;
  #descriptor: number | undefined;
  #length = 0;

  constructor(file: string, dtype: T) {
    this.#dtype = dtype;
    this.#descriptor = openSync(file, 'w');
    writeSync(this.#descriptor, encodeNpyHeader(dtype, [0]));
  }

  get length(): number {
    return this.#length;
  }

  append(chunk: Chunk<T>): void {
    const start = this.#claim(chunk);
    for (let done = 0; done < chunk.byteLength;)
      done += writeSync(this.#descriptor!, chunk, done, chunk.byteLength - done, start + done);
  }

  /** Writes in the background. The chunk must stay as it is, and the appender open, until that is over. */
  async appendLater(chunk: Chunk<T>): Promise<void> {
    const start = this.#claim(chunk);
    for (let done = 0; done < chunk.byteLength;)
      done += (await writeLater(this.#descriptor!, chunk, done, chunk.byteLength - done, start + done))
        .bytesWritten;
  }

  close(): void {
    if (this.#descriptor === undefined) return;
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    try {
      writeSync(descriptor, encodeNpyHeader(this.#dtype, [this.#length]), 0, undefined, 0);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Where the chunk goes in the file. */
  #claim({ length, BYTES_PER_ELEMENT }: Chunk<T>): number {
    this.#length += length;
    return NPY_HEADER_BYTES + BYTES_PER_ELEMENT * (this.#length - length);
  }
}

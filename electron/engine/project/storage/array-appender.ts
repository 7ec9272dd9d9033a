import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import type { Chunk, DType } from '../../../common/arrays.ts';
import { encodeNpyHeader } from './npy.ts';

/** Streams a one-dimensional `.npy` file whose length is not known in advance. */
export class ArrayAppender<T extends DType> {
  readonly #dtype: T;
  #descriptor: number | undefined;
  #length = 0;

  constructor(file: string, dtype: T) {
    this.#dtype = dtype;
    this.#descriptor = openSync(file, 'w');
    writeFileSync(this.#descriptor, encodeNpyHeader(dtype, [0]));
  }

  get length(): number {
    return this.#length;
  }

  append(chunk: Chunk<T>): void {
    writeFileSync(this.#descriptor!, chunk);
    this.#length += chunk.length;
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
}

import { chunkTypes, type DType } from '../../common/arrays.ts';
import { WeftError } from '../../common/errors.ts';
import type { Commands } from './commands.ts';
import { ALIGNMENT, GpuArray, roundUp } from './gpu-array.ts';

/** Shaders count in 32 bits. */
const MOST_ELEMENTS = 2 ** 32 - 1;

export function mebibytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3)).toLocaleString('en-US')} MiB`;
}

/** Makes arrays, and keeps count of them. */
export class Memory {
  readonly #commands: Commands;
  readonly #pageBytes: number;
  readonly #limit: number;
  #bytes = 0;
  #peakBytes = 0;

  constructor(commands: Commands, pageBytes: number, limit = Infinity) {
    this.#commands = commands;
    this.#pageBytes = pageBytes;
    this.#limit = limit;
    // Spare buffers are not counted.
    if (limit < Infinity) commands.storage.close();
  }

  /** What the limit still allows. Scratch that can be of any size keeps within it. */
  get room(): number {
    return this.#limit - this.#bytes;
  }

  buffer(bytes: number): GPUBuffer {
    return this.#commands.storage.take(roundUp(Math.max(bytes, 1), ALIGNMENT), this.#pageBytes);
  }

  array<T extends DType>(dtype: T, length: number): GpuArray<T> {
    const bytes = length * chunkTypes[dtype].BYTES_PER_ELEMENT;
    if (length > MOST_ELEMENTS)
      throw new WeftError('out-of-memory', `WebGPU cannot hold an array of ${mebibytes(bytes)}`);
    const uncount = this.count(bytes);
    const pages = Array.from({ length: Math.max(1, Math.ceil(bytes / this.#pageBytes)) }, (_, page) =>
      this.buffer(Math.min(this.#pageBytes, bytes - page * this.#pageBytes)),
    );
    return new GpuArray(dtype, length, this.#pageBytes, pages, () => {
      uncount();
      for (const page of pages) this.#commands.retire(page, bytes);
    });
  }

  /** Counts memory as in use until the returned function is called. */
  count(bytes: number): () => void {
    if (this.#bytes + bytes > this.#limit) {
      const need = `${mebibytes(bytes)} more is needed, with ${mebibytes(this.#bytes)} in use`;
      throw new WeftError(
        'out-of-memory',
        `The memory limit of ${mebibytes(this.#limit)} is reached: ${need}`,
      );
    }
    this.#bytes += bytes;
    this.#peakBytes = Math.max(this.#peakBytes, this.#bytes);
    return () => void (this.#bytes -= bytes);
  }

  use(): { bytes: number; peakBytes: number } {
    const use = { bytes: this.#bytes, peakBytes: this.#peakBytes };
    this.#peakBytes = this.#bytes;
    return use;
  }
}

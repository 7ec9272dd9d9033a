import { closeSync, openSync, readSync } from 'node:fs';
import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import { survivesFloat32 } from '../../../common/datasets/float32.ts';
import type { ArrayAppender } from '../../project/storage/array-appender.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { NPY_HEADER_BYTES } from '../../project/storage/npy.ts';
import { EXACT_VALUE } from '../../project/storage/stored-dataset.ts';

function allSurvive(values: Float64Array): boolean {
  for (let at = 0; at < values.length; at++) if (!survivesFloat32(values[at]!)) return false;
  return true;
}

/** Streams a dataset's values as float32, and as float64 too once one of them needs that. */
export class ValueWriter {
  readonly #folder: ArrayFolder;
  readonly #rounded: ArrayAppender<'float32'>;
  #exact: ArrayAppender<'float64'> | undefined;

  constructor(folder: ArrayFolder) {
    this.#folder = folder;
    this.#rounded = folder.appender('value', 'float32');
  }

  get length(): number {
    return this.#rounded.length;
  }

  append(values: Float64Array): void {
    if (!this.#exact && !allSurvive(values)) this.#beginExact();
    this.#rounded.append(new Float32Array(values));
    this.#exact?.append(values);
  }

  /** Whole eighths are known to survive. */
  appendLater(
    values: Float64Array,
    rounded: Float32Array,
    inEighths: boolean,
  ): (Promise<void> | undefined)[] {
    if (!this.#exact && !inEighths && !allSurvive(values)) this.#beginExact();
    return [this.#rounded.appendLater(rounded), this.#exact?.appendLater(values)];
  }

  close(): void {
    this.#rounded.close();
    this.#exact?.close();
  }

  /** The values so far lost nothing, so they are read back. */
  #beginExact(): void {
    this.#exact = this.#folder.appender(EXACT_VALUE, 'float64');
    const file = openSync(this.#folder.fileOf('value'), 'r');
    try {
      for (let start = 0; start < this.length; start += CHUNK_LENGTH) {
        const chunk = new Float32Array(Math.min(CHUNK_LENGTH, this.length - start));
        readSync(file, chunk, { position: NPY_HEADER_BYTES + chunk.BYTES_PER_ELEMENT * start });
        this.#exact.append(new Float64Array(chunk));
      }
    } finally {
      closeSync(file);
    }
  }
}

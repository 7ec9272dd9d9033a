import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ArrayStore } from '../../../analyses/analysis.ts';
import { chunksOf, type DType, type HostArray } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { InputError } from '../../../common/errors.ts';
import { callAddon } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { ArrayAppender } from './array-appender.ts';
import { elementCount, encodeNpyHeader, NPY_HEADER_BYTES, readNpyHeader } from './npy.ts';

/** The `.npy` files of one dataset or run. Arrays stay mapped until `close`. */
export class ArrayFolder implements ArrayStore {
  readonly path: string;
  readonly #mapped = new Map<string, MappedArray>();

  constructor(folder: string) {
    this.path = folder;
  }

  fileOf(name: string): string {
    return path.join(this.path, `${name}.npy`);
  }

  has(name: string): boolean {
    return existsSync(this.fileOf(name));
  }

  /** Zero-filled and writable. */
  create<T extends DType>(name: string, dtype: T, shape: number[]): MappedArray<T> {
    writeFileSync(this.#replace(name), encodeNpyHeader(dtype, shape));
    return this.#map(name, {
      dtype,
      length: elementCount(shape),
      headerBytes: NPY_HEADER_BYTES,
      writable: true,
    });
  }

  open<T extends DType>(name: string, dtype: T): MappedArray<T> {
    let array = this.#mapped.get(name);
    if (!array) {
      if (!this.has(name)) throw new InputError(`The project has lost its array "${name}".`);
      const { shape, ...header } = readNpyHeader(this.fileOf(name));
      array = this.#map(name, { ...header, length: elementCount(shape), writable: false });
    }
    if (array.dtype !== dtype)
      throw new InputError(`The array "${name}" holds ${array.dtype}, not ${dtype}.`);
    return array as MappedArray<T>;
  }

  appender<T extends DType>(name: string, dtype: T): ArrayAppender<T> {
    return new ArrayAppender(this.#replace(name), dtype);
  }

  save<T extends DType>(name: string, source: HostArray<T>): void {
    const appender = this.appender(name, source.dtype);
    try {
      for (const [chunk] of chunksOf(source)) appender.append(chunk);
    } finally {
      appender.close();
    }
  }

  close(): void {
    for (const array of this.#mapped.values()) array.release();
    this.#mapped.clear();
  }

  /** Closes it, and removes it from the disk. */
  discard(): void {
    this.close();
    rmSync(this.path, { recursive: true, force: true });
  }

  remove(name: string): void {
    this.#mapped.get(name)?.release();
    this.#mapped.delete(name);
    rmSync(this.fileOf(name), { force: true });
  }

  // Unlinks the old file: cutting it short would fault any thread that still has it mapped.
  #replace(name: string): string {
    mkdirSync(this.path, { recursive: true });
    this.remove(name);
    return this.fileOf(name);
  }

  #map<T extends DType>(
    name: string,
    layout: { dtype: T; length: number; headerBytes: number; writable: boolean },
  ): MappedArray<T> {
    const array = new MappedArray(
      callAddon<DeviceArray<T>>('mapArray', undefined, { path: this.fileOf(name), ...layout }),
    );
    this.#mapped.set(name, array);
    return array;
  }
}

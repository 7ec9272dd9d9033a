import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ArrayStore } from '../../../analyses/analysis.ts';
import { chunksOf, type DType, type HostArray } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { InputError } from '../../../common/errors.ts';
import { callAddon } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { copyOut, heldEntryAt, openHeldArray } from '../working/held-entries.ts';
import { ArrayAppender } from './array-appender.ts';
import { elementCount, encodeNpyHeader, NPY_HEADER_BYTES, readNpyHeader } from './npy.ts';

/** The `.npy` files of one dataset or run, be they still in the project's file. Arrays stay open until `close`. */
export class ArrayFolder implements ArrayStore {
  readonly path: string;
  readonly #mapped = new Map<string, MappedArray>();

  constructor(folder: string) {
    this.path = folder;
  }

  /** For another reader or writer than this class. The array is first copied there, if it is only in the project's file. */
  fileOf(name: string): string {
    const held = heldEntryAt(this.#pathOf(name));
    if (held) copyOut(held);
    return this.#pathOf(name);
  }

  has(name: string): boolean {
    return heldEntryAt(this.#pathOf(name)) !== undefined || existsSync(this.#pathOf(name));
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
    const array = this.#mapped.get(name) ?? this.#openHeld(name) ?? this.#openFile(name);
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
    rmSync(this.#pathOf(name), { force: true });
  }

  #pathOf(name: string): string {
    return path.join(this.path, `${name}.npy`);
  }

  #openHeld(name: string): MappedArray | undefined {
    const held = heldEntryAt(this.#pathOf(name));
    const array = held && openHeldArray(held);
    if (array) this.#mapped.set(name, array);
    return array;
  }

  #openFile(name: string): MappedArray {
    if (!this.has(name)) throw new InputError(`The project has lost its array "${name}".`);
    const { shape, ...header } = readNpyHeader(this.fileOf(name));
    return this.#map(name, { ...header, length: elementCount(shape), writable: false });
  }

  // Unlinks the old file: cutting it short would fault any thread that still has it mapped.
  #replace(name: string): string {
    mkdirSync(this.path, { recursive: true });
    this.remove(name);
    return this.#pathOf(name);
  }

  #map<T extends DType>(
    name: string,
    layout: { dtype: T; length: number; headerBytes: number; writable: boolean },
  ): MappedArray<T> {
    const array = new MappedArray(
      callAddon<DeviceArray<T>>('mapArray', undefined, { path: this.#pathOf(name), ...layout }),
    );
    this.#mapped.set(name, array);
    return array;
  }
}

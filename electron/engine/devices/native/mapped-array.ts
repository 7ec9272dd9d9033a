import { newChunk, type Chunk, type DType, type HostArray, type HostCsr } from '../../../common/arrays.ts';
import type { DeviceArray, DeviceCsr, Resource } from '../../../common/backend/handles.ts';
import { callAddon, nativeReleaser } from './addon.ts';

/** A HostArray on a mapped file, or on anonymous pages. */
export class MappedArray<T extends DType = DType> implements HostArray<T>, DeviceArray<T> {
  readonly handle: unknown;
  readonly dtype: T;
  readonly length: number;

  /** Takes over an array that the addon made in host memory. */
  constructor(native: DeviceArray<T>) {
    this.handle = native.handle;
    this.dtype = native.dtype;
    this.length = native.length;
  }

  /** Zero-filled. */
  static allocate<T extends DType>(dtype: T, length: number): MappedArray<T> {
    return new MappedArray(callAddon<DeviceArray<T>>('allocate', undefined, { dtype, length }));
  }

  static from<T extends DType>(dtype: T, chunk: Chunk<T>): MappedArray<T> {
    const array = MappedArray.allocate(dtype, chunk.length);
    array.write(0, chunk);
    return array;
  }

  read(start = 0, count = this.length - start, spare?: Chunk<T>): Chunk<T> {
    const chunk = newChunk(this.dtype, count, spare);
    callAddon('readChunk', undefined, { array: this, start, chunk });
    return chunk;
  }

  write(start: number, chunk: Chunk<T>): void {
    callAddon('writeChunk', undefined, { array: this, start, chunk });
  }

  /** Unmaps it now. The garbage collector would, but it cannot see how large the array is. */
  release(): void {
    nativeReleaser.release(this);
  }
}

export type MappedCsr = HostCsr & Resource;

/** Takes over a matrix that the addon made in host memory. */
export function mappedCsr(native: DeviceCsr): MappedCsr {
  return {
    ...native,
    offsets: new MappedArray(native.offsets),
    indices: new MappedArray(native.indices),
    values: native.values && new MappedArray(native.values),
  };
}

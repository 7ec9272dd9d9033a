import type { DType } from '../../common/arrays.ts';
import type { DeviceArray, DeviceCsr, Resource } from '../../common/backend/handles.ts';
import type { GpuArray } from './gpu-array.ts';
import type { GpuCsr, Releasable } from './gpu-csr.ts';

export interface Held {
  object: Releasable;
  /** False for a part of something else, which is read-only and goes with it. */
  owned: boolean;
  parts: string[];
}

/** What callers hold. A handle is a string, so that it can cross a port. */
export class HandleTable {
  readonly #prefix = `${Math.random().toString(36).slice(2, 8)}:`;
  readonly #held = new Map<string, Held>();
  #count = 0;

  wrap(object: Releasable, handle: string = this.#next()): Resource {
    this.#held.set(handle, { object, owned: true, parts: [] });
    return { handle };
  }

  wrapArray<T extends DType>(array: GpuArray<T>, handle?: string): DeviceArray<T> {
    return { ...this.wrap(array, handle), dtype: array.dtype, length: array.length };
  }

  wrapCsr(matrix: GpuCsr): DeviceCsr {
    const { rows, columns, entries } = matrix;
    const whole = this.wrap(matrix);
    const part = <T extends DType>(array: GpuArray<T>): DeviceArray<T> => {
      const handle = this.#next();
      this.#held.set(handle, { object: array, owned: false, parts: [] });
      this.find(whole)!.parts.push(handle);
      return { handle, dtype: array.dtype, length: array.length };
    };
    const [offsets, indices] = [part(matrix.offsets), part(matrix.indices)];
    return {
      ...whole,
      rows,
      columns,
      entries,
      offsets,
      indices,
      values: matrix.values && part(matrix.values),
    };
  }

  find({ handle }: Resource): Held | undefined {
    return this.#held.get(handle as string);
  }

  /** Whether another device's table made the handle. */
  isForeign(handle: string): boolean {
    return /^\w{6}:\d+$/.test(handle) && !handle.startsWith(this.#prefix);
  }

  /** Spends the handle, and leaves its object alive. */
  forget(resource: Resource): void {
    for (const part of this.find(resource)?.parts ?? []) this.#held.delete(part);
    this.#held.delete(resource.handle as string);
  }

  release(resource: Resource): void {
    const held = this.find(resource);
    this.forget(resource);
    if (held?.owned) held.object.release();
  }

  clear(): void {
    this.#held.clear();
  }

  #next(): string {
    return this.#prefix + this.#count++;
  }
}

import { chunkTypes, type Chunk, type DType } from '../../common/arrays.ts';
import type { Resource } from '../../common/backend/handles.ts';
import { InputError } from '../../common/errors.ts';
import { GpuArray } from './gpu-array.ts';
import { GpuCsr } from './gpu-csr.ts';
import type { HandleTable } from './handle-table.ts';

const MOST_INDEX = 2 ** 31 - 2;

export function ensure(condition: unknown, message: string): asserts condition {
  if (!condition) throw new InputError(message);
}

export function refuse(name: string, problem: string): never {
  throw new InputError(`\`${name}\` ${problem}`);
}

interface HandleOwner {
  handles: HandleTable;
  throwIfGone(): void;
}

/** Reads an operation's arguments, with the checks and the messages of native/binding/call.h. */
export class Call {
  readonly #gpu: HandleOwner;
  readonly #fields: Record<string, unknown>;

  constructor(gpu: HandleOwner, fields: object) {
    gpu.throwIfGone();
    this.#gpu = gpu;
    this.#fields = (fields ?? {}) as Record<string, unknown>;
  }

  get(name: string): unknown {
    return this.#fields[name];
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  nested(name: string): Call {
    const value = this.get(name);
    if (typeof value !== 'object' || value === null) refuse(name, 'must be an object');
    return new Call(this.#gpu, value);
  }

  number(name: string): number {
    const value = this.get(name);
    if (typeof value !== 'number' || !Number.isFinite(value)) refuse(name, 'must be a finite number');
    return value;
  }

  integer(name: string, least: number, most: number): number {
    const value = this.number(name);
    if (!Number.isInteger(value) || value < least || value > most)
      refuse(name, `must be a whole number from ${least} to ${most}`);
    return value;
  }

  index(name: string, least = 0, most = MOST_INDEX): number {
    return this.integer(name, least, most);
  }

  flag(name: string): boolean {
    return Boolean(this.get(name));
  }

  choice<T extends string>(name: string, names: readonly T[]): T {
    const value = this.get(name);
    if (typeof value !== 'string') refuse(name, 'must be text');
    if (!names.includes(value as T)) refuse(name, `cannot be "${value}"`);
    return value as T;
  }

  chunk<T extends DType>(name: string, dtype: T): Chunk<T> {
    const value = this.get(name);
    // By name, since it may come from another realm.
    if (!ArrayBuffer.isView(value) || Reflect.get(value, Symbol.toStringTag) !== chunkTypes[dtype].name)
      refuse(name, `must be a typed array of ${dtype}`);
    return value as Chunk<T>;
  }

  /** What `gpu.handles.wrap` was given. */
  resource<T>(name: string, kind: abstract new (...parts: never[]) => T): T {
    const resource = this.get(name) as Resource | undefined;
    if (resource?.handle === undefined) refuse(name, 'must be a handle from the backend');
    const { handles } = this.#gpu;
    const held = handles.find(resource);
    if (!held) {
      const foreign = typeof resource.handle !== 'string' || handles.isForeign(resource.handle);
      refuse(name, foreign ? 'is on another device' : 'has been released');
    }
    if (!(held.object instanceof kind)) refuse(name, 'is the wrong kind of handle');
    return held.object as T;
  }

  csr(name: string): GpuCsr {
    return this.resource(name, GpuCsr);
  }

  anyArray(name: string): GpuArray {
    return this.resource<GpuArray>(name, GpuArray);
  }

  anyOutput(name: string): GpuArray {
    const array = this.anyArray(name);
    if (!this.#gpu.handles.find(this.get(name) as Resource)!.owned) refuse(name, 'is read-only');
    return array;
  }

  array<T extends DType>(name: string, dtype: T, length?: number): GpuArray<T> {
    const array = this.anyArray(name);
    if (array.dtype !== dtype) refuse(name, `must hold ${dtype}, not ${array.dtype}`);
    if (length !== undefined && array.length !== length)
      refuse(name, `must have ${length} elements, not ${array.length}`);
    return array as GpuArray<T>;
  }

  /** An array that the operation writes to. */
  output<T extends DType>(name: string, dtype: T, length?: number): GpuArray<T> {
    const array = this.array(name, dtype, length);
    this.anyOutput(name);
    return array;
  }

  optionalArray<T extends DType>(name: string, dtype: T, length?: number): GpuArray<T> | undefined {
    return this.has(name) ? this.array(name, dtype, length) : undefined;
  }

  optionalOutput<T extends DType>(name: string, dtype: T, length?: number): GpuArray<T> | undefined {
    return this.has(name) ? this.output(name, dtype, length) : undefined;
  }
}

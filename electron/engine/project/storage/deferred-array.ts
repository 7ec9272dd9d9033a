import type { Chunk, DType } from '../../../common/arrays.ts';
import type { MappedArray } from '../../devices/native/mapped-array.ts';

/** An array that is loaded when its values are first used. */
export class DeferredArray implements MappedArray {
  readonly dtype: DType;
  readonly length: number;
  #load: (() => MappedArray) | undefined;
  #loaded: MappedArray | undefined;

  constructor({ dtype, length }: { dtype: DType; length: number }, load: () => MappedArray) {
    this.dtype = dtype;
    this.length = length;
    this.#load = load;
  }

  get handle(): unknown {
    return this.#values().handle;
  }

  read(start?: number, count?: number): Chunk<DType> {
    return this.#values().read(start, count);
  }

  write(): never {
    throw new Error('A saved array never changes');
  }

  release(): void {
    this.#loaded?.release();
    this.#load = undefined;
  }

  #values(): MappedArray {
    if (!this.#load) throw new Error('The array has been released');
    return (this.#loaded ??= this.#load());
  }
}

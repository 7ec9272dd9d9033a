import { chunkTypes, type DType } from '../../common/arrays.ts';
import type { Stretch } from './commands.ts';

/** How a shader sees the elements. `u8` gives a byte and `low` the lower half of 64 bits, as u32, and only to read. */
export type ElementType = 'f32' | 'i32' | 'u32' | 'u8' | 'low' | `vec${2 | 4}${'f' | 'i' | 'u'}`;

const NATURAL_TYPES: Record<DType, ElementType> = {
  uint8: 'u8',
  int32: 'i32',
  uint32: 'u32',
  float32: 'f32',
  int64: 'vec2u',
  uint64: 'vec2u',
  float64: 'vec2u',
};

/** Buffers are sized, and windows are widened, to whole vectors. */
export const ALIGNMENT = 16;

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** The part of an array that a dispatch touches, in bytes. The shader still counts from the array's start. */
export class View {
  readonly array: GpuArray | undefined;
  readonly type: ElementType;
  readonly begin: number;
  readonly end: number;

  constructor(array: GpuArray | undefined, type: ElementType, begin: number, end: number) {
    this.array = array;
    this.type = type;
    this.begin = begin;
    this.end = end;
  }

  as(type: ElementType): View {
    return new View(this.array, type, this.begin, this.end);
  }
}

/** Stands in for an optional array: `has_NAME` is false, it reads as 0, and it takes no binding. */
export function absent(type: ElementType): View {
  return new View(undefined, type, 0, 0);
}

/** An array on the device, in as many buffers (pages) as it needs. All but the last are one binding long. */
export class GpuArray<T extends DType = DType> {
  readonly dtype: T;
  readonly length: number;
  readonly elementBytes: number;
  readonly bytes: number;
  readonly pageBytes: number;
  readonly pages: GPUBuffer[];
  #free: (() => void) | undefined;

  constructor(dtype: T, length: number, pageBytes: number, pages: GPUBuffer[], free: () => void) {
    this.dtype = dtype;
    this.length = length;
    this.elementBytes = chunkTypes[dtype].BYTES_PER_ELEMENT;
    this.bytes = length * this.elementBytes;
    this.pageBytes = pageBytes;
    this.pages = pages;
    this.#free = free;
  }

  /** Promises that a dispatch touches only these elements, so that only their pages are bound. */
  window(begin = 0, end = this.length): View {
    const byte = (element: number): number => Math.min(element, this.length) * this.elementBytes;
    return new View(this, NATURAL_TYPES[this.dtype], byte(begin), byte(end));
  }

  as(type: ElementType): View {
    return this.window().as(type);
  }

  /** Where a range of bytes lies. */
  stretches(begin: number, end: number): Stretch[] {
    const found: Stretch[] = [];
    for (let at = begin; at < end;) {
      const offset = at % this.pageBytes;
      const size = Math.min(end - at, this.pageBytes - offset);
      found.push({ buffer: this.pages[Math.floor(at / this.pageBytes)]!, offset, size });
      at += size;
    }
    return found;
  }

  /** Work that has been recorded still sees it. */
  release(): void {
    this.#free?.();
    this.#free = undefined;
  }
}

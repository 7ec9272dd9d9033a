import type { GpuArray } from './gpu-array.ts';

export interface CsrParts {
  columns: number;
  offsets: GpuArray<'int64'>;
  indices: GpuArray<'int32'>;
  values?: GpuArray<'float32'>;
}

export interface Releasable {
  release(): void;
}

/** Rows from `begin` to `end`, whose entries are from `first` to `last`. Both ends are left out. */
export interface RowWindow {
  begin: number;
  end: number;
  first: number;
  last: number;
}

/** An immutable matrix that kernels trust. It has under 2^31 entries, so shaders read `offsets.as('low')`. */
export class GpuCsr implements CsrParts {
  readonly rows: number;
  readonly columns: number;
  readonly entries: number;
  readonly offsets: GpuArray<'int64'>;
  readonly indices: GpuArray<'int32'>;
  readonly values?: GpuArray<'float32'>;
  /** The offsets again, for planning launches. */
  readonly hostOffsets: Uint32Array;
  readonly #derived = new Map<string, Releasable>();

  /** Takes over arrays that are known to be well formed. */
  constructor({ columns, offsets, indices, values }: CsrParts, hostOffsets: Uint32Array) {
    this.rows = offsets.length - 1;
    this.columns = columns;
    this.entries = indices.length;
    this.offsets = offsets;
    this.indices = indices;
    this.values = values;
    this.hostOffsets = hostOffsets;
  }

  length(row: number): number {
    return this.hostOffsets[row + 1]! - this.hostOffsets[row]!;
  }

  /** The row that holds an entry; `rows` past the last. */
  rowOf(entry: number): number {
    let [low, high] = [0, this.rows + 1];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.hostOffsets[middle]! <= entry) low = middle;
      else high = middle;
    }
    return low;
  }

  /** Cuts a range into runs of whole rows within both bounds. A row that is too long stands alone. */
  *windows(most: { rows: number; entries: number }, from = 0, to = this.rows): Generator<RowWindow> {
    for (let begin = from; begin < to;) {
      const first = this.hostOffsets[begin]!;
      const end = Math.max(begin + 1, Math.min(to, begin + most.rows, this.rowOf(first + most.entries)));
      yield { begin, end, first, last: this.hostOffsets[end]! };
      begin = end;
    }
  }

  /** Cuts the entries into runs within both bounds, wherever their rows begin and end. */
  *entryWindows(most: { rows: number; entries: number }): Generator<RowWindow> {
    for (let first = 0; first < this.entries;) {
      const begin = this.rowOf(first);
      const last = Math.min(first + most.entries, this.hostOffsets[Math.min(this.rows, begin + most.rows)]!);
      yield { begin, end: this.rowOf(last - 1) + 1, first, last };
      first = last;
    }
  }

  /** Something computed from the matrix alone: made once, and released with it. */
  async derived<T extends Releasable>(key: string, make: () => T | Promise<T>): Promise<T> {
    if (!this.#derived.has(key)) this.#derived.set(key, await make());
    return this.#derived.get(key) as T;
  }

  release(): void {
    for (const part of [this.offsets, this.indices, this.values, ...this.#derived.values()]) part?.release();
    this.#derived.clear();
  }
}

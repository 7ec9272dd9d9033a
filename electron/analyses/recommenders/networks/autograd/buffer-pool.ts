import type { Backend } from '../../../../common/backend/backend.ts';
import type { Floats } from '../../../../common/backend/handles.ts';

/** Lends arrays by their length, so that steps of one shape allocate nothing after the first. */
export class BufferPool {
  readonly backend: Backend;
  readonly #free = new Map<number, Floats[]>();
  readonly #wanted = new Set<number>();

  constructor(backend: Backend) {
    this.backend = backend;
  }

  /** It holds whatever its last user left in it. */
  async take(length: number): Promise<Floats> {
    this.#wanted.add(length);
    return this.#free.get(length)?.pop() ?? this.backend.allocate('float32', length);
  }

  give(array: Floats): void {
    const arrays = this.#free.get(array.length);
    if (arrays) arrays.push(array);
    else this.#free.set(array.length, [array]);
  }

  /** Frees the arrays of every length that was not asked for since the last call. */
  trim(): void {
    for (const [length, arrays] of this.#free) {
      if (this.#wanted.has(length)) continue;
      for (const array of arrays) this.backend.release(array);
      this.#free.delete(length);
    }
    this.#wanted.clear();
  }

  release(): void {
    this.#wanted.clear();
    this.trim();
  }
}

export async function withBufferPool<T>(
  backend: Backend,
  body: (pool: BufferPool) => Promise<T>,
): Promise<T> {
  const pool = new BufferPool(backend);
  try {
    return await body(pool);
  } finally {
    pool.release();
  }
}

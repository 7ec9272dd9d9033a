import type { Backend } from '../../../../common/backend/backend.ts';
import type { Floats } from '../../../../common/backend/handles.ts';
import type { Scope } from '../../../../common/backend/scope.ts';
import { InputError } from '../../../../common/errors.ts';
import type { ArrayStore } from '../../../analysis.ts';

/** The arrays that a checkpoint holds, by name. A resumed run finds them as they were. */
export class State {
  readonly #backend: Backend;
  readonly #scope: Scope;
  readonly #saved: ArrayStore | undefined;
  readonly #arrays = new Map<string, Floats>();

  constructor(backend: Backend, scope: Scope, saved: ArrayStore | undefined) {
    this.#backend = backend;
    this.#scope = scope;
    this.#saved = saved;
  }

  get bytes(): number {
    return [...this.#arrays.values()].reduce((sum, { length }) => sum + 4 * length, 0);
  }

  /** A new one is filled with `start`, or by it. */
  async array(
    name: string,
    length: number,
    start?: number | ((array: Floats) => Promise<void>),
  ): Promise<Floats> {
    const backend = this.#backend;
    const saved = this.#saved?.open(name, 'float32');
    if (saved && saved.length !== length)
      throw new InputError('The dataset’s attributes have changed since this run stopped. Start a new run.');
    const array = this.#scope.own(
      await (saved ? backend.upload(saved) : backend.allocate('float32', length)),
    );
    this.#arrays.set(name, array);
    if (saved || !start) return array;
    if (typeof start === 'function') await start(array);
    else await backend.elementwise({ operation: 'replace', left: array, right: start, result: array });
    return array;
  }

  async save(arrays: ArrayStore): Promise<void> {
    for (const [name, array] of this.#arrays)
      await this.#backend.download(array, arrays.create(name, 'float32', [array.length]));
  }
}

import { shallowReactive } from 'vue';

const MOST_UNDO_STEPS = 200;

export type Towards = 'past' | 'future';

export interface Undoable {
  canGo(towards: Towards): boolean;
  /** Undoes a step, or redoes one. */
  go(towards: Towards): void;
}

/** A value that is replaced and never changed in place, with the values before and after it. */
export class History<Value> implements Undoable {
  readonly #state: { now: Value; past: Value[]; future: Value[] };

  constructor(first: Value) {
    this.#state = shallowReactive({ now: first, past: [], future: [] });
  }

  get now(): Value {
    return this.#state.now;
  }

  /** With `continues`, it is undone together with the step before. */
  set(next: Value, continues = false): void {
    const state = this.#state;
    if (!continues) state.past = [...state.past.slice(1 - MOST_UNDO_STEPS), state.now];
    [state.now, state.future] = [next, []];
  }

  canGo(towards: Towards): boolean {
    return this.#state[towards].length > 0;
  }

  go(towards: Towards): void {
    if (!this.canGo(towards)) return;
    const state = this.#state;
    const behind = towards === 'past' ? 'future' : 'past';
    state[behind] = [...state[behind], state.now];
    state.now = state[towards].at(-1)!;
    state[towards] = state[towards].slice(0, -1);
  }
}

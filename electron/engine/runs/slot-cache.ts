import type { Resource } from '../../common/backend/handles.ts';
import { Scope } from '../../common/backend/scope.ts';

interface Slot {
  key: string;
  value: unknown;
  scope: Scope;
}

/** Keeps one value a slot, with the memory that it owns. The old value goes before the new one is built. */
export class SlotCache {
  readonly #releaser: { release(resource: Resource): void };
  readonly #slots = new Map<string, Slot>();

  constructor(releaser: { release(resource: Resource): void }) {
    this.#releaser = releaser;
  }

  /** `build` may return a promise; a rejected one leaves the slot empty. */
  get<T>(name: string, key: unknown, build: (scope: Scope) => T): T {
    const wanted = JSON.stringify(key ?? null);
    const held = this.#slots.get(name);
    if (held?.key === wanted) return held.value as T;
    this.drop(name);
    const slot: Slot = { key: wanted, value: undefined, scope: new Scope(this.#releaser) };
    this.#slots.set(name, slot);
    try {
      slot.value = build(slot.scope);
    } catch (error) {
      this.drop(name);
      throw error;
    }
    if (slot.value instanceof Promise) slot.value.catch(() => this.drop(name));
    return slot.value as T;
  }

  clear(): void {
    for (const name of [...this.#slots.keys()]) this.drop(name);
  }

  drop(name: string): void {
    this.#slots.get(name)?.scope.release();
    this.#slots.delete(name);
  }
}

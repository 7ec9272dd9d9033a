export class Listeners<Arguments extends unknown[] = []> {
  readonly #listeners = new Set<(...values: Arguments) => void>();

  /** Returns the function that unsubscribes. */
  add(listener: (...values: Arguments) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(...values: Arguments): void {
    for (const listener of [...this.#listeners]) listener(...values);
  }
}

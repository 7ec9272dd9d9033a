/** Adds up the time spent loading. One load inside another is counted once. */
export class LoadClock {
  seconds = 0;
  #depth = 0;
  #since = 0;

  /** A load that returns a promise lasts until that is settled. */
  time<T>(load: () => T): T {
    if (this.#depth++ === 0) this.#since = performance.now();
    const stop = (): void => {
      if (--this.#depth === 0) this.seconds += (performance.now() - this.#since) / 1000;
    };
    let loaded: T | undefined;
    try {
      return (loaded = load());
    } finally {
      if (loaded instanceof Promise) loaded.then(stop, stop);
      else stop();
    }
  }
}

/** Adds up the time spent loading. One load inside another is counted once. */
export class LoadClock {
  seconds = 0;
  #depth = 0;
  #since = 0;

  time<T>(load: () => T): T {
    this.#start();
    try {
      return load();
    } finally {
      this.#stop();
    }
  }

  async timeAsync<T>(load: () => Promise<T>): Promise<T> {
    this.#start();
    try {
      return await load();
    } finally {
      this.#stop();
    }
  }

  #start(): void {
    if (this.#depth++ === 0) this.#since = performance.now();
  }

  #stop(): void {
    if (--this.#depth === 0) this.seconds += (performance.now() - this.#since) / 1000;
  }
}

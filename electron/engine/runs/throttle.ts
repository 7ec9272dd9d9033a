/** Runs an action at once, then at most once an interval. The last request is never dropped. */
export class Throttle {
  readonly #intervalMs: number;
  #timer: NodeJS.Timeout | undefined;
  #waiting: (() => void) | undefined;

  constructor(intervalMs: number) {
    this.#intervalMs = intervalMs;
  }

  /** Replaces the action that is waiting, if there is one. */
  request(action: () => void): void {
    if (this.#timer) {
      this.#waiting = action;
      return;
    }
    this.#timer = setTimeout(() => {
      const waiting = this.#waiting;
      this.stop();
      if (waiting) this.request(waiting);
    }, this.#intervalMs).unref();
    action();
  }

  /** Drops the action that is waiting. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = this.#waiting = undefined;
  }
}

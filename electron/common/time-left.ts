const LEAST_SECONDS = 0.5;

interface Mark {
  fraction: number;
  seconds: number;
}

/**
 * Extrapolates from the later half or more of the time since the first report. Loading then does not count, and
 * nor do quick early stages, which would promise a second left all through a slow last one.
 */
export class TimeLeft {
  /** The pace is measured since `from`, which `next` replaces each time that the task's age doubles. */
  #marks: { first: Mark; from: Mark; next: Mark } | undefined;

  estimate(fraction: number | undefined, seconds: number = performance.now() / 1000): number | undefined {
    if (fraction === undefined) return undefined;
    const now = { fraction, seconds };
    if (!this.#marks || fraction < this.#marks.first.fraction)
      this.#marks = { first: now, from: now, next: now };
    const { first, next } = this.#marks;
    const age = seconds - first.seconds;
    if (age < LEAST_SECONDS) return undefined;
    if (age >= 2 * (next.seconds - first.seconds)) this.#marks = { first, from: next, next: now };
    const { from } = this.#marks;
    const done = fraction - from.fraction;
    return done > 0 ? ((1 - fraction) * (seconds - from.seconds)) / done : undefined;
  }
}

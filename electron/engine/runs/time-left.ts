const LEAST_SECONDS = 0.5;

/** Extrapolates from the first fraction reported, so that the time spent loading does not count. */
export class TimeLeft {
  #first: { fraction: number; seconds: number } | undefined;

  estimate(fraction: number | undefined, seconds: number = performance.now() / 1000): number | undefined {
    if (fraction === undefined) return undefined;
    if (!this.#first || fraction < this.#first.fraction) this.#first = { fraction, seconds };
    const done = fraction - this.#first.fraction;
    const elapsed = seconds - this.#first.seconds;
    return done > 0 && elapsed >= LEAST_SECONDS ? ((1 - fraction) * elapsed) / done : undefined;
  }
}

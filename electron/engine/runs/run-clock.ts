import type { RunRecord } from '../../common/run.ts';

type Seconds = NonNullable<RunRecord['seconds']>;

/** A run's time over all its stretches, from the start of the present one. */
export class RunClock {
  /** Of the present stretch, as the worker last told. */
  loadSeconds = 0;
  readonly #earlier: Seconds;
  readonly #began = performance.now();

  constructor(earlier: Seconds = { load: 0, compute: 0 }) {
    this.#earlier = earlier;
  }

  get earlierSeconds(): number {
    return this.#earlier.load + this.#earlier.compute;
  }

  /** A stretch that finished has measured itself. Any other counts until now. */
  total({ load, compute }: Seconds = this.#soFar()): Seconds {
    return { load: this.#earlier.load + load, compute: this.#earlier.compute + compute };
  }

  #soFar(): Seconds {
    const elapsed = (performance.now() - this.#began) / 1000;
    return { load: this.loadSeconds, compute: Math.max(0, elapsed - this.loadSeconds) };
  }
}

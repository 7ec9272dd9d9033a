const LAUNCH_MS = 100;
const MOST_GROWTH = 8;
const LEAST_BUDGET = 2 ** 20;
/** Simple steps that the slowest adapter of each kind takes in one launch. */
export const FIRST_BUDGET = { software: 2 ** 26, hardware: 2 ** 31 };

/** Learns how much of one kind of work makes a launch of about 100 ms. */
export class Pacer {
  /** The work that one launch may hold, in simple steps such as a multiplication or a load. */
  budget: number;
  #spent = 0;
  #since = 0;

  constructor(budget: number) {
    this.budget = budget;
  }

  get idle(): boolean {
    return this.#spent === 0;
  }

  /** Starts a launch. */
  restart(): void {
    this.#spent = 0;
    this.#since = performance.now();
  }

  /** Counts recorded work, and says whether the launch is full. */
  spend(work: number): boolean {
    this.#spent += work;
    return this.#spent >= this.budget / 2;
  }

  /** Call when the device has done the launch. */
  learn(): void {
    const ratio = LAUNCH_MS / Math.max(performance.now() - this.#since, 0.1);
    // A slow launch may only have waited for a compiler, or for earlier work.
    this.budget = Math.min(
      MOST_GROWTH * this.budget,
      Math.max(this.budget / 4, this.#spent * ratio, LEAST_BUDGET),
    );
    this.restart();
  }
}

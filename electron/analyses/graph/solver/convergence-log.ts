import { formatCount } from '../../../common/format.ts';
import type { RunContext } from '../../analysis.ts';

/** A run's history is sent and saved whole, so it keeps the first few batches, and thins out as each goes on. */
const RECORDED_BATCHES = 6;
const SPACING = 1.01;

/** The progress and the history of one batch of columns. */
export class ConvergenceLog {
  readonly #context: RunContext;
  readonly #tolerance: number;
  readonly #batch: number;
  readonly #batches: number;
  #first: number | undefined;
  #reached = 0;
  #due = 0;

  constructor(context: RunContext, tolerance: number, batch: number, batches: number) {
    this.#context = context;
    this.#tolerance = tolerance;
    this.#batch = batch;
    this.#batches = batches;
  }

  /** A residual that was `measured` on the host is always kept. The others are the device's estimates. */
  note(iteration: number, residual: number, measured: boolean): void {
    if (!Number.isFinite(residual)) return;
    const several = this.#batches > 1;
    if (this.#batch < RECORDED_BATCHES && (measured || iteration >= this.#due)) {
      this.#context.record({ iteration, residual, ...(several && { batch: this.#batch + 1 }) });
      this.#due = Math.round(iteration * SPACING);
    }
    this.#first ??= residual;
    const share = Math.log(this.#first / residual) / Math.log(this.#first / this.#tolerance);
    this.#reached = residual <= this.#tolerance ? 1 : Math.max(this.#reached, share);
    const batch = several ? ` of batch ${formatCount(this.#batch + 1)} of ${formatCount(this.#batches)}` : '';
    this.#context.report({
      stage: `Iteration ${formatCount(iteration)}${batch}`,
      fraction: (this.#batch + this.#reached) / this.#batches,
    });
  }
}

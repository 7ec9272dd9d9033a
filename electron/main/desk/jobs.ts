import { CancelFlag } from '../../common/cancel-flag.ts';
import type { Monitor } from '../../common/progress.ts';
import type { Outcome } from '../../common/errors.ts';
import type { Emit } from './desktop.ts';

/** The long calls that are under way. */
export class Jobs {
  readonly #emit: Emit;
  readonly #flags = new Map<number, CancelFlag>();
  #lastId = 0;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  start(work: (monitor: Monitor) => Promise<Outcome>): number {
    const id = ++this.#lastId;
    const cancel = new CancelFlag();
    this.#flags.set(id, cancel);
    // Later, so that the window has the id before any event that carries it.
    setImmediate(async () => {
      const outcome = await work({
        cancel,
        report: (progress) => this.#emit('shell', 'jobProgress', { id, progress }),
      });
      this.#flags.delete(id);
      this.#emit('shell', 'jobEnded', { id, outcome });
    });
    return id;
  }

  cancel(id: number): void {
    this.#flags.get(id)?.cancel();
  }
}

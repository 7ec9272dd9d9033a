import { CancelledError, toFailure, WeftError, type Outcome } from '../../../common/errors.ts';
import type { GpuRelay } from './messages.ts';
import { takeWorker } from '../spare-worker.ts';
import type { TaskOrder, TaskWorker } from './task-worker.ts';

/** A cancel flag cannot call back, so the waiting tasks' flags are looked at this often. */
const CANCEL_POLL_MS = 50;

interface Waiting {
  order: TaskOrder;
  end(outcome: Outcome): void;
}

/** A line of tasks and the threads that serve it. Threads start when needed, and one that dies is replaced. */
export class Lane {
  readonly #entry: string;
  readonly #relayGpu: GpuRelay | undefined;
  readonly #workers: (TaskWorker | undefined)[];
  readonly #busy = new Map<number, TaskOrder>();
  readonly #unfinished = new Set<Promise<Outcome>>();
  #waiting: Waiting[] = [];
  #poll: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(entry: string, threads: number, relayGpu?: GpuRelay) {
    this.#entry = entry;
    this.#relayGpu = relayGpu;
    this.#workers = Array.from({ length: threads }, () => undefined);
  }

  async perform(order: TaskOrder): Promise<unknown> {
    if (this.#closed) throw new CancelledError();
    const ended = new Promise<Outcome>((end) => this.#waiting.push({ order, end }));
    this.#unfinished.add(ended);
    this.#advance();
    const outcome = await ended;
    this.#unfinished.delete(ended);
    if ('failure' in outcome) throw new WeftError(outcome.failure.code, outcome.failure.message);
    return outcome.value;
  }

  /** Cancels every task, waits for them to stop, and frees what the workers hold. */
  async clear(): Promise<void> {
    while (this.#unfinished.size > 0) {
      for (const order of this.#busy.values()) order.cancel.cancel();
      for (const { order } of this.#waiting) order.cancel.cancel();
      this.#advance();
      await Promise.all(this.#unfinished);
    }
    for (const worker of this.#workers) worker?.release();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.clear();
    await Promise.all(this.#workers.map((worker) => worker?.close()));
  }

  /** Starts its first thread ahead of any task. */
  wake(): void {
    if (!this.#closed) this.#workerAt(0);
  }

  #workerAt(slot: number): TaskWorker {
    if (!this.#workers[slot]?.alive) this.#workers[slot] = takeWorker(this.#entry, this.#relayGpu);
    return this.#workers[slot]!;
  }

  #advance(): void {
    this.#waiting = this.#waiting.filter(({ order, end }) => {
      const { cancelled } = order.cancel;
      if (cancelled) end({ failure: toFailure(new CancelledError()) });
      return !cancelled;
    });
    // The first free thread is taken, since it is the likeliest to hold the right views already.
    for (let slot = 0; slot < this.#workers.length && this.#waiting.length > 0; slot++) {
      if (!this.#busy.has(slot)) void this.#serve(slot, this.#waiting.shift()!);
    }
    clearTimeout(this.#poll);
    if (this.#waiting.length > 0) this.#poll = setTimeout(() => this.#advance(), CANCEL_POLL_MS);
  }

  async #serve(slot: number, { order, end }: Waiting): Promise<void> {
    this.#busy.set(slot, order);
    const attempt = async (): Promise<Outcome> => this.#workerAt(slot).perform(order);
    const outcome = await attempt().catch((error: unknown) => ({ failure: toFailure(error) }));
    this.#busy.delete(slot);
    end(outcome);
    this.#advance();
  }
}

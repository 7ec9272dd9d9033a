import { Worker } from 'node:worker_threads';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { Progress } from '../../../common/progress.ts';
import type { Failure, Outcome } from '../../../common/errors.ts';
import { Throttle } from '../../runs/throttle.ts';
import type { FromWorker, GpuRelay, ToWorker, WorkerSetup } from './messages.ts';
import { SharedRuns } from './shared-runs.ts';

const PROGRESS_INTERVAL_MS = 100;

export interface TaskOrder {
  name: string;
  input: unknown;
  cancel: CancelFlag;
  report(progress: Progress): void;
  /** Receives what the task gives to `emit`. */
  onEvent(event: unknown): void;
}

function failureOfDeath(error: Error | undefined): Failure {
  if (error && 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY') {
    return { code: 'out-of-memory', message: 'The work ran out of memory.' };
  }
  return {
    code: 'internal',
    message: `The worker thread stopped unexpectedly. ${error?.message ?? ''}`.trim(),
  };
}

/** One thread. It is never terminated, because that can abort the process during a native call. */
export class TaskWorker {
  /** False once the thread has ended, however it ended. */
  alive = true;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  readonly #throttle = new Throttle(PROGRESS_INTERVAL_MS);
  #runs = new SharedRuns();
  #current: { order: TaskOrder; end(outcome: Outcome): void } | undefined;

  constructor(entry: string, relayGpu?: GpuRelay) {
    let fault: Error | undefined;
    const workerData: WorkerSetup = { relaysGpu: !!relayGpu };
    this.#worker = new Worker(entry, { execArgv: [], workerData });
    this.#worker.on('message', (message: FromWorker) =>
      message.type === 'gpu' ? relayGpu?.(message.port) : this.#receive(message),
    );
    this.#worker.on('error', (error: Error) => {
      this.alive = false;
      fault = error;
    });
    this.#exited = new Promise((resolve) => {
      this.#worker.once('exit', () => {
        this.alive = false;
        this.#end({ failure: failureOfDeath(fault) });
        resolve();
      });
    });
    // Only a busy worker keeps the process alive.
    this.#worker.unref();
  }

  perform(order: TaskOrder): Promise<Outcome> {
    return new Promise((end) => {
      // If the message cannot be sent, the next one holds every record.
      const runs = this.#runs;
      this.#runs = new SharedRuns();
      this.#post({
        type: 'task',
        name: order.name,
        input: runs.shorten(order.input),
        cancelWord: order.cancel.word,
      });
      this.#runs = runs;
      this.#current = { order, end };
      this.#worker.ref();
    });
  }

  /** Only while it is idle. */
  release(): void {
    this.#post({ type: 'release' });
  }

  /** Only while it is idle. */
  close(): Promise<void> {
    this.#worker.ref();
    this.#post({ type: 'close' });
    return this.#exited;
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  #receive(message: Exclude<FromWorker, { type: 'gpu' }>): void {
    const order = this.#current?.order;
    if (!order) return;
    if (message.type === 'progress') this.#throttle.request(() => order.report(message.progress));
    else if (message.type === 'event') order.onEvent(message.event);
    else this.#end(message.outcome);
  }

  #end(outcome: Outcome): void {
    this.#runs.learn(outcome);
    this.#throttle.stop();
    this.#worker.unref();
    this.#current?.end(outcome);
    this.#current = undefined;
  }
}

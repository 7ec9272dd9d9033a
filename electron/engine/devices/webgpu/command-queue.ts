// Commands wait here until one needs an answer or a batch is full, so a training step costs one round trip.
import type { MessagePort } from 'node:worker_threads';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import { CancelledError, WeftError } from '../../../common/errors.ts';
import { Listeners } from '../../../common/listeners.ts';
import type { GpuOptions } from '../../../webgpu/device-kernels.ts';
import { fromDeviceSchema, OPEN_TICKET, type Command, type ToDevice } from '../../../webgpu/port/protocol.ts';

const BATCH_COMMANDS = 64;
export const BATCH_BYTES = 4 << 20;
/** Bounds the memory in transit, and how far the progress shown runs ahead of the device. */
const MOST_UNANSWERED = 3;
const CANCEL_POLL_MS = 25;
const OPEN_TIMEOUT_MS = 20_000;

export const NONSENSE = 'The window’s WebGPU worker sent an answer that makes no sense';

export interface Answering {
  onProgress?(...values: unknown[]): void;
  /** Given the result if the caller has stopped waiting by the time that it comes. */
  discard?(value: unknown): void;
}

interface Batch extends Answering {
  /** Batches from before the last `recover` may repeat a failure that is over. */
  era: number;
  answer?: { value: unknown };
  abandoned?: boolean;
}

/** The engine's end of the port. The failure of a command that was not waited for is thrown by a later one. */
export class CommandQueue {
  readonly #port: MessagePort;
  readonly #unanswered = new Map<number, Batch>();
  readonly #waiters = new Listeners();
  #commands: Command[] = [];
  #buffers: ArrayBuffer[] = [];
  #bytes = 0;
  #lastTicket = OPEN_TICKET;
  #era = 0;
  #lost: WeftError | undefined;
  #failure: { error: unknown } | undefined;
  #watch: { number: number; flag?: CancelFlag } = { number: 0 };
  #idleFlush: NodeJS.Immediate | undefined;

  constructor(port: MessagePort) {
    this.#port = port;
    port.on('message', (message: unknown) => this.#receive(message));
    port.on('messageerror', () => this.close(NONSENSE));
    port.on('close', () => this.close('The window was reloaded or crashed, and its WebGPU device was lost'));
  }

  async open(options: GpuOptions, cancel?: CancelFlag): Promise<unknown> {
    const timer = setTimeout(() => this.close('The WebGPU adapter did not answer'), OPEN_TIMEOUT_MS);
    const batch: Batch = { era: this.#era };
    this.#unanswered.set(OPEN_TICKET, batch);
    this.#post({ type: 'open', options });
    this.#watch.flag = cancel;
    await this.#until(() => !!batch.answer).finally(() => clearTimeout(timer));
    this.#watch.flag = undefined;
    return batch.answer!.value;
  }

  /** For what must happen whatever has failed. `buffers` are handed over. */
  add(command: Command, buffers: ArrayBuffer[] = []): void {
    if (this.#lost) return;
    this.#commands.push(command);
    this.#buffers.push(...buffers);
    for (const { byteLength } of buffers) this.#bytes += byteLength;
    this.#idleFlush ??= setImmediate(() => this.#flush());
  }

  /** Waits only if the device is too far behind. */
  async send(command: Command, buffers: ArrayBuffer[] = []): Promise<void> {
    this.#throwIfStopped();
    this.add(command, buffers);
    if (this.#commands.length >= BATCH_COMMANDS || this.#bytes >= BATCH_BYTES) this.#flush();
    await this.#until(() => this.#unanswered.size <= MOST_UNANSWERED);
  }

  async ask(command: Command, buffers: ArrayBuffer[] = [], answering: Answering = {}): Promise<unknown> {
    this.#throwIfStopped();
    this.add(command, buffers);
    const batch = this.#flush(answering)!;
    try {
      await this.#until(() => !!batch.answer);
      return batch.answer!.value;
    } catch (error) {
      batch.abandoned = true;
      if (batch.answer) batch.discard?.(batch.answer.value);
      throw error;
    }
  }

  /** A new task begins, to which the last one's failures are nothing. */
  watch(flag: CancelFlag | undefined): void {
    if (this.#watch.flag?.cancelled) this.#cancel();
    this.#recover();
    this.#watch = { number: this.#watch.number + 1, flag };
    this.add({ name: 'watch', args: [this.#watch.number] });
  }

  close(why = 'The WebGPU device has been closed'): void {
    this.#lost ??= new WeftError('device', why);
    this.#port.close();
    this.#waiters.emit();
  }

  #post(message: ToDevice, buffers: ArrayBuffer[] = []): void {
    this.#port.postMessage(message, buffers);
  }

  #flush(answering: Answering = {}): Batch | undefined {
    clearImmediate(this.#idleFlush);
    this.#idleFlush = undefined;
    if (this.#commands.length === 0) return undefined;
    const batch: Batch = { ...answering, era: this.#era };
    this.#unanswered.set(++this.#lastTicket, batch);
    this.#post({ type: 'batch', ticket: this.#lastTicket, commands: this.#commands }, this.#buffers);
    [this.#commands, this.#buffers, this.#bytes] = [[], [], 0];
    return batch;
  }

  #cancel(): void {
    this.#post({ type: 'cancel', watch: this.#watch.number });
  }

  #recover(): void {
    this.#flush();
    this.#era++;
    this.#failure = undefined;
    this.add({ name: 'recover', args: [] });
  }

  #throwIfStopped(): void {
    if (this.#watch.flag?.cancelled) {
      this.#cancel();
      throw new CancelledError();
    }
    if (this.#lost) throw this.#lost;
    if (!this.#failure) return;
    const { error } = this.#failure;
    this.#recover();
    throw error;
  }

  /** A cancel does not wait for the device, which may be busy or hung. */
  async #until(reached: () => boolean): Promise<void> {
    const era = this.#era;
    for (this.#throwIfStopped(); !reached(); this.#throwIfStopped()) {
      if (era !== this.#era) throw new WeftError('device', 'An earlier WebGPU operation failed');
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          forget();
          resolve();
        };
        const timer = setTimeout(wake, CANCEL_POLL_MS);
        const forget = this.#waiters.add(wake);
      });
    }
  }

  #receive(raw: unknown): void {
    const message = fromDeviceSchema.safeParse(raw).data;
    const batch = message && this.#unanswered.get(message.ticket);
    if (!message || !batch) return this.close(NONSENSE);
    if (message.type !== 'progress') this.#unanswered.delete(message.ticket);
    try {
      if (message.type === 'failed') throw new WeftError(message.failure.code, message.failure.message);
      if (message.type === 'progress') {
        if (!batch.abandoned) batch.onProgress?.(...message.values);
      } else if (batch.abandoned) batch.discard?.(message.value);
      else batch.answer = { value: message.value };
    } catch (error) {
      if (batch.era === this.#era) this.#failure ??= { error };
    }
    this.#waiters.emit();
  }
}

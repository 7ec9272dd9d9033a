// The device's end of the port. It knows operations only by name, so a new one needs nothing here.
import type { Resource } from '../../common/backend/handles.ts';
import { CancelFlag } from '../../common/cancel-flag.ts';
import { toFailure } from '../../common/errors.ts';
import type { DeviceKernels, GpuOptions } from '../device-kernels.ts';
import { OPEN_TICKET, type Command, type FromDevice, type ToDevice } from './protocol.ts';

type Open = (options: GpuOptions) => Promise<DeviceKernels>;
type Operation = (...args: unknown[]) => Promise<unknown>;

/** The page has no shared memory, and needs none: messages set the flag. */
function localFlag(): CancelFlag {
  return new CancelFlag(new Int32Array(1));
}

export class DeviceServer {
  readonly #open: Open;
  readonly #post: (message: FromDevice) => void;
  #kernels: DeviceKernels | undefined;
  #turn: Promise<void> = Promise.resolve();
  #watch = { number: 0, flag: localFlag() };
  #lastCancelled = -1;
  /** Once a command fails, those that were sent in the belief that it worked are skipped. */
  #failure: { error: unknown } | undefined;

  constructor(open: Open, post: (message: FromDevice) => void) {
    this.#open = open;
    this.#post = post;
  }

  receive(message: ToDevice): void {
    if (message.type === 'open') this.#answer(OPEN_TICKET, () => this.#start(message.options));
    else if (message.type === 'batch') this.#answer(message.ticket, () => this.#performAll(message));
    else this.#cancelUpTo(message.watch);
  }

  /** Stops the operation under way, and frees the device. */
  close(): Promise<void> {
    this.#cancelUpTo(Infinity);
    return (this.#turn = this.#turn.then(() => this.#kernels?.close()));
  }

  #cancelUpTo(watch: number): void {
    this.#lastCancelled = watch;
    if (this.#watch.number <= watch) this.#watch.flag.cancel();
  }

  #answer(ticket: number, work: () => Promise<unknown>): void {
    this.#turn = this.#turn
      .then(async () => this.#post({ type: 'done', ticket, value: await work() }))
      .catch((error: unknown) => this.#post({ type: 'failed', ticket, failure: toFailure(error) }));
  }

  async #start(options: GpuOptions): Promise<unknown> {
    const kernels = (this.#kernels = await this.#open(options));
    const operations = Object.keys(kernels).filter(
      (name) => typeof Reflect.get(kernels, name) === 'function',
    );
    return { facts: kernels.facts, operations };
  }

  async #performAll({ ticket, commands }: ToDevice & { type: 'batch' }): Promise<unknown> {
    let result: unknown;
    for (const command of commands) {
      try {
        result = await this.#perform(command, ticket);
      } catch (error) {
        this.#failure ??= { error };
      }
    }
    if (this.#failure) throw this.#failure.error;
    return result;
  }

  #perform({ name, args, reports }: Command, ticket: number): Promise<unknown> | undefined {
    const kernels = this.#kernels!;
    if (name === 'recover') this.#failure = undefined;
    else if (name === 'release') kernels.release(args[0] as Resource);
    else if (name === 'watch') {
      this.#watch = { number: args[0] as number, flag: localFlag() };
      this.#cancelUpTo(this.#lastCancelled);
      kernels.watch(this.#watch.flag);
    } else if (!this.#failure) {
      this.#watch.flag.throwIfCancelled();
      const onProgress = (...values: unknown[]): void => this.#post({ type: 'progress', ticket, values });
      const given = reports ? [{ ...(args[0] as object), onProgress }] : args;
      return (Reflect.get(kernels, name) as Operation)(...given);
    }
    return undefined;
  }
}

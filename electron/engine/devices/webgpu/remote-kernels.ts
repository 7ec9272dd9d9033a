// DeviceKernels that are on the far side of a port. Operations that return nothing are queued, so when one fails, those
// after it are skipped and a later call throws its error: wait for the device before keeping what it made. A cancel is
// thrown at once and sent ahead of the queue. An answer that matches no request, or not its schema, closes the device.
import type { MessagePort } from 'node:worker_threads';
import { chunkTypes, newChunk, type Chunk, type DType } from '../../../common/arrays.ts';
import type { DeviceArray, Resource } from '../../../common/backend/handles.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import { InputError, toFailure, WeftError } from '../../../common/errors.ts';
import type { DeviceKernels, GpuOptions } from '../../../webgpu/device-kernels.ts';
import { openedSchema } from '../../../webgpu/port/protocol.ts';
import { BATCH_BYTES, CommandQueue, NONSENSE } from './command-queue.ts';

type VoidOperation = {
  [Name in keyof DeviceKernels]: DeviceKernels[Name] extends (...args: never) => Promise<void> ? Name : never;
}[keyof DeviceKernels];

/** They return nothing, so nobody waits for them. One that is left out only costs a round trip. */
const QUEUED: ReadonlySet<string | undefined> = new Set<VoidOperation>([
  'copy',
  'gram',
  'rowLengths',
  'diagonal',
  'convert',
  'addToDense',
  'segmentIds',
  'segmentReduce',
  'segmentBroadcast',
  'edgeScore',
  'pool',
  'spread',
  'matrixProduct',
  'elementwise',
  'columnSums',
  'copyBlock',
  'dropout',
  'adamStep',
  'sliceByType',
]);

/** From this size on, the caller hears at once if there is no room. */
const LARGE_BYTES = 16 << 20;

function isResource(value: object): value is Resource {
  return 'handle' in value;
}

/** A copy, since the caller may change its arguments while they wait in a batch. */
function snapshot(value: unknown, buffers: ArrayBuffer[]): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) {
    const copy = (value as Chunk).slice();
    buffers.push(copy.buffer as ArrayBuffer);
    return copy;
  }
  if (Array.isArray(value)) return value.map((inner) => snapshot(inner, buffers));
  if (isResource(value) && typeof value.handle !== 'string')
    throw new InputError('An argument is on another device');
  const entries = Object.entries(value).filter(([, inner]) => typeof inner !== 'function');
  return Object.fromEntries(entries.map(([key, inner]) => [key, snapshot(inner, buffers)]));
}

function resourcesIn(value: unknown): Resource[] {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  return isResource(value) ? [value] : Object.values(value).flatMap(resourcesIn);
}

function kernelsThrough(queue: CommandQueue, operations: string[]): Omit<DeviceKernels, 'facts'> {
  let allocations = 0;

  function release({ handle }: Resource): void {
    queue.add({ name: 'release', args: [{ handle }] });
  }

  async function send(name: string, ...given: unknown[]): Promise<void> {
    const buffers: ArrayBuffer[] = [];
    await queue.send({ name, args: snapshot(given, buffers) as unknown[] }, buffers);
  }

  async function ask(name: string, ...given: unknown[]): Promise<unknown> {
    const buffers: ArrayBuffer[] = [];
    const { onProgress } = (given[0] ?? {}) as { onProgress?(...values: unknown[]): void };
    return queue.ask({ name, args: snapshot(given, buffers) as unknown[], reports: !!onProgress }, buffers, {
      onProgress,
      discard: (value) => resourcesIn(value).forEach(release),
    });
  }

  async function allocate<T extends DType>(dtype: T, length: number): Promise<DeviceArray<T>> {
    const array = { handle: `port:${allocations++}`, dtype, length };
    const small = length * chunkTypes[dtype].BYTES_PER_ELEMENT < LARGE_BYTES;
    try {
      await (small ? send : ask)('allocate', dtype, length, array.handle);
      return array;
    } catch (error) {
      release(array);
      throw error;
    }
  }

  async function read<T extends DType>(
    array: DeviceArray<T>,
    start = 0,
    count = array.length - start,
  ): Promise<Chunk<T>> {
    const kind = chunkTypes[array.dtype];
    const step = BATCH_BYTES / kind.BYTES_PER_ELEMENT;
    const piece = async (from: number, length: number): Promise<Chunk<T>> => {
      const found = await ask('read', array, from, length);
      if (!(found instanceof kind) || found.length !== length) throw new WeftError('device', NONSENSE);
      return found as Chunk<T>;
    };
    if (count <= step || start + count > array.length) return piece(start, count);
    const whole = newChunk(array.dtype, count);
    for (let done = 0; done < count; done += step)
      whole.set((await piece(start + done, Math.min(step, count - done))) as never, done);
    return whole;
  }

  async function write<T extends DType>(
    array: DeviceArray<T>,
    start: number,
    chunk: Chunk<T>,
  ): Promise<void> {
    const step = BATCH_BYTES / chunk.BYTES_PER_ELEMENT;
    for (let done = 0; done === 0 || done < chunk.length; done += step)
      await send('write', array, start + done, chunk.subarray(done, done + step));
  }

  const byName = operations.map((name) => {
    const call = QUEUED.has(name) ? send : ask;
    return [name, (...given: unknown[]) => call(name, ...given)];
  });
  return {
    ...(Object.fromEntries(byName) as DeviceKernels),
    allocate,
    read,
    write,
    release,
    watch: (cancel) => queue.watch(cancel),
    close: () => queue.close(),
  };
}

/** The far end of the port is a DeviceServer. Closing the kernels closes the port. `cancel` stops the opening. */
export async function openRemoteKernels(
  port: MessagePort,
  options: GpuOptions,
  cancel?: CancelFlag,
): Promise<DeviceKernels> {
  const queue = new CommandQueue(port);
  try {
    const opened = openedSchema.safeParse(await queue.open(options, cancel)).data;
    if (!opened) throw new WeftError('device', NONSENSE);
    return { ...kernelsThrough(queue, opened.operations), facts: opened.facts };
  } catch (error) {
    queue.close();
    // However a broken adapter fails, `auto` must go on to the CPU.
    const { code, message } = toFailure(error);
    throw code === 'internal' ? new WeftError('device', `WebGPU could not be started: ${message}`) : error;
  }
}

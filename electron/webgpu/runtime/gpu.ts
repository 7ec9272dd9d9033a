import { newChunk, type Chunk, type DType } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import type { GpuFacts } from '../device-kernels.ts';
import { ensure } from './call.ts';
import { Commands } from './commands.ts';
import { Dispatcher, type Dispatch } from './dispatcher.ts';
import { roundUp, type GpuArray } from './gpu-array.ts';
import { HandleTable } from './handle-table.ts';
import { Memory } from './memory.ts';
import { FIRST_BUDGET, Pacer } from './pacer.ts';

const READ_BYTES = 32 << 20;
const LONG_WRITE_BYTES = 1 << 20;

/** Makes a zero-filled array that lives until the body ends. */
export type Scratch = <T extends DType>(dtype: T, length: number) => GpuArray<T>;

export interface Launches {
  /** Work of one label is taken to run at one speed. */
  label: string;
  count: number;
  /** The simple steps that an item takes, roughly. */
  cost: number;
  /** The most items in one call of the body. */
  most?: number;
  /** Every range but the last is a multiple of this. */
  step?: number;
  onProgress?(fraction: number): void;
}

function bytesOf(chunk: Chunk): Uint8Array {
  return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
}

/** Where each part of a chunk goes, with the last padded to a word. */
function* piecesOf(array: GpuArray, start: number, chunk: Chunk): Generator<[GPUBuffer, number, Uint8Array]> {
  let bytes = bytesOf(chunk);
  if (bytes.length % 4 !== 0) (bytes = new Uint8Array(roundUp(bytes.length, 4))).set(bytesOf(chunk));
  const begin = start * array.elementBytes;
  let done = 0;
  for (const { buffer, offset, size } of array.stretches(begin, begin + bytes.length)) {
    yield [buffer, offset, bytes.subarray(done, done + size)];
    done += size;
  }
}

/** An open device, as kernels use it. Work is done in the order of the calls, and only `read` and `finish` wait. */
export class Gpu {
  readonly facts: GpuFacts;
  readonly commands: Commands;
  readonly memory: Memory;
  readonly handles = new HandleTable();
  readonly device: GPUDevice;
  readonly #dispatcher: Dispatcher;
  readonly #pacers = new Map<string, Pacer>();
  readonly #firstBudget: number;
  /** Jobs that are each too short to wait for, and that together may not be. */
  readonly #backlog: Pacer;
  #cancel: CancelFlag | undefined;
  #closed = false;

  constructor(device: GPUDevice, facts: GpuFacts, memoryBytes?: number) {
    this.device = device;
    this.facts = facts;
    this.#firstBudget = FIRST_BUDGET[facts.software ? 'software' : 'hardware'];
    this.#backlog = new Pacer(this.#firstBudget);
    this.commands = new Commands(device);
    this.memory = new Memory(this.commands, facts.bindingBytes, memoryBytes);
    this.#dispatcher = new Dispatcher(device, facts, this.commands, this.memory);
  }

  /** Zero-filled. The caller releases it. */
  array<T extends DType>(dtype: T, length: number): GpuArray<T> {
    return this.memory.array(dtype, length);
  }

  async withScratch<R>(body: (scratch: Scratch) => R | Promise<R>): Promise<R> {
    const made: GpuArray[] = [];
    try {
      return await body((dtype, length) => {
        const array = this.array(dtype, length);
        made.push(array);
        return array;
      });
    } finally {
      for (const array of made) array.release();
    }
  }

  dispatch(work: Dispatch): void {
    this.#dispatcher.dispatch(work);
  }

  /** Returns the array. The chunk starts and ends on a word, or at the array's end. */
  write<T extends DType>(array: GpuArray<T>, chunk: Chunk<T>, start = 0): GpuArray<T> {
    for (const piece of piecesOf(array, start, chunk)) this.commands.write(...piece);
    return array;
  }

  /** Keeps the bytes that share a word with the chunk's ends. A long chunk waits for the device to take it. */
  async writeAnywhere(array: GpuArray, start: number, chunk: Chunk): Promise<void> {
    const end = start + chunk.length;
    const [from, to] = [start - (start % 4), Math.min(roundUp(end, 4), array.length)];
    if (array.elementBytes === 1 && (from !== start || to !== end)) {
      const widened = await this.read(array, from, to - from);
      bytesOf(widened).set(bytesOf(chunk), start - from);
      this.write(array, widened, from);
    } else if (chunk.byteLength < LONG_WRITE_BYTES) this.write(array, chunk, start);
    else for (const piece of piecesOf(array, start, chunk)) await this.commands.upload(...piece);
  }

  async read<T extends DType>(
    array: GpuArray<T>,
    start = 0,
    count = array.length - start,
  ): Promise<Chunk<T>> {
    const chunk = newChunk(array.dtype, count);
    const target = bytesOf(chunk);
    for (let done = 0; done < target.length; done += READ_BYTES) {
      const begin = start * array.elementBytes + done;
      const [lead, size] = [begin % 4, Math.min(READ_BYTES, target.length - done)];
      await this.commands.read(array.stretches(begin - lead, roundUp(begin + size, 4)), (bytes) =>
        target.set(bytes.subarray(lead, lead + size), done),
      );
      this.#backlog.restart();
    }
    return chunk;
  }

  /** Between different arrays, in whole words. The starts and the count are in the source's elements. */
  copy(source: GpuArray, target: GpuArray, sourceStart = 0, targetStart = 0, count = source.length): void {
    const size = source.elementBytes;
    let at = targetStart * size;
    for (const from of source.stretches(sourceStart * size, roundUp((sourceStart + count) * size, 4))) {
      let { offset } = from;
      for (const to of target.stretches(at, at + from.size)) {
        this.commands.copy({ buffer: from.buffer, offset, size: to.size }, to.buffer, to.offset);
        offset += to.size;
      }
      at += from.size;
    }
  }

  clear(array: GpuArray, begin = 0, end = array.length): void {
    for (const stretch of array.stretches(begin * array.elementBytes, roundUp(end * array.elementBytes, 4)))
      this.commands.clear(stretch);
  }

  /** How many items of this size a window can have and, wherever it starts, need only one binding. */
  perBinding(itemBytes: number): number {
    return Math.max(1, Math.floor((this.facts.bindingBytes - 32) / Math.max(itemBytes, 1)));
  }

  /** Cuts `count` items into such windows. */
  *windows(count: number, itemBytes: number): Generator<[begin: number, end: number]> {
    const most = this.perBinding(itemBytes);
    for (let begin = 0; begin < count; begin += most) yield [begin, Math.min(count, begin + most)];
  }

  /** Has `body` record the items range by range, and waits after each 100 ms of work. A short job does not wait. */
  async inLaunches(
    launches: Launches,
    body: (begin: number, end: number) => void | Promise<void>,
  ): Promise<void> {
    const { label, count, most = Infinity, step = 1 } = launches;
    const cost = Math.max(launches.cost, 1);
    const pacer = this.pacer(label);
    for (let begin = 0; begin < count;) {
      const steps = Math.max(1, Math.floor(Math.min(most, pacer.budget / cost) / step));
      const end = Math.min(count, begin + steps * step);
      await body(begin, end);
      if (await this.spend(pacer, (end - begin) * cost)) launches.onProgress?.(end / count);
      begin = end;
    }
  }

  /** For work that `inLaunches` cannot cut: record at most `budget` of it at a time, then call `spend`. */
  pacer(label: string): Pacer {
    const pacer = this.#pacers.get(label) ?? new Pacer(this.#firstBudget);
    this.#pacers.set(label, pacer);
    pacer.restart();
    return pacer;
  }

  /** Counts recorded work. If that fills a launch, waits for it and returns true. */
  async spend(pacer: Pacer, work: number): Promise<boolean> {
    if (this.#backlog.idle) this.#backlog.restart();
    const backlogFull = this.#backlog.spend((work / pacer.budget) * this.#firstBudget);
    const filled = pacer.spend(work) ? pacer : backlogFull && this.#backlog;
    if (!filled) return false;
    await this.commands.finish();
    filled.learn();
    this.#backlog.restart();
    this.throwIfStopped();
    return true;
  }

  /** Waits for the device, and throws if it failed or the work is cancelled. */
  async finish(): Promise<void> {
    await this.commands.finish();
    this.#backlog.restart();
    this.throwIfStopped();
  }

  watch(cancel: CancelFlag | undefined): void {
    this.#cancel = cancel;
  }

  throwIfGone(): void {
    ensure(!this.#closed, 'The device is closed');
    this.commands.throwIfLost();
  }

  throwIfStopped(): void {
    this.throwIfGone();
    this.#cancel?.throwIfCancelled();
  }

  close(): void {
    this.#closed = true;
    this.handles.clear();
    this.device.destroy();
  }
}

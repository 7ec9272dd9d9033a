import { WeftError } from '../../common/errors.ts';
import { SpareBuffers } from './spare-buffers.ts';

/** GPUBufferUsage, which is not a global under Dawn. */
export const USAGE = {
  mapRead: 1,
  mapWrite: 2,
  copySource: 4,
  copyTarget: 8,
  uniform: 64,
  storage: 128,
} as const;
export const UNIFORM_BYTES = 512;
export const FIRST_TEXTURE = 500;

const MAP_READ = 1;
const MAP_WRITE = 2;
const UPLOAD_BYTES = 4 << 20;
const UPLOAD_BUFFERS = 3;
const BATCH_DISPATCHES = 64;
const BATCHES_AHEAD = 2;
const MOST_RETIRED_BYTES = 64 << 20;
/** A lack of memory comes first, because it makes the later commands invalid. */
const ERROR_KINDS = ['out-of-memory', 'internal', 'validation'] as const;

/** A stretch of one buffer, in bytes. */
export interface Stretch {
  buffer: GPUBuffer;
  offset: number;
  size: number;
}

/** Records work in batches, submits them in order, and turns what goes wrong into the engine's errors. */
export class Commands {
  /** All zero-filled. */
  readonly storage: SpareBuffers;
  readonly #staging: SpareBuffers;
  /** The one that has waited longest comes first. */
  readonly #uploads: GPUBuffer[] = [];
  readonly #device: GPUDevice;
  readonly #uniforms: GPUBuffer;
  readonly #uniformWords = new Uint32Array((BATCH_DISPATCHES * UNIFORM_BYTES) / 4);
  readonly #used = new Set<GPUBuffer>();
  readonly #running: Promise<unknown>[] = [];
  #retired: { buffer: GPUBuffer; isKept: boolean }[] = [];
  #retiredBytes = 0;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #dispatches = 0;
  #loss: string | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.storage = new SpareBuffers(device, USAGE.storage | USAGE.copySource | USAGE.copyTarget);
    this.#staging = new SpareBuffers(device, USAGE.mapRead | USAGE.copyTarget);
    void device.lost.then(
      ({ message }) => (this.#loss = message.trim().split(/\.?(?:\n|$)/)[0] || 'no reason given'),
    );
    this.#openScopes();
    const size = this.#uniformWords.byteLength;
    this.#uniforms = device.createBuffer({ size, usage: USAGE.uniform | USAGE.copyTarget });
  }

  throwIfLost(): void {
    if (this.#loss !== undefined) throw new WeftError('device', `The WebGPU device was lost (${this.#loss})`);
  }

  /** The uniforms are binding 0, and the buffers follow. */
  dispatch(
    pipeline: Pipeline,
    uniforms: Uint32Array,
    buffers: GPUBuffer[],
    textures: GPUTextureView[],
    groups: number,
  ): void {
    if (this.#dispatches === BATCH_DISPATCHES) this.submit();
    const offset = this.#dispatches++ * UNIFORM_BYTES;
    this.#uniformWords.set(uniforms, offset / 4);
    const entries = [
      { binding: 0, resource: { buffer: this.#uniforms, offset, size: UNIFORM_BYTES } },
      ...buffers.map((buffer, at) => ({ binding: at + 1, resource: { buffer } })),
      ...textures.map((resource, at) => ({ binding: FIRST_TEXTURE + at, resource })),
    ];
    for (const buffer of buffers) this.#used.add(buffer);
    const pass = (this.#pass ??= this.#encode().beginComputePass());
    pass.setPipeline(pipeline.compiled);
    pass.setBindGroup(0, this.#device.createBindGroup({ layout: pipeline.layout, entries }));
    pass.dispatchWorkgroups(groups);
  }

  copy({ buffer, offset, size }: Stretch, target: GPUBuffer, targetOffset: number): void {
    this.#used.add(buffer).add(target);
    this.#encode().copyBufferToBuffer(buffer, offset, target, targetOffset, size);
  }

  /** For commands that have no method here. Submit before writing to, or destroying, what they use. */
  record(body: (encoder: GPUCommandEncoder) => void): void {
    body(this.#encode());
  }

  clear({ buffer, offset, size }: Stretch): void {
    this.#used.add(buffer);
    this.#encode().clearBuffer(buffer, offset, size);
  }

  write(buffer: GPUBuffer, offset: number, bytes: Uint8Array): void {
    // A write overtakes what has been recorded and not yet submitted.
    if (this.#used.has(buffer)) this.submit();
    this.#device.queue.writeBuffer(
      buffer,
      offset,
      bytes.buffer as ArrayBuffer,
      bytes.byteOffset,
      bytes.length,
    );
  }

  /** For long writes. `write` takes new staging memory each time, and is five times slower than mapping the same. */
  async upload(target: GPUBuffer, offset: number, bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length; done += UPLOAD_BYTES) {
      const size = Math.min(UPLOAD_BYTES, bytes.length - done);
      const buffer =
        this.#uploads.length < UPLOAD_BUFFERS
          ? this.#device.createBuffer({ size: UPLOAD_BYTES, usage: USAGE.mapWrite | USAGE.copySource })
          : this.#uploads.shift()!;
      await this.#await(buffer.mapAsync(MAP_WRITE, 0, size));
      new Uint8Array(buffer.getMappedRange(0, size)).set(bytes.subarray(done, done + size));
      buffer.unmap();
      this.copy({ buffer, offset: 0, size }, target, offset + done);
      this.submit();
      this.#uploads.push(buffer);
    }
  }

  /** Gives `take` the stretches, one after the other, once all earlier work is done. */
  async read(stretches: Stretch[], take: (bytes: Uint8Array) => void): Promise<void> {
    const size = stretches.reduce((total, stretch) => total + stretch.size, 0);
    const staging = this.#staging.take(size);
    try {
      let offset = 0;
      for (const stretch of stretches) {
        this.copy(stretch, staging, offset);
        offset += stretch.size;
      }
      this.submit();
      await this.#await(staging.mapAsync(MAP_READ, 0, size));
      take(new Uint8Array(staging.getMappedRange(0, size)));
    } catch (error) {
      staging.destroy();
      throw error;
    }
    staging.unmap();
    this.#staging.give(staging);
  }

  /**
   * Gives up a storage buffer once no recorded command needs it. A page is judged by its array's size: those of a
   * large array would each be cleared, only to push one another out of the spares.
   */
  retire(buffer: GPUBuffer, arrayBytes = 0): void {
    const isKept = this.storage.wants(Math.max(buffer.size, arrayBytes));
    if (!isKept && !this.#used.has(buffer)) return buffer.destroy();
    this.#retired.push({ buffer, isKept });
    this.#retiredBytes += buffer.size;
    if (this.#retiredBytes > MOST_RETIRED_BYTES) this.submit();
  }

  submit(): void {
    if (!this.#encoder && this.#retired.length === 0) return;
    for (const { buffer, isKept } of this.#retired) if (isKept) this.#encode().clearBuffer(buffer);
    const { queue } = this.#device;
    const words = (this.#dispatches * UNIFORM_BYTES) / 4;
    if (words > 0) queue.writeBuffer(this.#uniforms, 0, this.#uniformWords, 0, words);
    queue.submit([this.#encode().finish()]);
    this.#running.push(queue.onSubmittedWorkDone().catch(() => undefined));
    for (const { buffer, isKept } of this.#retired) {
      if (isKept) this.storage.give(buffer);
      else buffer.destroy();
    }
    this.#used.clear();
    [this.#encoder, this.#dispatches, this.#retired, this.#retiredBytes] = [undefined, 0, [], 0];
  }

  /** Waits while the device is more than a few batches behind. */
  async keepUp(): Promise<void> {
    while (this.#running.length > BATCHES_AHEAD) await this.#running.shift();
  }

  /** Waits for all that has been recorded. */
  async finish(): Promise<void> {
    this.submit();
    await this.#await(Promise.all(this.#running.splice(0)));
  }

  /** Throws the first error since the last check, without waiting for the device. */
  async check(): Promise<void> {
    const popped = ERROR_KINDS.map(() => this.#device.popErrorScope().catch(() => null));
    this.#openScopes();
    const [memory, internal, validation] = await Promise.all(popped);
    this.throwIfLost();
    // A buffer that could not be made would spoil every batch that used it again.
    if (memory ?? internal ?? validation) this.#forgetBuffers();
    if (memory) throw new WeftError('out-of-memory', 'The WebGPU device is out of memory');
    if (internal) throw new WeftError('device', `The WebGPU driver failed: ${internal.message}`);
    if (validation) throw new WeftError('internal', `WebGPU refused a command: ${validation.message}`);
  }

  async #await(work: Promise<unknown>): Promise<void> {
    const failure = work.then(
      () => undefined,
      (error: Error) => error,
    );
    await this.check();
    const error = await failure;
    this.throwIfLost();
    // News of a loss can come after the failure that it causes.
    if (error) throw new WeftError('device', `The WebGPU device was lost (${error.message.trim()})`);
  }

  #forgetBuffers(): void {
    this.storage.close();
    this.#staging.close();
    for (const buffer of this.#uploads.splice(0)) buffer.destroy();
  }

  #openScopes(): void {
    for (const kind of ERROR_KINDS.toReversed()) this.#device.pushErrorScope(kind);
  }

  /** The batch's encoder, outside any pass. */
  #encode(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    return (this.#encoder ??= this.#device.createCommandEncoder());
  }
}

export interface Pipeline {
  compiled: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

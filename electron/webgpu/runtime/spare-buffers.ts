const SMALLEST_BYTES = 256;
const LARGE_BYTES = 16 << 20;
const MOST_BYTES = 320 << 20;

/** Buffers of one usage that are kept for reuse, because a driver can take milliseconds to make one. */
export class SpareBuffers {
  readonly #device: GPUDevice;
  readonly #usage: number;
  readonly #bySize = new Map<number, GPUBuffer[]>();
  #room = MOST_BYTES;
  #closed = false;

  constructor(device: GPUDevice, usage: number) {
    this.#device = device;
    this.#usage = usage;
  }

  /** Small sizes are rounded up, by a quarter at most and never past `most`, so that they come again. */
  take(bytes: number, most = Infinity): GPUBuffer {
    const step = Math.max(SMALLEST_BYTES, 2 ** (Math.floor(Math.log2(bytes)) - 2));
    const rounded = Math.min(Math.ceil(bytes / step) * step, Math.max(most, bytes));
    const size = this.#closed || bytes > LARGE_BYTES ? bytes : rounded;
    const spare = this.#bySize.get(size)?.pop();
    if (spare) this.#room += size;
    // The card may need their memory for it.
    else if (size > LARGE_BYTES) this.#empty();
    return spare ?? this.#device.createBuffer({ size, usage: this.#usage });
  }

  wants(bytes: number): boolean {
    return !this.#closed && bytes <= MOST_BYTES / 2;
  }

  /** Keeps it, or destroys it. */
  give(buffer: GPUBuffer): void {
    if (!this.wants(buffer.size)) return buffer.destroy();
    // Sizes that no longer come must not keep out those that do.
    if (buffer.size > this.#room) this.#empty();
    this.#room -= buffer.size;
    const others = this.#bySize.get(buffer.size);
    if (others) others.push(buffer);
    else this.#bySize.set(buffer.size, [buffer]);
  }

  /** From now on, buffers are made to size and none is kept. */
  close(): void {
    this.#closed = true;
    this.#empty();
  }

  #empty(): void {
    for (const buffers of this.#bySize.values()) for (const buffer of buffers) buffer.destroy();
    this.#bySize.clear();
    this.#room = MOST_BYTES;
  }
}

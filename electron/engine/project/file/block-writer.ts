import { fdatasync, write } from 'node:fs';
import { promisify } from 'node:util';

const BLOCK_BYTES = 1 << 22;
const BYTES_BETWEEN_SYNCS = 1 << 25;

export async function writeAt(descriptor: number, bytes: Buffer, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;)
    done += (await promisify(write)(descriptor, bytes, done, bytes.length - done, position + done))
      .bytesWritten;
}

/** Writes a stretch of a file. One block is filled while the last is written, and the disk takes the earlier ones. */
class BlockWriter {
  readonly #descriptor: number;
  #position: number;
  #block = Buffer.allocUnsafe(BLOCK_BYTES);
  #spare = Buffer.allocUnsafe(BLOCK_BYTES);
  #filled = 0;
  #unsynced = 0;
  #writing: Promise<void> | undefined;
  #syncing: Promise<void> | undefined;
  #failure: unknown;

  constructor(descriptor: number, position: number) {
    this.#descriptor = descriptor;
    this.#position = position;
  }

  /** Adds `bytes` more, which `fill` puts in a part at a time. */
  async add(bytes: number, fill: (part: Buffer, offset: number) => void): Promise<void> {
    for (let offset = 0; offset < bytes;) {
      const part = this.#block.subarray(this.#filled, this.#filled + bytes - offset);
      fill(part, offset);
      offset += part.length;
      if ((this.#filled += part.length) === BLOCK_BYTES) await this.flush();
    }
  }

  addBytes(bytes: Buffer): Promise<void> {
    return this.add(bytes.length, (part, offset) => bytes.copy(part, 0, offset));
  }

  async flush(): Promise<void> {
    await this.#writing;
    if (this.#failure) throw this.#failure;
    const note = (error: unknown): void => void (this.#failure ??= error);
    if (this.#unsynced >= BYTES_BETWEEN_SYNCS && !this.#syncing) {
      this.#unsynced = 0;
      this.#syncing = promisify(fdatasync)(this.#descriptor)
        .catch(note)
        .finally(() => (this.#syncing = undefined));
    }
    this.#writing = writeAt(this.#descriptor, this.#block.subarray(0, this.#filled), this.#position).catch(
      note,
    );
    this.#position += this.#filled;
    this.#unsynced += this.#filled;
    [this.#block, this.#spare, this.#filled] = [this.#spare, this.#block, 0];
  }

  async settle(): Promise<void> {
    await Promise.all([this.#writing, this.#syncing]);
    if (this.#failure) throw this.#failure;
  }
}

/** Nothing is still being written once this has ended, even by an error. The caller must still sync the file. */
export async function writeBlocks(
  descriptor: number,
  position: number,
  body: (writer: Pick<BlockWriter, 'add' | 'addBytes'>) => Promise<void>,
): Promise<void> {
  const writer = new BlockWriter(descriptor, position);
  try {
    await body(writer);
    await writer.flush();
  } finally {
    await writer.settle();
  }
}

import { InputError } from '../../../common/errors.ts';
import { elementCount, parseNpyHeader } from '../../project/storage/npy.ts';

const HEADER_BYTES = 4096;
const arrayTypes = new Map(
  Object.entries({
    b1: Uint8Array,
    i1: Int8Array,
    u1: Uint8Array,
    i2: Int16Array,
    u2: Uint16Array,
    i4: Int32Array,
    u4: Uint32Array,
    i8: BigInt64Array,
    u8: BigUint64Array,
    f4: Float32Array,
    f8: Float64Array,
  }),
);

/** Reads a `.npy` array from the front, a piece at a time. */
export class NumpyStream {
  length = 0;
  /** Begins its messages. */
  readonly #subject: string;
  readonly #chunks: AsyncIterator<Buffer>;
  #type = '';
  #held: Buffer = Buffer.alloc(0);

  constructor(subject: string, chunks: AsyncIterable<Buffer>) {
    this.#subject = subject;
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  async open(): Promise<this> {
    await this.#hold(HEADER_BYTES);
    const { description, shape, headerBytes } = parseNpyHeader(this.#held, this.#subject);
    [this.#type, this.length] = [description, elementCount(shape)];
    this.#held = this.#held.subarray(headerBytes);
    return this;
  }

  /** The next `count` numbers. */
  async take(count: number): Promise<Float64Array> {
    const Type = arrayTypes.get(this.#type.replace(/^[<|]/, ''));
    if (!Type)
      throw new InputError(
        `${this.#subject} holds the type ${this.#type}, which Weft does not read. Convert it with .astype(float).`,
      );
    const bytes = count * Type.BYTES_PER_ELEMENT;
    // One byte more reaches the end of the last piece, where the archive's checksum is checked.
    await this.#hold(bytes + 1);
    if (this.#held.length < bytes) throw new InputError(`${this.#subject} is cut short.`);
    const numbers = new Type(new Uint8Array(this.#held.subarray(0, bytes)).buffer);
    this.#held = this.#held.subarray(bytes);
    if (!(numbers instanceof BigInt64Array || numbers instanceof BigUint64Array))
      return new Float64Array(numbers);
    return new Float64Array(count).map((_, at) => Number(numbers[at]));
  }

  /** A short ASCII word, whether it was saved as bytes or as Unicode. */
  async text(): Promise<string> {
    await this.#hold(HEADER_BYTES);
    return this.#held.toString('latin1').replaceAll('\0', '');
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  async #hold(bytes: number): Promise<void> {
    const parts = [this.#held];
    for (let held = this.#held.length; held < bytes;) {
      const next = await this.#chunks.next();
      if (next.done) break;
      parts.push(next.value);
      held += next.value.length;
    }
    if (parts.length > 1) this.#held = Buffer.concat(parts);
  }
}

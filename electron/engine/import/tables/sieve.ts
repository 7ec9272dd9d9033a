// Reads delimited text on every core. The addon takes the plain rows, and only the odd ones come here, as batches.
import type { Resource } from '../../../common/backend/handles.ts';
import { callAddon, nativeReleaser } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { limits } from '../limits.ts';
import { lineTooLong } from '../source/source.ts';
import type { TimeScale } from '../values/times.ts';
import type { ManyRows, Rows } from '../writing/dataset-writer.ts';
import type { Dictionary } from '../writing/dictionary.ts';
import type { Selection } from './data-rows.ts';
import { nativeSeparator, unguarded } from './formats/splitter.ts';
import type { Batch, DelimitedText, Table } from './table.ts';

/** A block's text, cells and columns fit a core's cache. */
const BLOCK_BYTES = 1 << 17;
/** In a stretch. It does not follow the threads, so that the report cannot. */
const MOST_BLOCKS = 256;

export interface Crew {
  host: Host;
  blockBytes?: number;
}

export interface SieveRules {
  width: number;
  firstLine: number;
  headerId: string;
  /** The two ids, and then the attributes. */
  coded: { column: number; dictionary: Dictionary }[];
  value?: number;
  unrated?: number;
  time?: number;
  /** Without one, times are dates. */
  scale?: TimeScale;
  /** The decimal mark, once it is known. */
  mark(): string;
}

export interface JoinedRows extends ManyRows {
  attributes: Int32Array[];
  /** Some values, among which are the two lowest and the two highest. */
  extremes: Float64Array;
  /** The largest size of a time. */
  latest: number;
}

interface Sifted {
  odd: Omit<Batch, 'rows' | 'firstLine'>;
  rows: number;
  bytes: number;
  lines: number;
  isFaulty: boolean;
}

type Stretch = ({ path: string; size: number; begin: number } | { bytes: Buffer }) & { last: boolean };

interface Room {
  coded: { codes: Int32Array }[];
  value?: Float64Array;
  rounded?: Float32Array;
  time?: Float64Array;
}

export class Sieve {
  readonly #table: Table;
  readonly #text: DelimitedText;
  readonly #rules: SieveRules;
  readonly #host: Host;
  readonly #blockBytes: number;
  readonly #native: Resource;
  /** One is filled while the other is being written. */
  readonly #rooms: (Room | undefined)[] = [undefined, undefined];
  #latest: { odd: Batch; rows: number } | undefined;
  #bytes = 0;
  #line = 1;

  constructor(
    table: Table,
    text: DelimitedText,
    rules: SieveRules,
    { host, blockBytes = BLOCK_BYTES }: Crew,
  ) {
    this.#table = table;
    this.#text = text;
    this.#rules = rules;
    this.#host = host;
    this.#blockBytes = blockBytes;
    this.#native = callAddon<Resource>('newSieve', undefined, {
      ...rules,
      ...limits,
      blockBytes,
      separator: nativeSeparator(text.separator),
      quotes: text.quotes,
      coded: rules.coded.map(({ column, dictionary }) => ({ column, dictionary: dictionary.native })),
    });
  }

  /** The odd rows of each stretch of the text. The last two rows that could be plain are among them. */
  async *batches(): AsyncGenerator<Batch> {
    const { source } = this.#text;
    if (source.textFile !== undefined) {
      const { size } = source.bytes;
      while (this.#bytes < size) {
        yield await this.#sift({ path: source.textFile, size, begin: this.#bytes, last: true });
        source.advance(this.#bytes / size);
      }
      return;
    }
    let [chunks, held]: [Buffer[], number] = [[], 0];
    for await (const chunk of source.text()) {
      chunks.push(chunk);
      if ((held += chunk.length) < this.#blocks * this.#blockBytes) continue;
      const rest: Buffer = yield* this.#siftHeld(Buffer.concat(chunks), false);
      [chunks, held] = [[rest], rest.length];
    }
    yield* this.#siftHeld(Buffer.concat(chunks), true);
  }

  /** Whether the plain rows around these wait to be joined with them. */
  waitsFor({ batch }: Selection): boolean {
    return batch === this.#latest?.odd;
  }

  /** All the rows of the stretch, given the odd ones that are data. They are valid until the next call but one. */
  join(kept: Selection, measures: Pick<Rows, 'value' | 'time'>): JoinedRows {
    const room = this.#roomFor(this.#latest!.rows);
    const { rows, ...joined } = this.#host.call<
      Pick<JoinedRows, 'runs' | 'extremes' | 'latest' | 'inEighths'> & { rows: number }
    >('joinRows', { sieve: this.#native, kept: { ...kept.cells(0), ...measures, rows: kept.rows }, ...room });
    for (const { dictionary } of this.#rules.coded) dictionary.recount();
    const [from, to, ...attributes] = room.coded.map(({ codes }) => codes.subarray(0, rows));
    return {
      ...joined,
      from: from!,
      to: to!,
      attributes,
      value: room.value?.subarray(0, rows),
      rounded: room.rounded?.subarray(0, rows),
      time: room.time?.subarray(0, rows),
      firstLine: kept.batch.firstLine,
    };
  }

  release(): void {
    nativeReleaser.release(this.#native);
  }

  /** The first stretches are short, since they meet most of the ids and settle the file's habits. */
  get #blocks(): number {
    return Math.min(MOST_BLOCKS, 1 + Math.floor(this.#bytes / this.#blockBytes / 2));
  }

  /** Returns what is too little for a stretch. */
  async *#siftHeld(held: Buffer, last: boolean): AsyncGenerator<Batch, Buffer> {
    for (let bytes = held; ;) {
      if (bytes.length < (last ? 1 : this.#blocks * this.#blockBytes)) return bytes;
      const before = this.#bytes;
      yield await this.#sift({ bytes, last });
      if (this.#bytes === before) return bytes;
      bytes = bytes.subarray(this.#bytes - before);
    }
  }

  async #sift(stretch: Stretch): Promise<Batch> {
    const sifted = this.#host.call<Sifted>('siftRows', {
      ...stretch,
      sieve: this.#native,
      blocks: this.#blocks,
      mark: this.#rules.mark(),
      allOdd: this.#line <= this.#rules.firstLine,
    });
    if (sifted.isFaulty) {
      // The plain way of reading says what the fault is.
      for await (const batch of this.#table.batches(0)) void batch;
      throw lineTooLong(this.#text.source.name, this.#line + sifted.lines);
    }
    const odd = unguarded({ ...sifted.odd, rows: sifted.odd.flags.length, firstLine: this.#line });
    this.#latest = { odd, rows: sifted.rows };
    this.#bytes += sifted.bytes;
    this.#line += sifted.lines;
    return odd;
  }

  #roomFor(rows: number): Room {
    const [spare] = this.#rooms.reverse();
    if (spare && spare.coded[0]!.codes.length >= rows) return spare;
    const { coded, value, time } = this.#rules;
    // Pages cost nothing until they are used, and fresh ones cost much.
    const length = Math.ceil((2 * rows * MOST_BLOCKS) / Math.max(this.#blocks, 16));
    return (this.#rooms[0] = {
      coded: coded.map(() => ({ codes: new Int32Array(length) })),
      ...(value !== undefined && { value: new Float64Array(length), rounded: new Float32Array(length) }),
      ...(time !== undefined && { time: new Float64Array(length) }),
    });
  }
}

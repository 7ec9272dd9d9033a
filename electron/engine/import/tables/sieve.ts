// Reads a table on every core. The addon takes the plain rows, and only the odd ones come here, as batches.
import type { Resource } from '../../../common/backend/handles.ts';
import { callAddon, nativeReleaser } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { limits } from '../limits.ts';
import { lineTooLong, type Source } from '../source/source.ts';
import type { NumberStyle } from '../values/numbers.ts';
import type { TimeScale } from '../values/times.ts';
import type { ManyRows, Rows } from '../writing/dataset-writer.ts';
import type { Dictionary } from '../writing/dictionary.ts';
import type { Selection } from './data-rows.ts';
import { nativeSeparator, unguarded } from './formats/splitter.ts';
import type { Batch, DelimitedText, Table, TypedChunks } from './table.ts';

/** A block's text, cells and columns fit a core's cache. */
const BLOCK_BYTES = 1 << 17;
/** In a stretch. It does not follow the threads, so that the report cannot. */
const MOST_BLOCKS = 256;
/** About as many odd rows as a stretch should have, since they take far more memory than plain ones. */
const ODD_ROWS = 1 << 15;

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
  clock?: number;
  /** Without one, times are dates. */
  scale?: TimeScale;
  /** Each is empty until it is known. */
  habits(): NumberStyle & { dateLeader: string };
}

export interface JoinedRows extends ManyRows {
  attributes: Int32Array[];
  /** Some values, among which are the two lowest and the two highest. */
  extremes: Float64Array;
  /** The largest size of a time. */
  latest: number;
}

interface Sifted {
  odd: Omit<Batch, 'firstLine'>;
  rows: number;
  bytes: number;
  lines: number;
  isFaulty: boolean;
}

type Stretch =
  { path: string; size: number; begin: number } | { bytes: Buffer; last: boolean } | { scan: Resource };

interface Room {
  coded: { codes: Int32Array }[];
  value?: Float64Array;
  rounded?: Float32Array;
  time?: Float64Array;
}

export class Sieve {
  readonly #table: Table;
  readonly #contents: DelimitedText | TypedChunks;
  readonly #rules: SieveRules;
  readonly #host: Host;
  readonly #blockBytes: number;
  readonly #native: Resource;
  /** One is filled while the other is being written. */
  readonly #rooms: (Room | undefined)[] = [undefined, undefined];
  #latest: { odd: Batch; rows: number } | undefined;
  #mostBlocks = MOST_BLOCKS;
  #bytes = 0;
  #line = 1;

  constructor(
    table: Table,
    contents: DelimitedText | TypedChunks,
    rules: SieveRules,
    { host, blockBytes = BLOCK_BYTES }: Crew,
  ) {
    this.#table = table;
    this.#contents = contents;
    this.#rules = rules;
    this.#host = host;
    this.#blockBytes = blockBytes;
    this.#native = callAddon<Resource>('newSieve', undefined, {
      ...rules,
      ...limits,
      blockBytes,
      separator: 'scans' in contents ? '' : nativeSeparator(contents.separator),
      quotes: !('scans' in contents) && contents.quotes,
      coded: rules.coded.map(({ column, dictionary }) => ({ column, dictionary: dictionary.native })),
    });
  }

  /** The odd rows of each stretch of the table. The last two rows that could be plain are among them. */
  batches(): AsyncGenerator<Batch> {
    const contents = this.#contents;
    return 'scans' in contents ? this.#siftChunks(contents) : this.#siftText(contents.source);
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

  /**
   * The first stretches are short, since they meet most of the ids and settle the file's habits. The later ones take
   * a small share of the memory that the rows so far will need.
   */
  get #blocks(): number {
    const done = this.#bytes / this.#blockBytes;
    return Math.floor(Math.min(this.#mostBlocks, 1 + done / 2, Math.max(32, done / 12)));
  }

  /** The chunks so far tell how many fill a stretch. */
  async *#siftChunks(contents: TypedChunks): AsyncGenerator<Batch> {
    let done = 0;
    const room = (): number =>
      done === 0 ? 1 : Math.ceil((this.#blocks * this.#blockBytes * done) / this.#bytes);
    for (const { scan, chunks } of contents.scans(this.#host.threads, room)) {
      done += chunks;
      yield this.#sift({ scan }).odd;
    }
  }

  async *#siftText(source: Source): AsyncGenerator<Batch> {
    if (source.textFile !== undefined) {
      const { size } = source.bytes;
      while (this.#bytes < size) {
        yield await this.#siftStretch(source, { path: source.textFile, size, begin: this.#bytes });
        source.advance(this.#bytes / size);
      }
      return;
    }
    let [chunks, held]: [Buffer[], number] = [[], 0];
    for await (const chunk of source.text()) {
      chunks.push(chunk);
      if ((held += chunk.length) < this.#blocks * this.#blockBytes) continue;
      const rest: Buffer = yield* this.#siftHeld(source, Buffer.concat(chunks), false);
      [chunks, held] = [[rest], rest.length];
    }
    yield* this.#siftHeld(source, Buffer.concat(chunks), true);
  }

  /** Returns what is too little for a stretch. */
  async *#siftHeld(source: Source, held: Buffer, last: boolean): AsyncGenerator<Batch, Buffer> {
    for (let bytes = held; ;) {
      if (bytes.length < (last ? 1 : this.#blocks * this.#blockBytes)) return bytes;
      const before = this.#bytes;
      yield await this.#siftStretch(source, { bytes, last });
      if (this.#bytes === before) return bytes;
      bytes = bytes.subarray(this.#bytes - before);
    }
  }

  async #siftStretch({ name }: Source, stretch: Stretch): Promise<Batch> {
    const { odd, isFaulty } = this.#sift(stretch);
    if (!isFaulty) return unguarded(odd);
    // The plain way of reading says what the fault is.
    for await (const batch of this.#table.batches(0)) void batch;
    throw lineTooLong(name, this.#line);
  }

  #sift(stretch: Stretch): { odd: Batch; isFaulty: boolean } {
    const sifted = this.#host.call<Sifted>('siftRows', {
      ...stretch,
      sieve: this.#native,
      blocks: this.#blocks,
      ...this.#rules.habits(),
      allOdd: this.#line <= this.#rules.firstLine,
    });
    const odd = { ...sifted.odd, firstLine: this.#line };
    this.#latest = { odd, rows: sifted.rows };
    const blocksPerOddRow = (sifted.bytes + 1) / this.#blockBytes / odd.rows;
    this.#mostBlocks = Math.min(MOST_BLOCKS, Math.ceil(ODD_ROWS * blocksPerOddRow));
    this.#bytes += sifted.bytes;
    this.#line += sifted.lines;
    return { odd, isFaulty: sifted.isFaulty };
  }

  #roomFor(rows: number): Room {
    const [spare] = this.#rooms.reverse();
    if (spare && spare.coded[0]!.codes.length >= rows) return spare;
    const { coded, value, time } = this.#rules;
    // Pages cost nothing until they are used, and fresh ones cost much.
    const length = Math.ceil(
      2 * rows * (this.#mostBlocks === MOST_BLOCKS ? MOST_BLOCKS / Math.max(this.#blocks, 16) : 1),
    );
    return (this.#rooms[0] = {
      coded: coded.map(() => ({ codes: new Int32Array(length) })),
      ...(value !== undefined && { value: new Float64Array(length), rounded: new Float32Array(length) }),
      ...(time !== undefined && { time: new Float64Array(length) }),
    });
  }
}

import { GUARD, needsGuard } from '../../../../common/csv-guard.ts';
import { InputError } from '../../../../common/errors.ts';
import { formatCount } from '../../../../common/format.ts';
import { callAddon } from '../../../devices/native/addon.ts';
import { limits } from '../../limits.ts';
import { lineTooLong, type Source } from '../../source/source.ts';
import { cellText } from '../../writing/dictionary.ts';
import type { Batch, Dialect } from '../table.ts';

const spelled = new Map([
  ['tab', '\t'],
  ['space', ''],
]);

export function nativeSeparator(separator: string): string {
  return spelled.get(separator) ?? separator;
}

const GUARD_BYTE = GUARD.charCodeAt(0);

/** Takes off the apostrophes that an export put before text such as `@ann`. */
export function unguarded(batch: Batch): Batch {
  const { bytes, spans } = batch;
  const cells = bytes.includes(GUARD_BYTE) ? batch.firstCells[batch.rows]! : 0;
  for (let cell = 0; cell < cells; cell++)
    if (bytes[spans[2 * cell]!] === GUARD_BYTE && needsGuard(cellText(batch, cell))) spans[2 * cell]!++;
  return batch;
}

/** Cuts a stream of text into batches of rows. */
export class Splitter {
  readonly #file: string;
  readonly #dialect: Dialect & { width: number };
  readonly #room: Pick<Batch, 'spans' | 'firstCells' | 'lines' | 'flags'>;
  #rest: Buffer = Buffer.alloc(0);
  #line = 1;

  /** `width` is 0 while it is not known. */
  constructor(file: string, { separator, quotes }: Dialect, width: number, batchRows: number) {
    this.#file = file;
    this.#dialect = { separator: nativeSeparator(separator), quotes, width };
    this.#room = {
      spans: new Int32Array(2 * (4 * batchRows + 16 * limits.columns)),
      firstCells: new Int32Array(batchRows + 1),
      lines: new Int32Array(batchRows),
      flags: new Uint8Array(batchRows),
    };
  }

  *split(chunk: Buffer, last: boolean): Generator<Batch> {
    // Always a copy, since quoted cells are unescaped in place.
    let bytes = Buffer.concat([this.#rest, chunk]);
    for (;;) {
      const taken = callAddon<{ rows: number; bytes: number; lines: number; full: boolean }>(
        'splitRows',
        undefined,
        {
          ...this.#dialect,
          ...this.#room,
          bytes,
          last,
        },
      );
      if (taken.rows > 0) yield unguarded({ ...this.#room, rows: taken.rows, bytes, firstLine: this.#line });
      else if (taken.full) this.#makeRoom();
      this.#line += taken.lines;
      bytes = bytes.subarray(taken.bytes);
      if (!taken.full) break;
    }
    if (bytes.length > limits.lineBytes) throw lineTooLong(this.#file, this.#line);
    this.#rest = bytes;
  }

  /** For a line that has more cells than a whole batch usually does. */
  #makeRoom(): void {
    if (this.#room.spans.length >= 2 * limits.lineCells)
      throw new InputError(
        `${this.#file}: line ${this.#line} has more than ${formatCount(limits.lineCells)} cells, which is the limit.`,
      );
    this.#room.spans = new Int32Array(2 * limits.lineCells);
  }
}

export async function* splitText(source: Source, dialect: Dialect, width: number): AsyncGenerator<Batch> {
  const splitter = new Splitter(source.name, dialect, width, 1 << 15);
  for await (const chunk of source.text()) yield* splitter.split(chunk, false);
  yield* splitter.split(Buffer.alloc(0), true);
}

// Hands a table's batches to the addon, which spells them as CSV on every core.
import { asColumns, BATCH_CELLS, piecesOf } from '../../common/table-batches.ts';
import type { Batch, Column, ColumnCells } from '../../common/table.ts';
import type { Host } from '../devices/native/host.ts';
import { nativeColumn } from './native-columns.ts';

/** A piece should be about this long, however long its texts are. */
const PIECE_BYTES = 1 << 23;
const FIRST_PIECE_ROWS = 256;

/** Unless `exact`, text that a spreadsheet would take for a formula gets an apostrophe before it. */
export class CsvEncoder {
  /** How many cells have got an apostrophe. */
  guarded = 0;
  readonly #host: Host;
  readonly #columns: Column[];
  readonly #exact: boolean;

  constructor(host: Host, columns: Column[], exact: boolean) {
    this.#host = host;
    this.#columns = columns;
    this.#exact = exact;
  }

  /** The header, and then the rows. */
  async *pieces(batches: AsyncIterable<Batch>): AsyncGenerator<Uint8Array> {
    const width = this.#columns.length;
    yield this.#spell(
      1,
      this.#columns.map(({ name }) => [name]),
    );
    let rows = FIRST_PIECE_ROWS;
    for await (const batch of batches) {
      for (const { length, columns } of piecesOf(asColumns(batch, width), () => rows)) {
        const piece = this.#spell(length, columns);
        rows = Math.ceil(Math.min(BATCH_CELLS / width, (PIECE_BYTES * length) / piece.length));
        yield piece;
      }
    }
  }

  #spell(rows: number, cells: ColumnCells[]): Uint8Array {
    const columns = this.#columns.map(({ type }, at) => nativeColumn(cells[at]!, type));
    const fields = { rows, columns, guards: !this.#exact };
    const { bytes, guarded } = this.#host.call<{ bytes: Buffer; guarded: number }>('spellCsv', fields);
    this.guarded += guarded;
    return bytes;
  }
}

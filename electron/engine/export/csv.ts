// Hands a table's batches to the addon, which spells them as CSV on every core.
import { asColumns, BATCH_CELLS, piecesOf, plainCells } from '../../common/table-batches.ts';
import type { Batch, Cell, CodedTexts, Column, ColumnCells } from '../../common/table.ts';
import type { Host } from '../devices/native/host.ts';

/** A piece should be about this long, however long its texts are. */
const PIECE_BYTES = 1 << 23;
const FIRST_PIECE_ROWS = 256;

function isMissing(cell: Cell | undefined): boolean {
  return cell === null || Number.isNaN(cell);
}

function spelledTexts(cells: readonly Cell[]): object {
  const texts = cells.map((cell) => (isMissing(cell) ? '' : String(cell)));
  const offsets = new BigInt64Array(texts.length + 1);
  const bytes = Buffer.allocUnsafe(3 * texts.reduce((sum, text) => sum + text.length, 0));
  let end = 0;
  texts.forEach((text, at) => (offsets[at + 1] = BigInt((end += bytes.write(text, end)))));
  return { codes: Int32Array.from(cells, (cell, at) => (isMissing(cell) ? -1 : at)), offsets, bytes };
}

function storedTexts(cells: CodedTexts): object[] {
  const { codes, texts, otherwise } = cells;
  if (!texts.stored) return [spelledTexts(Array.from(plainCells(cells)))];
  return [{ codes, ...texts.stored }, ...(otherwise ? storedTexts(otherwise) : [])];
}

/** As native/binding/text.cpp reads it. */
function nativeColumn(cells: ColumnCells, { type }: Column): object {
  if ('codes' in cells) return { texts: storedTexts(cells) };
  if (cells instanceof Uint8Array) return { flags: cells };
  if (cells instanceof Int32Array) return { integers: cells };
  if (cells instanceof Float32Array) return { floats: cells };
  if (cells instanceof Float64Array)
    return type === 'float32' ? { floats: new Float32Array(cells) } : { doubles: cells };
  if (cells.some((cell) => cell !== null && typeof cell !== 'number'))
    return { texts: [spelledTexts(cells)] };
  return nativeColumn(
    Float64Array.from(cells, (cell) => (cell as number | null) ?? NaN),
    { name: '', type },
  );
}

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
    const columns = this.#columns.map((column, at) => nativeColumn(cells[at]!, column));
    const fields = { rows, columns, guards: !this.#exact };
    const { bytes, guarded } = this.#host.call<{ bytes: Buffer; guarded: number }>('spellCsv', fields);
    this.guarded += guarded;
    return bytes;
  }
}

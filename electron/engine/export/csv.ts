import { GUARD, needsGuard } from '../../common/csv-guard.ts';
import { formatFloat32 } from '../../common/datasets/profile.ts';
import type { Cell, Column, ColumnType, Row } from '../../common/table.ts';

const NEEDS_QUOTES = /[",;\t\r\n]|^[\s#]|\s$|^$/;

function quoted(text: string): string {
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function fieldWriter(type: ColumnType, text: (cell: string) => string): (cell: Cell) => string {
  return (cell) => {
    if (typeof cell === 'string') return text(cell);
    if (cell === null || Number.isNaN(cell)) return '';
    return type === 'float32' ? formatFloat32(Number(cell)) : String(cell);
  };
}

/** Unless `exact`, text that a spreadsheet would take for a formula gets an apostrophe before it. */
export class CsvEncoder {
  readonly header: string;
  /** How many cells have got an apostrophe. */
  guarded = 0;
  readonly #writers: ((cell: Cell) => string)[];

  constructor(columns: Column[], exact: boolean) {
    const text = (cell: string): string => {
      if (exact || !needsGuard(cell)) return quoted(cell);
      this.guarded++;
      return quoted(GUARD + cell);
    };
    this.#writers = columns.map(({ type }) => fieldWriter(type, text));
    this.header = `${columns.map(({ name }) => text(name)).join(',')}\n`;
  }

  encode(rows: readonly Row[]): string {
    const writers = this.#writers;
    let text = '';
    for (const row of rows) {
      text += writers[0]!(row[0] ?? null);
      for (let at = 1; at < writers.length; at++) text += `,${writers[at]!(row[at] ?? null)}`;
      text += '\n';
    }
    return text;
  }
}

import type { Cell, Column, ColumnType, Row } from '../../common/table.ts';

const NEEDS_QUOTES = /[",;\t\r\n]|^[\s#]|\s$|^$/;
/** What a spreadsheet would run. It takes the full-width signs too. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;
const SIGNED_NUMBER = /^[+-](\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function quoted(text: string): string {
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function defused(text: string): string {
  return quoted(FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text);
}

/** The fewest digits that read back as the same float32: 0.1, and not 0.10000000149011612. */
export function float32Text(value: number): string {
  if (Number.isInteger(value * 8) && Math.abs(value) < 1e6) return String(value);
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

function fieldWriter(type: ColumnType, exact: boolean): (cell: Cell) => string {
  const text = exact ? quoted : defused;
  return (cell) => {
    if (typeof cell === 'string') return text(cell);
    if (cell === null || Number.isNaN(cell)) return '';
    return type === 'float32' ? float32Text(Number(cell)) : String(cell);
  };
}

/** Unless `exact`, text that a spreadsheet would take for a formula gets an apostrophe before it. */
export class CsvEncoder {
  readonly header: string;
  readonly #writers: ((cell: Cell) => string)[];

  constructor(columns: Column[], exact: boolean) {
    this.#writers = columns.map(({ type }) => fieldWriter(type, exact));
    this.header = `${columns.map(({ name }) => fieldWriter('text', exact)(name)).join(',')}\n`;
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

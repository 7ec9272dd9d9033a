import { InputError } from '../../../common/errors.ts';
import type { Column } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';
import { nameRank, normalName, type Meaning } from './column-names.ts';
import type { Layout } from './layout.ts';
import { columnOf } from './table.ts';

/** The columns of a table, with what the sample shows of each. They count from 0. */
export class Columns {
  readonly file: string;
  readonly #layout: Layout;
  readonly #taken = new Set<number>();

  constructor(file: string, layout: Layout) {
    this.file = file;
    this.#layout = layout;
  }

  get hasNames(): boolean {
    return this.#layout.names.some((name) => /\D/.test(name));
  }

  cells(column: number): string[] {
    return columnOf(this.#layout.rows, column);
  }

  title(column: number): string {
    return this.#layout.names[column] || `column ${column + 1}`;
  }

  /** For a message. */
  describe(column: number): string {
    return this.#layout.names[column] ? quoted(this.title(column)) : this.title(column);
  }

  isNamed(column: number, meaning: Meaning): boolean {
    return nameRank(this.#layout.names[column]!, meaning) >= 0;
  }

  /** Those that have no role yet, but for empty ones and the row numbers of pandas, R and Spark. */
  get free(): number[] {
    const { names } = this.#layout;
    const hasHeader = names.some(Boolean);
    return [...names.keys()].filter((column) => {
      if (this.#taken.has(column)) return false;
      if (!names[column] && this.cells(column).every((cell) => cell === '')) return false;
      const isIndexName = /^(|unnamed\d+|index|idx|s?no|nr|indexlevel\d|row|rownames?|rowid|rownumber)$/.test(
        normalName(names[column]!),
      );
      return !(hasHeader && column <= 1 && names.length > 2 && isIndexName && this.isUnique(column));
    });
  }

  isUnique(column: number): boolean {
    return new Set(this.cells(column)).size === this.#layout.rows.length;
  }

  take<T extends number | undefined>(column: T): T {
    if (column !== undefined) this.#taken.add(column);
    return column;
  }

  /** The free column whose name best says one of the meanings, which are tried in order. */
  named(...meanings: Meaning[]): number | undefined {
    const { free } = this;
    for (const meaning of meanings) {
      const rank = (column: number): number => nameRank(this.#layout.names[column]!, meaning);
      const best = free.filter((column) => rank(column) >= 0).toSorted((a, b) => rank(a) - rank(b))[0];
      if (best !== undefined) return best;
    }
    return undefined;
  }

  /** Takes the column that the user gave. */
  given(wanted: Column | null | undefined): number | undefined {
    if (wanted === undefined || wanted === null) return undefined;
    const column = this.#find(wanted);
    if (this.#taken.has(column))
      throw new InputError(`${this.file}: ${this.describe(column)} cannot have two roles.`);
    return this.take(column);
  }

  #find(wanted: Column): number {
    const { names } = this.#layout;
    if (typeof wanted === 'string') {
      if (names.includes(wanted)) return names.indexOf(wanted);
      const alike = names.findIndex(
        (name) => normalName(name) !== '' && normalName(name) === normalName(wanted),
      );
      if (alike >= 0) return alike;
    }
    const position = /^\d+$/.test(String(wanted)) ? Number(wanted) : 0;
    if (position >= 1 && position <= names.length) return position - 1;
    const known = names.some(Boolean)
      ? `Its columns are ${names
          .slice(0, 30)
          .map((_, column) => this.describe(column))
          .join(', ')}`
      : `It has no header, so give a position from 1 to ${names.length}`;
    throw new InputError(`${this.file} has no column ${quoted(String(wanted))}. ${known}.`);
  }
}

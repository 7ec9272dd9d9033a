// Finds the header and the first row of data among the titles, comments and blank rows that people leave.
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, type ReadingOptions } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';
import { looksMissing, looksNumeric } from '../values/numbers.ts';
import { columnTitle, isKnownName, isSureName, namesBothEnds } from './column-names.ts';
import { hasLetterNames, judgeFirstRow, judgeKnownNames, resemblesData, shapeOf } from './first-row.ts';
import {
  checkColumnCount,
  columnOf,
  countsRows,
  filledWidth,
  isMeasure,
  mostly,
  usualWidth,
  type Table,
  type TextRow,
} from './table.ts';

const ROWS_ABOVE_DATA = 60;
const TITLES_LIKE_DATA = 10;

export interface Layout {
  /** One for each column; empty where there is none. */
  names: string[];
  /** The row that gave the names, if one did. */
  header?: TextRow;
  /** For the user, if the first row may not be what it was taken for. */
  doubt?: string;
  firstLine: number;
  /** The sample's rows of data. */
  rows: TextRow[];
  /** Whether a marked line that has the shape of a row is a comment. Unknown when absent. */
  comments?: boolean;
  /** Whether a row has the shape of the data, once a comment's mark is taken off. */
  fits(row: TextRow): boolean;
  /** Whether a short row lacks a cell other than its last, so that the rest stand in the wrong columns. */
  isShifted(row: TextRow): boolean;
}

function unmarked(row: TextRow): TextRow {
  if (!row.marked) return row;
  const first = row.cells[0]!.replace(/^(#+|%+|\/\/)\s*/, '');
  return { ...row, cells: first === '' ? row.cells.slice(1) : row.cells.with(0, first) };
}

function isDecoration({ cells }: TextRow): boolean {
  return cells[0]!.startsWith('```') || cells.every((cell) => /^(:?[-=]{3,}:?)?$/.test(cell));
}

/** Such as "Exported:, 2024-01-31". */
function isCaption({ cells }: TextRow): boolean {
  return cells[0]?.endsWith(':') ?? false;
}

class Finder {
  doubt: string | undefined;
  readonly #file: string;
  readonly #rows: TextRow[];
  readonly #isSpaced: boolean;
  readonly #width: number;
  readonly #measures: number[];

  constructor(file: string, rows: TextRow[], isSpaced: boolean) {
    this.#isSpaced = isSpaced;
    this.#file = file;
    this.#rows = rows;
    const plain = rows.filter((row) => !row.marked);
    const wide = plain.filter((row) => filledWidth(row) > 1 && !isCaption(row));
    this.#width = usualWidth(wide.length > 0 ? wide : plain, filledWidth).width;
    checkColumnCount(file, this.#width);
    const usual = plain.filter((row) => filledWidth(row) === this.#width);
    const late = usual.slice(Math.min(Math.floor(usual.length / 2), ROWS_ABOVE_DATA));
    this.#measures = Array.from({ length: Math.min(this.#width, 32) }, (_, column) => column).filter(
      (column) => mostly(columnOf(late, column), isMeasure),
    );
  }

  fits(row: TextRow): boolean {
    const { cells } = row;
    if (cells.length < Math.min(this.#width, 2) || isCaption(row)) return false;
    if (cells.filter(Boolean).length < Math.min(this.#width, 2)) return false;
    if (this.#measures.length === 0)
      return cells.length >= this.#width && filledWidth(row) <= this.#width + 1;
    const measures = this.#measures.map((column) => cells[column]).filter((cell) => cell !== undefined);
    if (cells.length !== this.#width && filledWidth(row) !== this.#width)
      return measures.some(isMeasure) && measures.every((cell) => isMeasure(cell) || looksMissing(cell));
    return measures.some(isMeasure) || measures.every(looksMissing);
  }

  header(wanted: boolean | undefined): TextRow | undefined {
    if (wanted === false) return undefined;
    const top = this.#rows.slice(0, this.#rows.findIndex((row) => !row.marked) + ROWS_ABOVE_DATA);
    const firstData = top.findIndex(
      (row) => !row.marked && this.fits(row) && row.cells.some(isMeasure) && filledWidth(row) >= this.#width,
    );
    const above = firstData < 0 ? top : top.slice(0, firstData);
    const header =
      this.#byNames(above) ??
      this.#underTitles(top) ??
      this.#besideIndex(above) ??
      this.#byContrast(above, firstData >= 0) ??
      this.#inComment();
    const fitting = top.filter((row) => !row.marked && this.fits(row));
    // A title may have the shape of a row of words.
    const [title, next] = fitting;
    const isTitled =
      next &&
      hasLetterNames(next) &&
      !resemblesData(title!, this.#below(title!)) &&
      !resemblesData(next, this.#below(next)) &&
      title!.cells[0]!.length > 1;
    const first = header ?? (isTitled ? next : title);
    if (!first || wanted || first.marked || !this.fits(first)) return first;

    const verdict = (header ? judgeKnownNames : judgeFirstRow)(first, this.#below(first));
    const row = `line ${first.line} (${quoted(first.cells.join(', '))})`;
    if (verdict === 'likely-header')
      this.doubt = `line ${first.line} was read as the header, but may be data.`;
    if (verdict === 'likely-data') this.doubt = `${row} was read as data, but may be a header.`;
    if (verdict !== 'unknown') return verdict.endsWith('header') ? first : undefined;
    throw new AmbiguousInput({
      message: `${this.#file}: ${row} could be a header or data: its cells are unlike those below. Which is it?`,
      option: 'header',
      choices: [
        { label: 'It names the columns', value: true },
        { label: 'It is data', value: false },
      ],
    });
  }

  #below(row: TextRow): TextRow[] {
    return this.#rows.filter(({ line, marked }) => line > row.line && !marked);
  }

  #isWideEnough(row: TextRow): boolean {
    return row.cells.length >= this.#width - 1 && filledWidth(row) >= Math.min(2, this.#width);
  }

  /** The row with the most names that headers are known to use. */
  #byNames(rows: TextRow[]): TextRow | undefined {
    const known = (row: TextRow): number => new Set(row.cells.slice(0, 64).filter(isKnownName)).size;
    const candidates = rows
      .map((row) => (this.#headsRowNumbers(row) ? { ...row, cells: row.cells.with(0, '') } : unmarked(row)))
      .filter((row) => (row.marked ? filledWidth(row) === this.#width : this.#isWideEnough(row)))
      .filter((row) => known(row) >= Math.min(2, this.#width) && !row.cells.slice(0, 2).some(looksNumeric))
      .filter((row) => !row.cells.some((cell) => cell.endsWith(':')))
      .filter(
        (row) =>
          !this.fits(row) || (judgeKnownNames(row, this.#below(row)) !== 'data' && !this.#followsData(row)),
      );
    const score = (row: TextRow): number =>
      known(row) + (row.marked ? 0 : 100) + (filledWidth(row) === this.#width ? 10 : 0);
    return candidates.toSorted((a, b) => score(b) - score(a))[0];
  }

  /** In a table of words, any row may happen to hold names such as `parent` and `child`. */
  #followsData(row: TextRow): boolean {
    if (row.marked || row.cells.slice(0, 2).every(isSureName)) return false;
    const above = this.#rows.filter((other) => other.line < row.line && !other.marked && this.fits(other));
    return above.some((other) => resemblesData(other, this.#below(other)));
  }

  /** The unnamed index of pandas leaves the first cell of the header empty. */
  #besideIndex(rows: TextRow[]): TextRow | undefined {
    const row = rows.at(-1);
    const isNamed =
      row?.cells[0] === '' && row.cells.length === this.#width && row.cells.slice(1).every(Boolean);
    return isNamed && countsRows(columnOf(this.#below(row), 0)) ? row : undefined;
  }

  #headsRowNumbers(row: TextRow): boolean {
    return (
      !this.#isSpaced &&
      row.cells[0] === '#' &&
      row.cells.length === this.#width &&
      this.#width > 2 &&
      countsRows(columnOf(this.#below(row), 0))
    );
  }

  /** A title such as "Report,Q1,2024" has the types of a row, but known names below it give it away. */
  #underTitles(top: TextRow[]): TextRow | undefined {
    const plain = top.filter((row) => !row.marked).slice(0, TITLES_LIKE_DATA + 1);
    const at = plain.findIndex(
      (row) => !this.fits(row) && this.#isWideEnough(row) && row.cells.filter(isKnownName).length > 1,
    );
    if (at < 0) return undefined;
    const shapes = new Set(columnOf(this.#below(plain[at]!), 0).map(shapeOf));
    const areTitles = plain.slice(0, at).every(({ cells }) => !shapes.has(shapeOf(cells[0]!)));
    return areTitles && shapes.size > 0 ? plain[at] : undefined;
  }

  /** The last comment above the data, if it has a word for each column and is not spaced like a sentence. */
  #inComment(): TextRow | undefined {
    const comment = this.#rows[this.#rows.findIndex((row) => !row.marked) - 1];
    const row = comment && unmarked(comment);
    if (!row || filledWidth(row) !== this.#width || row.cells.some(isMeasure)) return undefined;
    const isTight = !this.#isSpaced && /^#\p{L}/u.test(comment.cells[0]!) && this.#measures.length > 0;
    const isNamed = namesBothEnds(row.cells) && !resemblesData(row, this.#below(row));
    return isTight || isNamed ? row : undefined;
  }

  /** Words above columns of numbers. */
  #byContrast(rows: TextRow[], hasMeasures: boolean): TextRow | undefined {
    if (!hasMeasures) return undefined;
    const candidates = rows.filter(
      (row) =>
        !row.marked &&
        !isCaption(row) &&
        !this.fits(row) &&
        row.cells.length >= this.#width &&
        filledWidth(row) <= this.#width + 1,
    );
    const words = (row: TextRow): number =>
      new Set(row.cells.filter((cell) => cell && !isMeasure(cell))).size;
    const header = candidates.findLast((row) => words(row) === Math.max(...candidates.map(words)));
    if (!header || words(header) < Math.min(this.#width, Math.max(2, this.#width / 2))) return undefined;
    const textual = header.cells.some((_, column) => column < 2 && !this.#measures.includes(column));
    return textual && !hasLetterNames(header) && resemblesData(header, this.#below(header))
      ? undefined
      : header;
  }
}

function namesUnder(file: string, header: TextRow, rows: TextRow[]): string[] {
  const names = header.cells.map(columnTitle);
  const usual = usualWidth(rows, filledWidth).width;
  if (usual <= names.length) return names.slice(0, Math.max(filledWidth(header), ...rows.map(filledWidth)));
  // R and pandas number their rows, but do not name that column.
  if (usual === names.length + 1 && rows.length > 1 && countsRows(columnOf(rows, 0))) return ['', ...names];
  throw new InputError(
    `${file}: the header on line ${header.line} names ${names.length} columns, but line ${rows.find((row) => filledWidth(row) === usual)!.line} and most others have ${usual} fields. If a value holds the separator, as a decimal comma does, put it in quotes. If each line is a list, give --layout lists.`,
  );
}

function widthWithoutHeader(rows: TextRow[]): number {
  const usual = Math.min(
    usualWidth(rows, ({ cells }) => cells.length).width,
    Math.max(...rows.map(filledWidth)),
  );
  const wider = rows.filter((row) => filledWidth(row) > usual);
  const someHaveWeights =
    usual === 2 &&
    wider.length > 0 &&
    wider.every((row) => filledWidth(row) === 3 && looksNumeric(row.cells[2]!));
  return someHaveWeights ? 3 : usual;
}

function shiftTest(rows: TextRow[], width: number): Layout['isShifted'] {
  const full = rows.filter(({ cells }) => cells.length >= width);
  const sortOf = (cell: string): string =>
    /^-?\d+$/.test(cell) ? 'whole' : /^-?\d+[.,]\d+$/.test(cell) ? 'fraction' : 'text';
  const columns = Array.from({ length: Math.min(width, 32) }, (_, column) => {
    const values = new Set(columnOf(full, column));
    const sorts = new Set([...values].map(sortOf));
    const isFew = column > 1 && sorts.has('text') && values.size <= Math.max(1, full.length / 10);
    return { values, sorts, isFew };
  });
  const belongsNext = (cell: string, at: number): boolean => {
    const [own, next, sort] = [columns[at]!, columns[at + 1]!, sortOf(cell)];
    if (cell === '' || own.values.has(cell)) return false;
    const isNumber = sort !== 'text' && (at < 2 || own.sorts.has('text'));
    return (
      (next.isFew && next.values.has(cell)) || (isNumber && !own.sorts.has(sort) && next.sorts.has(sort))
    );
  };
  return (row) =>
    width > 2 && filledWidth(row) < width && row.cells.slice(0, columns.length - 1).some(belongsNext);
}

export function filledRows(table: Table, options: ReadingOptions): TextRow[] {
  return table.sample.filter(
    (row) => filledWidth(row) > 0 && row.line > (options.skipLines ?? 0) && !isDecoration(row),
  );
}

export function findLayout(file: string, table: Table, options: ReadingOptions): Layout {
  const filled = filledRows(table, options);
  if (table.names) {
    if (filled.length === 0) throw new InputError(`${file} has no rows of data.`);
    return {
      names: table.names.map(columnTitle),
      firstLine: (options.skipLines ?? 0) + 1,
      rows: filled,
      fits: () => true,
      isShifted: () => false,
    };
  }
  // Hashtags and the like: ids that begin with a comment's mark in the second column too.
  const idsAreMarked = filled.some(
    ({ cells: [first, second] }) => /^[#%][\p{L}\d_]+$/u.test(second ?? '') && !/^[#%]( |$)/.test(first!),
  );
  const comments = options.comments ?? (idsAreMarked ? false : undefined);
  const isData = (row: TextRow): boolean =>
    comments === false && (options.comments === false || /^[#%][^\s#%]/.test(row.cells[0]!));
  const candidates = filled.map((row) => (row.marked && isData(row) ? { ...row, marked: false } : row));

  const finder = new Finder(file, candidates, table.separator === 'space');
  const header = finder.header(options.header);
  const below = candidates.filter((row) => !row.marked && row.line > (header?.line ?? 0));
  // Under a header, only a row of units is passed over: a faulty row is reported for its fault.
  const isUnits = (row: TextRow): boolean =>
    !finder.fits(row) && !resemblesData(row, below.slice(1)) && below.length > 2;
  const first =
    options.header === false && options.skipLines !== undefined
      ? 0
      : header
        ? Number(below.length > 0 && isUnits(below[0]!))
        : below.findIndex(
            (row) => finder.fits(row) || (!isCaption(row) && resemblesData(row, below.slice(-2))),
          );
  const rows = below.slice(Math.max(0, first));
  if (rows.length === 0) throw new InputError(`${file} has ${header ? 'a header but ' : ''}no rows of data.`);

  const names = header ? namesUnder(file, header, rows) : Array<string>(widthWithoutHeader(rows)).fill('');
  checkColumnCount(file, names.length);
  const fits = (row: TextRow): boolean => {
    const bare = unmarked(row);
    return (
      !/^(#+|%+|\/\/)(\s|$)/.test(row.cells[0]!) &&
      filledWidth(bare) === names.length &&
      finder.fits(bare) &&
      (bare.cells.every(isMeasure) ||
        resemblesData(bare, rows) ||
        row.line > rows[0]!.line ||
        names.length > 2)
    );
  };
  const isShifted = shiftTest(rows, names.length);
  const sound = rows.filter((row) => row.cells.length >= names.length || !isShifted(row));
  return {
    names,
    header,
    doubt: finder.doubt,
    firstLine: rows[0]!.line,
    rows: sound,
    comments,
    fits,
    isShifted,
  };
}

// What the first rows show of each column. This is all that the roles are weighed on.
import { currencyOf, looksMissing, looksNumeric, roughNumber, withoutBraces } from '../../values/numbers.ts';
import { DAY, readings, spellsDate, timeOfDay } from '../../../../common/datasets/dates.ts';
import { looksLikeDate } from '../../values/times.ts';
import { columnOf, countsRows, mostly, type TextRow } from '../table.ts';
import { countsByCode, weighKinship, type CodedColumn, type Kinship } from './kinship.ts';

/** `moments` are numbers that could be times since 1970 or YYYYMMDD. `marks` are such as the arrow of `a -> b`. */
export type Content = 'empty' | 'dates' | 'moments' | 'fractions' | 'integers' | 'marks' | 'words';

export interface ColumnProfile extends CodedColumn {
  /** From 0. */
  position: number;
  /** Empty if it has none. */
  name: string;
  example: string;
  content: Content;
  /** Of the sample's cells, if they are numbers. */
  numbers: number[];
  /** Whether many of them have two decimals, and none has more. */
  isInCents: boolean;
  hasCurrency: boolean;
  /** Where it holds only dates, or only times of day. */
  partOfTime?: 'day' | 'clock';
  /** Whether the cells are NetworkX's dictionaries, as only an edge list's are. */
  isInBraces: boolean;
  meanLength: number;
  countsRows: boolean;
  /** The rows that have a code, and how many different ones they have. */
  rows: number;
  distinct: number;
}

/** Fewer rows than this may all differ, or have few values, by chance. */
export const ROWS_TO_TELL = 20;

/** The codes of some columns over more rows than the sample has, by position. */
export type Survey = Map<number, Int32Array>;

export function isEpoch(number: number): boolean {
  return (number > 3e8 && number < 4e9) || (number > 3e11 && number < 4e12);
}

export function isFraction(cell: string): boolean {
  const number = roughNumber(cell);
  // 1.234 and 1,234 may be grouped thousands, and 9606.0001 is as likely an id.
  return !Number.isInteger(number) && Math.abs(number) < Infinity && !/^[1-9]\d{0,2}[.,]\d{3}$/.test(cell);
}

function contentOf(cells: string[]): Content {
  if (cells.every(looksMissing)) return cells.every((cell) => cell === '-') ? 'marks' : 'empty';
  if (mostly(cells, looksNumeric)) {
    const isMoment = (number: number): boolean => isEpoch(number) || spellsDate(number);
    if (mostly(cells, (cell) => isMoment(roughNumber(cell)), 0.9)) return 'moments';
    return mostly(cells, isFraction, 0.1) ? 'fractions' : 'integers';
  }
  if (mostly(cells, looksLikeDate)) return 'dates';
  return cells.every((cell) => /^(<?[-=]+>?|[→↔])$/.test(cell)) ? 'marks' : 'words';
}

function partOfTime(cells: string[], content: Content): ColumnProfile['partOfTime'] {
  if (content === 'words')
    return mostly(cells, (cell) => !Number.isNaN(timeOfDay(cell))) ? 'clock' : undefined;
  const isDay = (cell: string): boolean =>
    content === 'dates' ? Object.values(readings(cell)).every((time) => !(time % DAY)) : cell.length <= 8;
  return (content === 'dates' || content === 'moments') && cells.every(isDay) ? 'day' : undefined;
}

function withCodes(
  profile: Omit<ColumnProfile, 'codes' | 'density' | 'rows' | 'distinct'>,
  codes: Int32Array,
): ColumnProfile {
  const counts = countsByCode(codes);
  const distinct = counts.reduce((sum, count) => sum + Number(count > 0), 0);
  const { numbers } = profile;
  const span =
    numbers.reduce((a, b) => Math.max(a, b), -Infinity) - numbers.reduce((a, b) => Math.min(a, b), Infinity);
  return {
    ...profile,
    codes,
    rows: counts.reduce((sum, count) => sum + count, 0),
    distinct,
    density: numbers.length === 0 ? 0 : Math.min(1, distinct / (span + 1)),
  };
}

export function profileColumns(names: string[], rows: TextRow[]): ColumnProfile[] {
  const known = new Map([['', -1]]);
  const codeOf = (cell: string): number => known.get(cell) ?? known.set(cell, known.size - 1).get(cell)!;
  return names.map((name, position) => {
    const cells = columnOf(rows, position).map((cell) => (cell === '{}' ? '' : withoutBraces(cell)));
    const content = contentOf(cells);
    const holdsNumbers = content === 'integers' || content === 'fractions' || content === 'moments';
    const profile = {
      position,
      name,
      content,
      example: cells.find(Boolean) ?? '',
      numbers: holdsNumbers ? cells.map(roughNumber).filter(Number.isFinite) : [],
      isInCents:
        holdsNumbers &&
        mostly(cells, (cell) => /[.,]\d\d$/.test(cell), 0.3) &&
        !cells.some((cell) => /\.\d{3,}$/.test(cell)),
      hasCurrency: holdsNumbers && mostly(cells, (cell) => currencyOf(cell) !== ''),
      partOfTime: partOfTime(cells, content),
      isInBraces: /^\{['}]/.test(rows[0]?.cells[position] ?? ''),
      meanLength: cells.reduce((sum, cell) => sum + cell.length, 0) / cells.length,
      countsRows: cells.length > 1 && countsRows(cells),
    };
    return withCodes(profile, Int32Array.from(cells, codeOf));
  });
}

/** The first rows of a sorted file may all be one user's, so ids are judged on a survey where there is one. */
export function withSurvey(columns: ColumnProfile[], survey: Survey): ColumnProfile[] {
  return columns.map((column) =>
    survey.has(column.position) ? withCodes(column, survey.get(column.position)!) : column,
  );
}

export function isNumeric({ content }: ColumnProfile): boolean {
  return content === 'integers' || content === 'fractions';
}

export function isUnique({ rows, distinct }: ColumnProfile): boolean {
  return rows > 1 && distinct === rows;
}

/** Small numbers, as ratings and flags are. */
export function isScale({ numbers }: ColumnProfile): boolean {
  return numbers.length > 0 && numbers.every((number) => Math.abs(number) <= 10);
}

/** Whether nothing in its cells speaks against ids. Long numbers may be ids or times. */
export function mayHoldIds({ content }: ColumnProfile): boolean {
  return content === 'words' || content === 'integers' || content === 'moments';
}

/** Whether it looks more like ids than like ratings, times or a few classes. */
export function isIdLike(column: ColumnProfile): boolean {
  const isClasses = column.rows >= ROWS_TO_TELL && column.distinct <= 5;
  return (column.content === 'words' || column.content === 'integers') && !isScale(column) && !isClasses;
}

export function kinshipOf(a: ColumnProfile, b: ColumnProfile): Kinship {
  // Only one of them was surveyed, so their codes cannot be compared.
  if (a.codes.length !== b.codes.length) return { verdict: 'unclear', overlap: 0, isClosed: false, loops: 0 };
  const rows = a.numbers.length;
  const isInOrder = rows === b.numbers.length && a.numbers.every((number, at) => number < b.numbers[at]!);
  // The items of the first few users are above their ids by chance.
  const highest = Math.max(...a.numbers);
  return weighKinship(a, b, isInOrder ? b.numbers.filter((number) => number <= highest).length : 0);
}

/** Among their first rows. */
export function distinctPairs(a: ColumnProfile, b: ColumnProfile): number {
  return new Set(Array.from(a.codes.subarray(0, 50_000), (code, row) => code * 2 ** 21 + b.codes[row]!)).size;
}

/** Whether an id always comes with the same value, as an item does with its price, often enough to tell. */
export function determines(ids: ColumnProfile, values: ColumnProfile): boolean {
  const seen = new Map<number, number>();
  const rows = Math.min(ids.codes.length, values.codes.length);
  for (let row = 0; row < rows; row++) {
    const [id, value] = [ids.codes[row]!, values.codes[row]!];
    if ((seen.get(id) ?? value) !== value) return false;
    seen.set(id, value);
  }
  return values.distinct > 1 && rows - seen.size >= 8;
}

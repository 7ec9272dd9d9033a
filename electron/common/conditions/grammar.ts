// A condition is text wherever it is typed, sent or stored. docs/reference/import-rules.md gives the grammar.
// It is read against a table's columns, so that a title may hold spaces and signs with no quoting.
import { parseTimeBound } from '../datasets/dates.ts';
import { InputError } from '../errors.ts';
import { distinctTitles, findColumn, listColumns, requireColumn, type ColumnInfo } from './columns.ts';

const ORDERS = ['>=', '<=', '>', '<'] as const;
const PRESENCE = ['is missing', 'is present'] as const;
export type Test = (typeof ORDERS)[number] | '=' | '!=' | '~' | (typeof PRESENCE)[number];

export interface Condition {
  column: ColumnInfo;
  test: Test;
  /** Any of these, as typed. Only `=` and `!=` take several. */
  values: string[];
  /** In place of values: another cell of the same row, times a number. */
  other?: { column: ColumnInfo; factor: number };
  /** All that followed the sign, with its bars and quotes. */
  written?: string;
}

const SIGN = /[<>!]=|[<>=~]|(?<=\s)is (?:missing|present)\s*$/gi;
const QUOTED = String.raw`"(?:[^"\\]|\\[^])*"`;
const IN_QUOTES = new RegExp(`^${QUOTED}$`);
const IN_BRACKETS = /^\[(?:[^\]\\]|\\[^])*\]$/;
const ALTERNATIVE = new RegExp(String.raw`\|(\s*${QUOTED}\s*(?=\||$)|[^|]*)`, 'g');
const FACTOR = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const PRODUCT = new RegExp(String.raw`^(${FACTOR})\s*\*\s*([^]+)$|^([^]+?)\s*\*\s*(${FACTOR})$`, 'i');

export function testsFor({ type }: ColumnInfo): Test[] {
  return type === 'text' ? ['=', '!=', '~', ...PRESENCE] : [...ORDERS, '=', '!=', ...PRESENCE];
}

export function takesValue(test: Test): boolean {
  return !test.startsWith('is');
}

/** NaN unless the whole text is a number. */
export function numberOf(text: string): number {
  return Number(text.trim() || NaN);
}

function unwrapped(text: string, ...wrappings: RegExp[]): string {
  return wrappings.some((one) => one.test(text)) ? text.slice(1, -1).replace(/\\([\\"\]])/g, '$1') : text;
}

function columnNamed(columns: readonly ColumnInfo[], name: string): ColumnInfo | undefined {
  return findColumn(columns, name) ?? findColumn(columns, unwrapped(name, IN_BRACKETS, IN_QUOTES));
}

/** Beside numbers, a word that is no number can only be a column. Beside text it must be marked as one. */
function otherOf(columns: readonly ColumnInfo[], { type }: ColumnInfo, written: string): Condition['other'] {
  if (IN_QUOTES.test(written) || (type !== 'text' && !Number.isNaN(numberOf(written)))) return undefined;
  const whole = columnNamed(columns, written);
  const isMarked = IN_BRACKETS.test(written) || (whole?.end !== undefined && written.includes('.'));
  if (type === 'text' || whole)
    return whole && (type !== 'text' || isMarked) ? { column: whole, factor: 1 } : undefined;
  const [, before, second, first, after] = PRODUCT.exec(written) ?? [];
  const name = second ?? first;
  if (name === undefined) return undefined;
  return {
    column: columnNamed(columns, name) ?? requireColumn(columns, name),
    factor: Number(before ?? after),
  };
}

function check({ column, test, values, other }: Condition, columns: readonly ColumnInfo[]): void {
  const holds = (one: ColumnInfo): string => `${one.title} holds ${one.type === 'text' ? 'text' : 'numbers'}`;
  const fitting = (): string => listColumns(columns.filter((one) => testsFor(one).includes(test)));
  if (!testsFor(column).includes(test))
    throw new InputError(`${holds(column)}, so "${test}" does not apply. It applies to: ${fitting()}.`);
  if (other && (other.column.type === 'text') !== (column.type === 'text'))
    throw new InputError(`${holds(column)} and ${holds(other.column)}, so they cannot be compared.`);
  for (const value of column.type === 'text' ? [] : values) {
    if (column.isMoment && /^(\d{4}){1,2}$/.test(value))
      throw new InputError(`${value} would be seconds since 1970. Write a date as 2024-01-31.`);
    if (column.isMoment) parseTimeBound(value, 'minTime');
    else if (Number.isNaN(numberOf(value)))
      throw new InputError(
        `${holds(column)}, and "${value}" is not one, nor a column. There are: ${listColumns(columns)}.`,
      );
  }
}

/** A title may hold a sign itself, as "Matches of a->b" does, so the first sign that follows a whole title counts. */
export function parseCondition(text: string, columns: readonly ColumnInfo[]): Condition {
  const signs = [...text.matchAll(SIGN)];
  const left = ({ index }: RegExpExecArray): string => text.slice(0, index).trim();
  const sign = signs.find((one) => columnNamed(columns, left(one))) ?? signs[0];
  if (!sign)
    throw new InputError(
      `"${text}" is not a condition. Write a column, one of = != < <= > >= ~, and a value, such as "year >= 1990".`,
    );
  const column =
    columnNamed(columns, left(sign)) ?? requireColumn(columns, unwrapped(left(sign), IN_BRACKETS, IN_QUOTES));
  const test = sign[0].trim().toLowerCase() as Test;
  const written = text.slice(sign.index + sign[0].length).trim();
  const isEquality = test === '=' || test === '!=';
  if (!takesValue(test)) return { column, test, values: [] };
  if (isEquality && written === '')
    return { column, test: test === '=' ? 'is missing' : 'is present', values: [] };

  const other = test === '~' ? undefined : otherOf(columns, column, written);
  const parts = isEquality
    ? Array.from(`|${written}`.matchAll(ALTERNATIVE), ([, part]) => part!.trim())
    : [written];
  const values = other ? [] : parts.map((part) => unwrapped(part, IN_QUOTES));
  const condition = { column, test, values, other, written };
  check(condition, columns);
  return condition;
}

function bracketed(name: string): string {
  return `[${name.replace(/[\\\]]/g, '\\$&')}]`;
}

/** Text that reads back as the same condition, if `nameOf` gives names that find their columns. */
export function printCondition(
  { column, test, values, other }: Condition,
  nameOf = ({ fullTitle }: ColumnInfo): string => fullTitle,
): string {
  const isText = column.type === 'text';
  const spell = (name: string): string =>
    /^\p{L}([\p{L}\p{N} ()._-]*[\p{L}\p{N})])?$/u.test(name) && Number.isNaN(numberOf(name))
      ? name
      : bracketed(name);
  const quote = (value: string): string =>
    !isText || /^[\p{L}\p{N}]([\p{L}\p{N} _-]*[\p{L}\p{N}])?$/u.test(value)
      ? value
      : `"${value.replace(/["\\]/g, '\\$&')}"`;
  const right = other
    ? (other.factor === 1 ? '' : `${other.factor} * `) +
      (isText && !(other.column.end && nameOf(other.column).includes('.')) ? bracketed : spell)(
        nameOf(other.column),
      )
    : values.map(quote).join(' | ');
  return `${spell(nameOf(column))} ${test} ${right}`.trim();
}

/** With the titles that a table shows. Undefined if it no longer fits the columns. */
export function describeCondition(text: string, columns: readonly ColumnInfo[]): string | undefined {
  try {
    return printCondition(
      parseCondition(text, columns),
      (one) => distinctTitles(columns)[columns.indexOf(one)]!,
    );
  } catch {
    return undefined;
  }
}

// A condition is settled once for each distinct text, or turned into ranges of numbers, so a row costs one look-up.
import { CHUNK_LENGTH } from '../arrays.ts';
import type { CancelFlag } from '../cancel-flag.ts';
import { parseTimeBound } from '../datasets/dates.ts';
import { float32Bound } from '../datasets/float32.ts';
import { allTexts } from '../datasets/text-pages.ts';
import { InputError } from '../errors.ts';
import { formatScore } from '../format.ts';
import { exactCount, listSome, type ColumnInfo, type OpenColumn } from './columns.ts';
import { takesValue, type Condition, type Test } from './grammar.ts';
import { splitValues, TextIndex } from './texts.ts';

/** `marks` are those of the rows from `start` on. Sets the mark of each row that fails to 0. */
export type Sieve = (marks: Uint8Array, start: number) => void;

/** 1 for each outcome of a comparison that passes, by its place: missing, below, equal, above. */
export function outcomesOf(test: Test, missingPasses = false): Uint8Array {
  const passing = [
    test.includes('<') || test === '!=',
    test.endsWith('=') && test !== '!=',
    test.includes('>') || test === '!=',
  ];
  return Uint8Array.from([missingPasses, ...passing], Number);
}

function outcome(cell: number | bigint, low: number | bigint, high = low): number {
  return Number(cell < low) + 2 * (Number(cell >= low) & Number(cell <= high)) + 3 * Number(cell > high);
}

/** 1 for each text that has one of the values. Text that a cell holds just as it was written is not taken apart. */
function textsWith({ texts, setsOf, title }: OpenColumn, { values, written }: Condition): Uint8Array {
  const found = new Uint8Array(texts!.length);
  const isWhole = written !== undefined && written !== values[0] && !(setsOf && values.length > 1);
  const wanted = isWhole && texts!.codeOf(written) >= 0 ? [written] : values;
  const sets = setsOf ? splitValues(allTexts(texts!)) : [];
  for (const value of wanted) {
    const codes = [texts!.codeOf(value), ...sets.flatMap((set, code) => (set.includes(value) ? code : []))];
    for (const code of codes) if (code >= 0) found[code] = 1;
    // A misspelt value would otherwise exclude nothing, and say nothing.
    if (setsOf && codes.every((code) => code < 0))
      throw new InputError(
        `No ${setsOf} has "${value}" as its ${title.replace(`${setsOf}.`, '')}. The values are: ${listSome([...new Set(sets.flat())])}.`,
      );
  }
  return found;
}

function textSieve(column: OpenColumn, condition: Condition, cancel: CancelFlag): Sieve {
  const { test, values } = condition;
  const found =
    test === '~' ? new TextIndex(column.texts!, cancel).find(values[0]!) : textsWith(column, condition);
  // One place on, so that a missing cell has a place too.
  const passes = new Uint8Array(found.length + 1);
  passes[0] = Number(test === '!=' && column.setsOf !== undefined);
  found.forEach((mark, code) => (passes[code + 1] = Number(mark > 0 !== (test === '!='))));
  return (marks, start) => {
    const codes = column.read(start, marks.length);
    for (let at = 0; at < marks.length; at++) marks[at]! *= passes[codes[at]! + 1]!;
  };
}

/** The last number, from `inside` towards `outside`, that is shown as `inside` is. */
function lastShownAlike(inside: number, outside: number): number {
  const middle = (inside + outside) / 2;
  if (middle === inside || middle === outside) return inside;
  const isAlike = formatScore(middle) === formatScore(inside);
  return isAlike ? lastShownAlike(middle, outside) : lastShownAlike(inside, middle);
}

/** The cells that count as equal to a value: all of a day, or every score that is shown with those four digits. */
function rangeOf(column: OpenColumn, value: string): [low: number, high: number] {
  if (column.isMoment) return [parseTimeBound(value, 'minTime'), parseTimeBound(value, 'maxTime')];
  const typed = Number(value);
  const isNarrow = column.read(0, 0) instanceof Float32Array;
  if (!column.runId)
    return isNarrow ? [float32Bound(typed, 'least'), float32Bound(typed, 'most')] : [typed, typed];
  const reach = Math.abs(typed) / 1000;
  if (column.type === 'number' && Number.isFinite(typed) && formatScore(typed) === value)
    return [lastShownAlike(typed, typed - reach), lastShownAlike(typed, typed + reach)];
  return isNarrow ? [Math.fround(typed), Math.fround(typed)] : [typed, typed];
}

function numberSieve(column: OpenColumn, { test, values }: Condition): Sieve {
  const passes = outcomesOf(test, test === '!=' && column.setsOf !== undefined);
  const sieves = values.map((value): Sieve => {
    const [low, high] = rangeOf(column, value);
    const whole = /^\d+$/.test(value) ? BigInt(value) : low;
    return (marks, start) => {
      const cells = column.read(start, marks.length);
      if (!column.exact)
        for (let at = 0; at < marks.length; at++) marks[at]! *= passes[outcome(cells[at]!, low, high)]!;
      else
        cells.forEach((cell, at) => {
          marks[at]! *= passes[outcome(exactCount(column, cell, start + at) ?? cell, whole)]!;
        });
    };
  });
  if (test !== '=' || sieves.length === 1)
    return (marks, start) => sieves.forEach((sieve) => sieve(marks, start));
  return (marks, start) => {
    const given = marks.slice();
    marks.fill(0);
    for (const sieve of sieves) {
      const own = given.slice();
      sieve(own, start);
      for (let at = 0; at < marks.length; at++) marks[at]! |= own[at]!;
    }
  };
}

/** Cells as numbers, with NaN for the missing. Texts become codes of `like`, or −1 where it lacks them. */
export function asNumbers({ read, texts }: OpenColumn, like: OpenColumn): OpenColumn['read'] {
  if (!texts) return read;
  const codes = texts === like.texts ? undefined : allTexts(texts).map((text) => like.texts!.codeOf(text));
  return (start, count) =>
    new Float64Array(read(start, count)).map((code) => (code < 0 ? NaN : (codes?.[code] ?? code)));
}

function pairSieve(column: OpenColumn, test: Test, other: OpenColumn, factor: number): Sieve {
  const [passes, readLeft, readRight] = [
    outcomesOf(test),
    asNumbers(column, column),
    asNumbers(other, column),
  ];
  return (marks, start) => {
    const [left, right] = [readLeft(start, marks.length), readRight(start, marks.length)];
    for (let at = 0; at < marks.length; at++) marks[at]! *= passes[outcome(left[at]!, factor * right[at]!)]!;
  };
}

function presenceSieve({ read, texts }: OpenColumn, isWanted: boolean): Sieve {
  const least = texts ? 0 : -Infinity;
  return (marks, start) => {
    const cells = read(start, marks.length);
    for (let at = 0; at < marks.length; at++) if (cells[at]! >= least !== isWanted) marks[at] = 0;
  };
}

/** Passes the rows that pass every condition. It reads a chunk at a time, however many marks it is given. */
export function sieveOf(
  conditions: readonly Condition[],
  open: (column: ColumnInfo) => OpenColumn,
  cancel: CancelFlag,
): Sieve {
  const sieves = conditions.map((condition) => {
    const { test, other } = condition;
    const column = open(condition.column);
    if (other) return pairSieve(column, test, open(other.column), other.factor);
    if (!takesValue(test)) return presenceSieve(column, test === 'is present');
    return column.texts ? textSieve(column, condition, cancel) : numberSieve(column, condition);
  });
  return (marks, start) => {
    for (let first = 0; first < marks.length; first += CHUNK_LENGTH) {
      cancel.throwIfCancelled();
      for (const sieve of sieves) sieve(marks.subarray(first, first + CHUNK_LENGTH), start + first);
    }
  };
}

// Which columns are the time and the rating or the weight, where no name says so outright.
import type { DatasetKind } from '../../../../common/dataset.ts';
import type { ImportQuestion } from '../../../../common/import/options.ts';
import { roleNames } from '../../../../common/import/preview.ts';
import { nameRank, wordsOf } from '../column-names.ts';
import { isNamed } from './named-ends.ts';
import { signOfPrices } from './prices.ts';
import { determines, isNumeric, type ColumnProfile as Column } from './profile.ts';
import { describe, whichColumn } from './questions.ts';

const CLOCK_WORDS = /^(time|hour|clock|of|day|utc|gmt|local|(uhr)?zeit|heure|hora|ora|tijd)$/;

interface Finding {
  column?: Column;
  question?: ImportQuestion;
  warning?: string;
}

function isNamedAsId(column: Column): boolean {
  return isNamed(column, 'key') || /id$/i.test(column.name);
}

function hasWord({ name }: Column, meaning: 'value' | 'time' | 'measure'): boolean {
  return wordsOf(name).some((word) => word.length > 1 && nameRank(word, meaning) >= 0);
}

/** Money may weigh an edge, but says nothing of liking. */
function suits({ hasCurrency }: Column, kind: DatasetKind): boolean {
  return kind === 'graph' || !hasCurrency;
}

/** As "Time" is of "Date", and "Order time" of "Order date". "Watch time" is no such thing. */
export function isClockOf(clock: Column, day: Column): boolean {
  if (clock.partOfTime !== 'clock' || day.partOfTime !== 'day') return false;
  if (!clock.name) return clock.position === day.position + 1;
  const shared = wordsOf(day.name);
  return wordsOf(clock.name).every((word) => shared.includes(word) || CLOCK_WORDS.test(word));
}

/** A column that names the currency of each amount, and what to ask if it names several. */
export interface Currencies {
  column: Column;
  question: ImportQuestion;
}

/** The amounts may have been converted already, which only the user knows. */
export function findCurrencies(amount: Column, others: Column[]): Currencies[] {
  const choices = [amount, ...others.filter((other) => other !== amount && isNumeric(other))];
  return others
    .filter(({ name }) => wordsOf(name).some((word) => /^(currency|ccy|währung)$/.test(word)))
    .map((column) => {
      const message = `${describe(column)} names several currencies, so ${describe(amount)} may not add up. Which column is the weight?`;
      return { column, question: whichColumn('value', message, choices) };
    });
}

export function findTime(columns: Column[]): Column | undefined {
  return columns.find(
    (column) =>
      column.content === 'dates' ||
      (column.content === 'moments' &&
        !column.hasCurrency &&
        !isNamedAsId(column) &&
        !hasWord(column, 'value')),
  );
}

/** `ends` are absent for the cells of a matrix or of lists, whose layout makes them the values. */
export function valueByPosition(
  columns: Column[],
  kind: DatasetKind,
  separator: string | undefined,
  ends: Column[] | undefined,
): Finding {
  const numeric = columns
    .filter((column) => suits(column, kind))
    .filter((column) => column.numbers.length > 0 || (column.content === 'empty' && column.example !== ''));
  const column =
    kind === 'ratings' || numeric.length === 1 || numeric[0] === columns[0] ? numeric[0] : undefined;
  const doubt = column && ends && kind === 'ratings' && signOfPrices(column, ends);
  if (doubt) return { column, question: whichColumn('value', `${doubt}. Which is the rating?`, numeric) };
  const next = column && columns.find(({ position }) => position === column.position + 1);
  const isHalves = next?.numbers.includes(5) && next.numbers.every((digit) => digit === 0 || digit === 5);
  if (separator !== ',' || !isHalves || (next!.distinct === 1 && next!.rows === next!.codes.length))
    return { column };
  const message = `${describe(next!)} holds only 0 and 5, as if a decimal comma had split ${describe(column!)}. If so, put such numbers in quotes. If not, which column is the ${roleNames[kind].value}?`;
  return { column, question: whichColumn('value', message, numeric) };
}

/** Under a header that has none of the usual names for a rating or a weight. */
export function valueByContent(columns: Column[], kind: DatasetKind, ends: Column[]): Finding {
  const numeric = columns.filter(
    (column) =>
      isNumeric(column) &&
      suits(column, kind) &&
      !isNamedAsId(column) &&
      !hasWord(column, 'time') &&
      !(column.countsRows && column.rows > 5),
  );
  if (kind === 'graph') {
    const amounts = numeric.filter((column) => !isNamed(column, 'label') && !/^year$/i.test(column.name));
    const tests = [
      () => true,
      ({ name }: Column) => /amount/i.test(name) || wordsOf(name).includes('amt'),
      (column: Column) => hasWord(column, 'value'),
    ];
    return { column: tests.map((test) => amounts.filter(test)).find((found) => found.length === 1)?.[0] };
  }
  const column = numeric.find((one) => !hasWord(one, 'measure') || hasWord(one, 'value'));
  if (!column) return {};
  const described = ends.find((end) => determines(end, column));
  const doubt =
    numeric.length > 1
      ? 'several columns hold numbers, and their names do not tell'
      : described
        ? `${describe(column)} is the same wherever ${describe(described)} is, as a price or an age would be`
        : !hasWord(column, 'value') && signOfPrices(column, ends);
  if (doubt) return { column, question: whichColumn('value', `${doubt}. Which is the rating?`, numeric) };
  return {
    column,
    warning: `${describe(column)} was taken as the rating, being the only other column of numbers.`,
  };
}

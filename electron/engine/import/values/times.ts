import { InputError } from '../../../common/errors.ts';
import type { ImportOptions } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';
import { Convention } from './convention.ts';
import { plainNumber } from './numbers.ts';

type Order = NonNullable<ImportOptions['dateOrder']>;

const DAY = 86_400;
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const ZONE_HOURS: Record<string, number> = {
  est: -5,
  edt: -4,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
  cet: 1,
  cest: 2,
  jst: 9,
};
const CLOCK =
  /(?:t|\b)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?(?: ?([-+])(\d\d?):?(\d\d)?\b| (?!jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)([a-z]{3,4})\b)?/;

/** Seconds into the day in UTC. */
function clockSeconds([
  ,
  hours,
  minutes,
  seconds,
  half,
  sign,
  zoneHours,
  zoneMinutes,
  zone,
]: string[]): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds?.replace(',', '.') ?? 0)];
  if (hour > (half ? 12 : 24) || minute > 59 || second >= 61) return NaN;
  const offset = sign
    ? Number(`${sign}1`) * (Number(zoneHours) + Number(zoneMinutes ?? 0) / 60)
    : zone
      ? (ZONE_HOURS[zone] ?? NaN)
      : 0;
  return 3600 * ((half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour) - offset) + 60 * minute + second;
}

function dateSeconds(yearText: string, month: number, day: number): number {
  if (yearText.length !== 2 && yearText.length !== 4) return NaN;
  const year = Number(yearText) + (yearText.length === 4 ? 0 : Number(yearText) < 69 ? 2000 : 1900);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / 1000 : NaN;
}

/** The moments that a text could mean, by the order of its date. `fixed` needs no order. */
function readings(cell: string): Partial<Record<Order | 'fixed', number>> {
  if (cell.length > 64) return {};
  const text = cell
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/, '$1-$2-$3 $4:$5:$6');
  const clock = CLOCK.exec(text);
  const time = clock ? clockSeconds(clock) : 0;
  const date = text
    .replace(CLOCK, ' ')
    .replace(/\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(at|of)\b|(?<=\d)(st|nd|rd|th)\b/g, ' ');
  const parts = date.split(/[-\s/.,年月日]+/).filter(Boolean);
  const numbers = parts.filter((part) => /^\d+$/.test(part));
  if (parts.length !== 3 || numbers.length < 2) return {};
  const [a, b, c] = numbers as [string, string, string];
  if (numbers.length === 2) {
    const word = parts.find((part) => !numbers.includes(part))!;
    const month = word.length < 3 ? 0 : MONTHS.findIndex((name) => name.startsWith(word)) + 1;
    return {
      fixed: time + (a.length === 4 ? dateSeconds(a, month, Number(b)) : dateSeconds(b, month, Number(a))),
    };
  }
  if (a.length === 4) return { fixed: time + dateSeconds(a, Number(b), Number(c)) };
  return {
    dmy: time + dateSeconds(c, Number(b), Number(a)),
    mdy: time + dateSeconds(c, Number(a), Number(b)),
    ymd: c.length > 2 ? NaN : time + dateSeconds(a, Number(b), Number(c)),
  };
}

export function looksLikeDate(cell: string): boolean {
  return Object.values(readings(cell)).some((seconds) => !Number.isNaN(seconds));
}

/** Reads the dates of one file as seconds since 1970. A time with no zone is in UTC. */
export class DateReader {
  readonly order: Convention<'dateOrder'>;
  readonly #file: string;

  constructor(file: string, order: Order | undefined) {
    this.order = new Convention('dateOrder', order);
    this.#file = file;
  }

  read(cell: string, line: number): number {
    const moments = readings(cell);
    if (moments.fixed !== undefined) return moments.fixed;
    if (this.order.settled) return moments[this.order.settled] ?? NaN;
    // A two-digit year comes first only when the user says so, or when nothing else is possible.
    const orders = (['dmy', 'mdy', 'ymd'] as const).filter((order) => Number.isFinite(moments[order]));
    const likely =
      orders.length > 1 ? orders.filter((order) => order !== 'ymd' || /^\d\d-/.test(cell)) : orders;
    if (likely.length === 0) return NaN;
    if (likely.length === 1) this.order.prove(likely[0]!);
    if (likely.every((order) => moments[order] === moments[likely[0]!])) return moments[likely[0]!]!;
    if (/^\d\d?\.\d/.test(cell)) return moments[this.order.assume('dmy')]!;
    const order = this.order.assume(likely[0]!, () => ({
      message: `${this.#file}: the date ${quoted(cell)} on line ${line} can be read in more than one order, and no other date settles it. Which is meant?`,
      choices: orders.map((value) => ({
        label: new Date(1000 * moments[value]!).toLocaleDateString('en-GB', {
          dateStyle: 'long',
          timeZone: 'UTC',
        }),
        value,
      })),
    }));
    return moments[order]!;
  }
}

/** Days since the end of 1899, as spreadsheets count them. */
export function fromSerialDate(days: number): number {
  return Math.round((days - 25_569) * DAY * 1000) / 1000;
}

/** What the numbers in a column of times count. */
export interface TimeUnit {
  name: string;
  toSeconds(number: number): number;
}

const epochUnit: TimeUnit = {
  name: 'seconds since 1970, or a finer unit where their size shows it',
  toSeconds(number) {
    const size = Math.abs(number);
    return size < 1e11 ? number : size < 1e14 ? number / 1e3 : size < 1e17 ? number / 1e6 : number / 1e9;
  },
};

function fromDigits(number: number): number {
  const parts = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:([01]\d|2[0-3])([0-5]\d)([0-5]\d))?$/.exec(String(number));
  if (!parts) return NaN;
  const [, year, month, day, hour = 0, minute = 0, second = 0] = parts;
  return (
    dateSeconds(year!, Number(month), Number(day)) +
    3600 * Number(hour) +
    60 * Number(minute) +
    Number(second)
  );
}

/** Whether its digits spell a date, as in 20240131. */
export function spellsDate(number: number): boolean {
  return !Number.isNaN(fromDigits(number));
}

export function guessTimeUnit(numbers: number[]): TimeUnit {
  const all = (test: (number: number) => boolean): boolean => numbers.length > 0 && numbers.every(test);
  if (all(spellsDate)) return { name: 'dates of the form YYYYMMDD', toSeconds: fromDigits };
  if (all((number) => number > 30_000 && number < 60_000))
    return { name: 'spreadsheet dates', toSeconds: fromSerialDate };
  return epochUnit;
}

/** A time that the user typed, such as the end of a range: a date that needs no guess, or seconds since 1970. */
export function parseTime(text: string): number {
  const seconds = readings(text).fixed ?? plainNumber(text);
  if (!Number.isFinite(seconds))
    throw new InputError(
      `${quoted(text)} is not a time. Write 2024-01-31, 2024-01-31 12:00, or seconds since 1970.`,
    );
  return seconds;
}

// Reads dates as people write them, for files and for the ends of a range alike.
import { InputError } from '../errors.ts';
import type { ImportOptions } from '../import/options.ts';

type Order = NonNullable<ImportOptions['dateOrder']>;

export const DAY = 86_400;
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

/** Seconds into the day, for a text that holds only a time of day. Otherwise NaN. */
export function timeOfDay(cell: string): number {
  const text = cell.slice(0, 64).normalize('NFKC').toLowerCase().trim();
  const clock = CLOCK.exec(text);
  return clock?.[0] === text ? clockSeconds(clock) : NaN;
}

export function dateSeconds(yearText: string, month: number, day: number): number {
  if (yearText.length !== 2 && yearText.length !== 4) return NaN;
  const year = Number(yearText) + (yearText.length === 4 ? 0 : Number(yearText) < 69 ? 2000 : 1900);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / 1000 : NaN;
}

/** The moments that a text could mean, by the order of its date. `fixed` needs no order. */
export function readings(cell: string): Partial<Record<Order | 'fixed', number>> {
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

const LAST_MOMENT_OF_DAY = DAY - 1e-6;

/** An end of a range of times: a date that needs no guess, or a number. A range keeps the whole of its last day. */
export function parseTimeBound(text: string, end: 'minTime' | 'maxTime'): number {
  const date = readings(text).fixed;
  const isWholeDay = !/[:：]|\dt\d/i.test(text);
  const time =
    date === undefined
      ? Number(text.trim() || NaN)
      : date + (isWholeDay && end === 'maxTime' ? LAST_MOMENT_OF_DAY : 0);
  if (!Number.isFinite(time))
    throw new InputError(
      `${JSON.stringify(text)} is not a time. Write 2024-01-31, 2024-01-31 12:00, or a number such as seconds since 1970.`,
    );
  return time;
}

export function fromDigits(number: number): number {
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

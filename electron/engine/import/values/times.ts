import { DAY, fromDigits, readings, spellsDate } from '../../../common/datasets/dates.ts';
import type { ImportOptions } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';
import { Convention } from './convention.ts';

type Order = NonNullable<ImportOptions['dateOrder']>;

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

/** Numbers whose size lies in this range are times, and so many of them make a second. */
export interface TimeScale {
  least: number;
  below: number;
  perSecond: number;
}

const epochScales: TimeScale[] = [
  { least: 0, below: 1e11, perSecond: 1 },
  { least: 1e11, below: 1e14, perSecond: 1e3 },
  { least: 1e14, below: 1e17, perSecond: 1e6 },
  { least: 1e17, below: 1e21, perSecond: 1e9 },
];

function epochScale(number: number): TimeScale {
  const size = Math.abs(number);
  for (const scale of epochScales) if (size < scale.below) return scale;
  return epochScales.at(-1)!;
}

/** What the numbers in a column of times count. */
export interface TimeUnit {
  name: string;
  toSeconds(number: number): number;
  /** For a unit that needs only a division. */
  scaleOf?(number: number): TimeScale;
}

const epochUnit: TimeUnit = {
  name: 'seconds since 1970, or a finer unit where their size shows it',
  toSeconds: (number) => number / epochScale(number).perSecond,
  scaleOf: epochScale,
};

export function guessTimeUnit(numbers: number[]): TimeUnit {
  const all = (test: (number: number) => boolean): boolean => numbers.length > 0 && numbers.every(test);
  if (all(spellsDate)) return { name: 'dates of the form YYYYMMDD', toSeconds: fromDigits };
  if (all((number) => number > 30_000 && number < 60_000))
    return { name: 'spreadsheet dates', toSeconds: fromSerialDate };
  return epochUnit;
}

/** As seconds since 1970, times below this would all lie before March 1973. They count steps, days or years. */
const LEAST_MOMENT = 1e8;

/** Whether a column of numbers holds no moments. `latest` is the size of its largest. */
export function arePlainTimes(unit: TimeUnit, latest: number): boolean {
  return unit === epochUnit && latest >= 0 && latest < LEAST_MOMENT;
}

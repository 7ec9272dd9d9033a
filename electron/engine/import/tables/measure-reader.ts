import { timeOfDay } from '../../../common/datasets/dates.ts';
import { AmbiguousInput, type ImportOptions } from '../../../common/import/options.ts';
import { callAddon } from '../../devices/native/addon.ts';
import type { PlannedTable } from '../open-table.ts';
import { quoted, type ReportBuilder } from '../report-builder.ts';
import {
  currencyOf,
  looksMissing,
  NumberReader,
  roughNumber,
  withoutBraces,
  type NumberStyle,
} from '../values/numbers.ts';
import {
  arePlainTimes,
  DateReader,
  guessTimeUnit,
  looksLikeDate,
  type TimeScale,
  type TimeUnit,
} from '../values/times.ts';
import type { Selection } from './data-rows.ts';
import { columnOf, mostly } from './table.ts';

const FLOAT32_MAX = 3.4028234e38;

/** A date with no time of day stands for its midnight, as it does in a column of its own. */
function addTimesOfDay(selection: Selection, column: number, seconds: Float64Array): void {
  for (let at = 0; at < seconds.length; at++) {
    const text = selection.text(at, column);
    if (!looksMissing(text)) seconds[at]! += timeOfDay(text);
    if (Number.isNaN(seconds[at])) selection.remark(at, 'bad-time', text);
  }
}

/** Reads the columns of values and times. The addon takes the plain cells, and leaves the odd ones to be read here. */
export class MeasureReader {
  /** Of most times. Absent where they are dates. */
  readonly scale: TimeScale | undefined;
  /** Whether the addon can read most times by itself. */
  readonly timesAreCommon: boolean;
  readonly #numbers: NumberReader;
  readonly #dates: DateReader;
  readonly #report: ReportBuilder;
  readonly #unit: TimeUnit;
  readonly #timesAreDates: boolean;
  /** The largest size of a time so far. */
  #latest = -Infinity;
  /** That of the first value that has one. */
  #currency = '';

  constructor({ table, layout, roles }: PlannedTable, options: ImportOptions, report: ReportBuilder) {
    const [sampleValues, sampleTimes] = [roles.value, roles.time].map((column) =>
      column === undefined ? [] : columnOf(layout.rows, column),
    ) as [string[], string[]];
    this.#numbers = new NumberReader(report.file, options.decimal, sampleValues, table.separator);
    this.#dates = new DateReader(report.file, options.dateOrder);
    this.#report = report;
    this.#timesAreDates = mostly(sampleTimes, looksLikeDate);
    const numbers = sampleTimes.map(roughNumber).filter(Number.isFinite);
    this.#unit = guessTimeUnit(numbers);
    this.scale = this.#timesAreDates ? undefined : this.#unit.scaleOf?.(numbers.at(-1) ?? 0);
    this.timesAreCommon = this.#timesAreDates || this.scale !== undefined;
  }

  /** What the file has settled so far: its decimal mark, its currency, and whether dates lead with the day or the month. */
  get habits(): NumberStyle & { dateLeader: string } {
    const { settled } = this.#dates.order;
    return {
      ...this.#numbers.marks,
      currency: this.#currency,
      dateLeader: settled && settled !== 'ymd' ? settled[0]! : '',
    };
  }

  get timesArePlain(): boolean {
    return !this.#timesAreDates && arePlainTimes(this.#unit, this.#latest);
  }

  /** NaN where there is no number that a float32 can hold. */
  values(selection: Selection, column: number): Float64Array {
    const values = this.#plainNumbers(selection, column);
    for (let at = 0; at < values.length; at++) {
      if (!Number.isNaN(values[at])) continue;
      const [text, line] = [withoutBraces(selection.text(at, column)), selection.line(at)];
      const number = this.#numbers.read(text, line);
      if (!Number.isNaN(number)) this.#requireOneCurrency(text, line);
      if (Math.abs(number) <= FLOAT32_MAX) values[at] = number;
    }
    return values;
  }

  times(selection: Selection, column: number, clock: number | undefined): Float64Array {
    const seconds = this.#timesAreDates
      ? new Float64Array(selection.rows.length)
      : this.#plainNumbers(selection, column);
    if (this.#timesAreDates)
      callAddon('readPlainDates', undefined, { ...selection.cells(column), ...this.habits, seconds });
    else for (let at = 0; at < seconds.length; at++) seconds[at] = this.#unit.toSeconds(seconds[at]!);
    for (let at = 0; at < seconds.length; at++) {
      if (!Number.isNaN(seconds[at])) continue;
      const [text, line] = [selection.text(at, column), selection.line(at)];
      const date = this.#dates.read(text, line);
      const time = Number.isNaN(date) ? this.#unit.toSeconds(this.#numbers.read(text, line)) : date;
      if (Math.abs(time) < 1e12) seconds[at] = time;
      else selection.remark(at, 'bad-time', text);
    }
    if (clock !== undefined) addTimesOfDay(selection, clock, seconds);
    for (let at = 0; at < seconds.length; at++) this.noteTime(Math.abs(seconds[at]!));
    return seconds;
  }

  noteTime(size: number): void {
    if (size > this.#latest) this.#latest = size;
  }

  finish(): void {
    this.#numbers.decimal.askIfOpen();
    this.#dates.order.askIfOpen();
    if (!this.#timesAreDates && this.#latest >= 0)
      this.#report.note(`times are read as ${this.timesArePlain ? 'plain numbers' : this.#unit.name}.`);
    if (this.#numbers.decimal.settled === 'comma') this.#report.note('the decimal mark is a comma.');
    if (this.#currency) this.#report.note(`the values are in ${this.#currency.trim()}.`);
    const order = this.#dates.order.settled;
    if (order) this.#report.note(`dates have the ${{ dmy: 'day', mdy: 'month', ymd: 'year' }[order]} first.`);
  }

  #requireOneCurrency(text: string, line: number): void {
    const currency = currencyOf(text);
    this.#currency ||= currency;
    if (!currency || currency.trim() === this.#currency.trim()) return;
    throw new AmbiguousInput({
      message: `${this.#report.file}: ${quoted(text)} on line ${line} is not in ${this.#currency.trim()}, as earlier values are, so they cannot be added up. Convert them to one currency, or go on without them.`,
      option: 'value',
      choices: [{ label: 'Keep the amounts only as text', value: null }],
    });
  }

  #plainNumbers(selection: Selection, column: number): Float64Array {
    const numbers = new Float64Array(selection.rows.length);
    callAddon('readPlainNumbers', undefined, {
      ...selection.cells(column),
      ...this.habits,
      numbers,
    });
    return numbers;
  }
}

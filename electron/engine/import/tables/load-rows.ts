import type { ImportOptions } from '../../../common/import/options.ts';
import { callAddon } from '../../devices/native/addon.ts';
import type { PlannedTable } from '../open-table.ts';
import type { ReportBuilder } from '../report-builder.ts';
import { isSavedFloat, spellWholeNumbers } from '../values/float-ids.ts';
import { NumberReader, roughNumber, withoutBraces } from '../values/numbers.ts';
import { arePlainTimes, DateReader, guessTimeUnit, looksLikeDate, type TimeUnit } from '../values/times.ts';
import type { DatasetWriter } from '../writing/dataset-writer.ts';
import { dataRows, type Selection } from './data-rows.ts';
import { Extremes } from './evidence/lone-value.ts';
import { askAboutCounts, askAboutLoneValue, warnOfFooter, warnOfOddIds } from './suspicions.ts';
import { directionColumn, directionEvidence, saysUndirected } from './table-direction.ts';
import { columnOf, mostly, type TextRow } from './table.ts';

const FLOAT32_MAX = 3.4028234e38;

/** Reads the columns of values and times. The addon takes the plain cells, and leaves the odd ones to be read here. */
class Measures {
  readonly #numbers: NumberReader;
  readonly #dates: DateReader;
  readonly #report: ReportBuilder;
  readonly #unit: TimeUnit;
  readonly #timesAreDates: boolean;
  /** The largest size of a time so far. */
  #latest = -Infinity;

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
  }

  get timesArePlain(): boolean {
    return !this.#timesAreDates && arePlainTimes(this.#unit, this.#latest);
  }

  /** NaN where there is no number that a float32 can hold. */
  values(selection: Selection, column: number): Float64Array {
    const values = this.#plainNumbers(selection, column);
    for (let at = 0; at < values.length; at++) {
      if (!Number.isNaN(values[at])) continue;
      const number = this.#numbers.read(withoutBraces(selection.text(at, column)), selection.line(at));
      if (Math.abs(number) <= FLOAT32_MAX) values[at] = number;
    }
    return values;
  }

  times(selection: Selection, column: number): Float64Array {
    const seconds = this.#timesAreDates
      ? new Float64Array(selection.rows.length)
      : this.#plainNumbers(selection, column);
    if (this.#timesAreDates) callAddon('readPlainDates', undefined, { ...selection.cells(column), seconds });
    else for (let at = 0; at < seconds.length; at++) seconds[at] = this.#unit.toSeconds(seconds[at]!);
    for (let at = 0; at < seconds.length; at++) {
      if (!Number.isNaN(seconds[at])) continue;
      const [text, line] = [selection.text(at, column), selection.line(at)];
      const date = this.#dates.read(text, line);
      const time = Number.isNaN(date) ? this.#unit.toSeconds(this.#numbers.read(text, line)) : date;
      if (Math.abs(time) < 1e12) seconds[at] = time;
      else selection.remark(at, 'bad-time', text);
    }
    for (let at = 0; at < seconds.length; at++)
      if (Math.abs(seconds[at]!) > this.#latest) this.#latest = Math.abs(seconds[at]!);
    return seconds;
  }

  finish(): void {
    this.#numbers.decimal.askIfOpen();
    this.#dates.order.askIfOpen();
    if (!this.#timesAreDates && this.#latest >= 0)
      this.#report.note(`times are read as ${this.timesArePlain ? 'plain numbers' : this.#unit.name}.`);
    if (this.#numbers.decimal.settled === 'comma') this.#report.note('the decimal mark is a comma.');
    const order = this.#dates.order.settled;
    if (order) this.#report.note(`dates have the ${{ dmy: 'day', mdy: 'month', ymd: 'year' }[order]} first.`);
  }

  #plainNumbers(selection: Selection, column: number): Float64Array {
    const numbers = new Float64Array(selection.rows.length);
    callAddon('readPlainNumbers', undefined, {
      ...selection.cells(column),
      mark: this.#numbers.mark,
      numbers,
    });
    return numbers;
  }
}

/** Reads a table of ratings or edges into the writer. */
export async function loadRows(
  planned: PlannedTable,
  writer: DatasetWriter,
  options: ImportOptions,
  report: ReportBuilder,
): Promise<void> {
  const { table, layout, roles, unfolded } = planned;
  const isRatings = roles.kind === 'ratings';
  const measures = new Measures(planned, options, report);
  const attributes = roles.attributes.map((column) =>
    writer.addAttribute('rows', layout.names[column] || `column ${column + 1}`),
  );
  // A node table is read first, so its vertices have the first codes.
  const listed = isRatings ? 0 : writer.ids('vertices').size;
  let anyEndIsListed = false;
  const direction = isRatings || options.directed !== undefined ? undefined : directionColumn(layout);
  let undirectedRows = 0;
  let last: TextRow | undefined;
  const rules = { ids: [roles.from, roles.to], skipShortRows: isRatings && table.separator === 'space' };

  const asksOfScale = isRatings && options.unrated === undefined;
  const extremes = new Extremes();
  const hasFloatIds = rules.ids.every((column) => isSavedFloat(layout.rows[0]!.cells[column] ?? ''));

  /** Ratings lose the rows that have no value. An edge with no weight weighs 1. */
  function withValues(all: Selection): { selection: Selection; value?: Float64Array } {
    const column = roles.value;
    if (column === undefined) return { selection: all };
    const value = measures.values(all, column);
    const unrated = isRatings ? (options.unrated ?? NaN) : NaN;
    if (!value.includes(NaN) && !value.includes(unrated)) return { selection: all, value };
    const isUsable = (at: number): boolean => !Number.isNaN(value[at]) && value[at] !== unrated;
    value.forEach((number, at) => {
      if (isUsable(at)) return;
      const text = all.text(at, column);
      if (!isRatings) {
        value[at] = 1;
        return text === '{}' ? undefined : all.remark(at, 'bad-weight', text);
      }
      all.remarks.delete(all.line(at));
      report.add(
        number === unrated ? 'unrated' : text === '' ? 'missing-value' : 'bad-value',
        all.line(at),
        text,
      );
    });
    return { selection: all.filter(isUsable), value: value.filter((_, at) => isUsable(at)) };
  }

  for await (const all of dataRows(table, layout, rules, report)) {
    if (unfolded && !isRatings) writer.ids('vertices').encode(all.lone.cells(0));
    const { selection, value } = withValues(all);
    if (value && asksOfScale) extremes.add(value);
    if (hasFloatIds) spellWholeNumbers(selection.cells(roles.from, roles.to));
    const time = roles.time === undefined ? undefined : measures.times(selection, roles.time);
    const { from, to } = writer.encodeEnds(selection.cells(roles.from, roles.to));
    const [lines, firstRow] = [selection.lines(), writer.rows];
    attributes.forEach((attribute, at) =>
      attribute.set(selection.cells(roles.attributes[at]!), (row) => firstRow + row),
    );
    writer.append({ from, to, lines, value, time });
    const end = from.length - 1;
    if (end >= 0) last = { line: lines[end]!, cells: rules.ids.map((column) => selection.text(end, column)) };
    if (direction !== undefined)
      undirectedRows += selection.filter((at) => saysUndirected(selection.text(at, direction))).rows.length;
    for (let at = 0; listed > 0 && at < from.length; at++) {
      anyEndIsListed ||= from[at]! < listed || to[at]! < listed;
      if (from[at]! >= listed || to[at]! >= listed)
        selection.remark(
          at,
          'unlisted-vertex',
          selection.text(at, from[at]! >= listed ? roles.from : roles.to),
        );
    }
  }
  if (listed > 0 && !anyEndIsListed)
    report.warn(
      'no endpoint matches a node id. The edges may use the names of the nodes in place of their ids.',
    );
  writer.plainTimes = measures.timesArePlain;
  Object.assign(writer.direction, directionEvidence(planned));
  if (direction !== undefined) writer.direction.declared = undirectedRows < writer.rows;
  if (undirectedRows > 0 && writer.direction.declared)
    report.warn('only some of its edges are called undirected, so all are read as arcs.');
  measures.finish();
  askAboutLoneValue(extremes, report.file);
  if (!isRatings && !unfolded && !table.names)
    askAboutCounts(
      planned,
      { rows: writer.rows, vertices: writer.ids('vertices').size },
      options,
      report.file,
    );
  warnOfOddIds(planned, report);
  if (last) warnOfFooter(planned, last, report);
}

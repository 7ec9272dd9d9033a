import { endpointDomains } from '../../../common/dataset.ts';
import type { ImportOptions } from '../../../common/import/options.ts';
import type { PlannedTable } from '../open-table.ts';
import type { ReportBuilder } from '../report-builder.ts';
import { isSavedFloat, spellWholeNumbers } from '../values/float-ids.ts';
import type { DatasetWriter, Rows } from '../writing/dataset-writer.ts';
import { dataRows, type Selection } from './data-rows.ts';
import { Extremes } from './evidence/lone-value.ts';
import { MeasureReader } from './measure-reader.ts';
import { Sieve, type Crew } from './sieve.ts';
import { askAboutCounts, askAboutLoneValue, warnOfFooter, warnOfOddIds } from './suspicions.ts';
import { directionColumn, directionEvidence, saysUndirected } from './table-direction.ts';
import type { TextRow } from './table.ts';

/** Each takes room in every block that is sifted. */
const MOST_SIFTED_ATTRIBUTES = 64;

/** Reads a table of ratings or edges into the writer. */
export async function loadRows(
  planned: PlannedTable,
  writer: DatasetWriter,
  options: ImportOptions,
  report: ReportBuilder,
  crew: Crew,
): Promise<void> {
  const { table, layout, roles, unfolded } = planned;
  const isRatings = roles.kind === 'ratings';
  const measures = new MeasureReader(planned, options, report);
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

  /** Unless every row needs a closer look. */
  function openSieve(): Sieve | undefined {
    const isPlain = !hasFloatIds && direction === undefined && listed === 0 && measures.timesAreCommon;
    if (!table.contents || !isPlain || attributes.length > MOST_SIFTED_ATTRIBUTES) return undefined;
    const dictionaries = [
      ...endpointDomains(roles.kind).map((domain) => writer.ids(domain)),
      ...attributes.map(({ texts }) => texts),
    ];
    const sieveRules = {
      width: layout.names.length,
      firstLine: layout.firstLine,
      headerId: layout.header?.cells[roles.from] ?? '',
      coded: [...rules.ids, ...roles.attributes].map((column, at) => ({
        column,
        dictionary: dictionaries[at]!,
      })),
      value: roles.value,
      unrated: isRatings ? (options.unrated ?? undefined) : undefined,
      time: roles.time,
      clock: roles.clock,
      scale: measures.scale,
      habits: () => measures.habits,
    };
    return new Sieve(table, table.contents, sieveRules, crew);
  }

  function store(selection: Selection, { value, time }: Pick<Rows, 'value' | 'time'>): void {
    if (value && asksOfScale) extremes.add(value);
    if (hasFloatIds) spellWholeNumbers(selection.cells(roles.from, roles.to));
    const { from, to } = writer.encodeEnds(selection.cells(roles.from, roles.to));
    const firstRow = writer.rows;
    attributes.forEach((attribute, at) =>
      attribute.set(selection.cells(roles.attributes[at]!), (row) => firstRow + row),
    );
    writer.append({ from, to, lines: selection.lines(), value, time });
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

  const sieve = openSieve();
  const oddRows = sieve && { separator: table.separator, batches: () => sieve.batches() };
  let writing: Promise<void> | undefined;
  try {
    for await (const all of dataRows(oddRows ?? table, layout, rules, report)) {
      if (unfolded && !isRatings) writer.ids('vertices').encode(all.lone.cells(0));
      const { selection, value } = withValues(all);
      const time = roles.time === undefined ? undefined : measures.times(selection, roles.time, roles.clock);
      const joined = sieve?.waitsFor(selection) && sieve.join(selection, { value, time });
      await writing;
      if (joined) {
        extremes.add(asksOfScale ? joined.extremes : []);
        measures.noteTime(joined.latest);
        attributes.forEach((attribute, at) => attribute.setCodes(joined.attributes[at]!, writer.rows));
        // Its failure is heard of when it is awaited.
        (writing = writer.appendLater(joined)).catch(() => undefined);
      } else {
        store(selection, { value, time });
      }
      const end = selection.rows.length - 1;
      if (end >= 0)
        last = { line: selection.line(end), cells: rules.ids.map((column) => selection.text(end, column)) };
    }
  } finally {
    sieve?.release();
    await writing;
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

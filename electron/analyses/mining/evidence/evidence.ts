// The rows behind a match or a group of a `flows` run.
import { z } from 'zod';
import { chunksOf } from '../../../common/arrays.ts';
import { formatCell, valuesAt } from '../../../common/conditions/columns.ts';
import { openStoredColumn } from '../../../common/datasets/table-columns.ts';
import { InputError } from '../../../common/errors.ts';
import { amountsAlike, formatCount } from '../../../common/format.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import type { StreamedTable } from '../../../common/table.ts';
import type { Session } from '../../analysis.ts';
import type { LeadingTable } from '../../spec.ts';
import { rowsOfGroup } from '../flows/stored-groups.ts';
import { evidenceColumns, type Evidence } from '../match/pages.ts';
import { matchQuerySchema, type MatchQuery } from '../match/spec.ts';
import { readQuestion } from '../matching/job.ts';
import { vertexDescriber } from '../matching/vertices.ts';
import { markerOf } from '../rows/marks.ts';
import { exportedRowColumns, isOfEnd, shownRowColumns } from './row-table.ts';

const MOST_SHOWN = 500;
const MOST_REPORTED = 20;
const codes = z.array(z.int32().min(0)).max(32);

/** A group by its rank from 1, a match of rows, or a match of vertices. */
export const evidenceSubjectSchema = z.union([
  z.object({ runId: recordIdSchema, rank: z.int().min(1) }),
  z.object({ rows: codes }),
  z.object({ query: matchQuerySchema, vertices: codes }),
]);
export type EvidenceSubject = z.infer<typeof evidenceSubjectSchema>;

/** Every row that could stand for one of the match's edges. */
function rowsBetween(session: Session, query: MatchQuery, vertices: number[]): number[] {
  const { dataset, cancel } = session;
  const { pattern, attributes, conditions } = readQuestion(session, query);
  const marksOf = markerOf(session, attributes);
  const edges = pattern.edges.flatMap(({ from, to, directed, absent, label }, at) => {
    if (absent) return [];
    const allowed = marksOf({
      of: 'rows',
      conditions: [...conditions.everyEdge, ...conditions.own.rows[at]!],
      label,
    });
    const arc = { from: vertices[from], to: vertices[to], allowed };
    return directed && dataset.record.directed !== false
      ? arc
      : [arc, { from: arc.to, to: arc.from, allowed }];
  });
  const isMember = new Uint8Array(dataset.ids('vertices').length);
  for (const vertex of vertices) isMember[vertex] = 1;
  const rows: number[] = [];
  for (const [sources, start] of chunksOf(dataset.from, cancel)) {
    const targets = dataset.to.read(start, sources.length);
    for (let at = 0; at < sources.length; at++) {
      if (!isMember[sources[at]!] || !isMember[targets[at]!]) continue;
      if (
        edges.some(
          ({ from, to, allowed }) =>
            from === sources[at] && to === targets[at] && allowed?.[start + at] !== 0,
        )
      )
        rows.push(start + at);
    }
  }
  return rows;
}

/** In order of time, with those that have none last. */
function rowsOf(session: Session, subject: EvidenceSubject): Int32Array {
  if ('runId' in subject) return rowsOfGroup(session, subject.runId, subject.rank);
  const { record, time } = session.dataset;
  const rows = 'rows' in subject ? subject.rows : rowsBetween(session, subject.query, subject.vertices);
  if (rows.some((row) => row >= record.rows)) throw new InputError(`Those are not rows of ${record.name}.`);
  const timed = rows.map((row) => ({ row, at: time?.read(row, 1)[0] ?? 0 }));
  for (const one of timed) if (Number.isNaN(one.at)) one.at = Infinity;
  return Int32Array.from(
    timed.sort((a, b) => a.at - b.at || a.row - b.row),
    ({ row }) => row,
  );
}

export function evidenceOf(session: Session, subject: EvidenceSubject): Evidence {
  const { dataset } = session;
  const all = rowsOf(session, subject);
  const rows = [...all.subarray(0, MOST_SHOWN)];
  const ends = rows.map((row) => [dataset.from.read(row, 1)[0]!, dataset.to.read(row, 1)[0]!] as const);
  const members = [...new Set(ends.flat())];
  const columns = shownRowColumns(dataset)
    .filter((column) => !isOfEnd(column))
    .map((column) => ({ column, values: valuesAt(openStoredColumn(dataset, 'rows', column), rows) }));
  const numberAt = (key: string, at: number): number | undefined =>
    (columns.find(({ column }) => column.key === key)?.values[at] as number | null) ?? undefined;
  const showAmount = amountsAlike(rows.map((_, at) => numberAt('value', at) ?? 0));
  return {
    vertices: members.map(vertexDescriber(session)),
    columns: columns.map(({ column: { key, title, type } }) => ({ key, title, numeric: type !== 'text' })),
    rows: rows.map((row, at) => ({
      row,
      from: members.indexOf(ends[at]![0]),
      to: members.indexOf(ends[at]![1]),
      time: numberAt('time', at),
      value: numberAt('value', at),
      cells: columns.map(({ column, values }) =>
        column.key === 'value' && values[at] !== null
          ? showAmount(Number(values[at]))
          : formatCell(values[at]!, column),
      ),
    })),
    total: all.length,
  };
}

/** For a report. */
export function drawnTable(
  session: Session,
  subject: EvidenceSubject,
  title: string,
  roles?: Record<number, string>,
): LeadingTable {
  const evidence = evidenceOf(session, subject);
  const directed = session.dataset.record.directed !== false;
  const columns = evidenceColumns(evidence, directed);
  const rows = evidence.rows.slice(0, MOST_REPORTED);
  return {
    name: 'evidence',
    title,
    columns: columns.map(({ title: heading, numeric }) => ({
      name: heading,
      heading,
      type: numeric ? 'number' : 'text',
      format: String,
    })),
    rows: rows.map((row) => columns.map(({ text }) => text(row))),
    note:
      rows.length < evidence.total
        ? `The first ${rows.length} of ${formatCount(evidence.total)} rows.`
        : undefined,
    drawn: { evidence, directed, roles },
  };
}

export function evidenceTable(session: Session, subject: EvidenceSubject): StreamedTable {
  const rows = rowsOf(session, subject);
  const columns = exportedRowColumns(session.dataset);
  return {
    columns,
    batches: [{ length: rows.length, columns: columns.map(({ cellsAt }) => cellsAt(rows)) }],
  };
}

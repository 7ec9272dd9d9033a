import { displayNames, namesColumn } from '../../../common/datasets/display-names.ts';
import type { ColumnBatch, Row, StreamedTable } from '../../../common/table.ts';
import type { Session } from '../../analysis.ts';
import type { LeadingTable } from '../../spec.ts';
import { drawnTable } from '../evidence/evidence.ts';
import { exportedRowColumns, isOfEnd, shownRowColumns } from '../evidence/row-table.ts';
import { edgeName } from '../pattern/conditions.ts';
import { gridOf, shownVertex } from './pages.ts';
import { matchJob, type MatchJob } from '../matching/job.ts';
import { pageOfMatches, streamMatches } from '../matching/list.ts';
import { readParticipation, topParticipants } from '../matching/participation.ts';
import type { MatchQuery } from './spec.ts';

const MOST_REPORTED = 10;

/** Place `at` of each record of `width` words. */
function wordsAt(words: Int32Array, width: number, at: number): Int32Array {
  const own = new Int32Array(words.length / width);
  for (let row = 0; row < own.length; row++) own[row] = words[row * width + at]!;
  return own;
}

/** A line for each match: the id of the vertex that plays each part, `withNames` their names, and its rows if it has any. */
export function matchesTable(job: MatchJob, limit?: number, withNames = true): StreamedTable {
  const { session, pattern } = job;
  const { dataset } = session;
  const ids = dataset.ids('vertices');
  const width = pattern.vertices.length;
  const namesOf = withNames ? namesColumn(dataset, 'vertices') : undefined;
  const titles = pattern.vertices.map(({ name }) => name);
  const edges = job.rowPlan?.listedEdges ?? [];
  const ofRow = exportedRowColumns(
    dataset,
    shownRowColumns(dataset).filter((column) => !isOfEnd(column)),
  );

  async function* batches(): AsyncGenerator<ColumnBatch> {
    let written = 0;
    for await (const { codes, rows, fraction } of streamMatches(job, limit)) {
      const length = codes.length / width;
      const parts = titles.map((_, part) => wordsAt(codes, width, part));
      const details = edges.flatMap((_, at) => {
        const own = wordsAt(rows!, edges.length, at);
        return ofRow.map(({ cellsAt }) => cellsAt(own));
      });
      const names = namesOf ? parts.map(namesOf) : [];
      yield { length, columns: [...parts.map((own) => ({ codes: own, texts: ids })), ...names, ...details] };
      written += length;
      const reached = Math.max(fraction, written / (limit ?? Infinity));
      session.report({ stage: 'Writing matches', fraction: reached, count: String(written) });
    }
  }

  const names = [...titles, ...(namesOf ? titles.map((title) => `${title} name`) : [])];
  const ofEdges = edges.flatMap((at) =>
    ofRow.map((column) => ({ ...column, name: `${edgeName(at)} ${column.name}` })),
  );
  return {
    columns: [...names.map((name) => ({ name, type: 'text' as const })), ...ofEdges],
    batches: batches(),
  };
}

export function everyMatch(session: Session, query: MatchQuery, count: string | undefined): StreamedTable {
  return {
    ...matchesTable(matchJob(session, query)),
    rowCount: count === undefined ? undefined : Number(count),
  };
}

export function participationTable({ dataset, openRun }: Session, runId: string): StreamedTable {
  const ids = dataset.ids('vertices');
  const nameOf = displayNames(dataset, 'vertices');
  const named = dataset.record.nameAttributes?.vertices !== undefined;
  function* batches(): Generator<Row[]> {
    for (const [counts, start] of readParticipation(openRun(runId).arrays, ids.length))
      yield ids
        .slice(start, counts.length)
        .map((id, at) => [id, ...(named ? [nameOf(start + at)] : []), String(counts[at])]);
  }
  const texts = (named ? ['id', 'name'] : ['id']).map((name) => ({ name, type: 'text' as const }));
  return {
    columns: [...texts, { name: 'subgraphs', type: 'count' }],
    batches: batches(),
    rowCount: ids.length,
  };
}

/** The first matches, the rows of the very first, and the vertices in the most if the run counted those. */
export async function leadingTables(
  session: Session,
  runId: string,
  query: MatchQuery & { participation: boolean },
): Promise<LeadingTable[]> {
  const page = await pageOfMatches(matchJob(session, query), MOST_REPORTED);
  const [headings, ...rows] = gridOf(page);
  const columns = headings!.map((name) => ({ name, heading: name, type: 'text' as const }));
  const matches: LeadingTable[] = [{ name: 'matches', title: 'First matches', columns, rows }];
  const vertices = page.matches[0]?.map(({ code }) => code) ?? [];
  if (vertices.length > 1) {
    const subject = page.rows ? { rows: page.rows[0]!.map(({ row }) => row) } : { query, vertices };
    const roles = Object.fromEntries(vertices.map((code, at) => [code, page.columns[at]!]));
    matches.push(drawnTable(session, subject, 'Match 1', roles));
  }
  if (!query.participation) return matches;
  const { top } = topParticipants(session, runId, MOST_REPORTED);
  return [
    ...matches,
    {
      name: 'participation',
      title: 'Vertices in the most subgraphs',
      columns: [
        { name: 'vertex', type: 'text' },
        { name: 'subgraphs', type: 'count' },
      ],
      rows: top.map((vertex) => [shownVertex(vertex), vertex.count]),
    },
  ];
}

import { displayNames, namesColumn } from '../../../common/datasets/display-names.ts';
import type { ColumnBatch, Row, StreamedTable } from '../../../common/table.ts';
import type { Session } from '../../analysis.ts';
import { matchJob, type MatchJob } from '../matching/job.ts';
import { streamMatches } from '../matching/list.ts';
import { readParticipation } from '../matching/participation.ts';
import type { MatchQuery } from './spec.ts';

/** A row for each subgraph, with the id of the vertex that plays each part, and `withNames` their names after. */
export function matchesTable(job: MatchJob, limit?: number, withNames = false): StreamedTable {
  const { session, pattern } = job;
  const { dataset } = session;
  const ids = dataset.ids('vertices');
  const width = pattern.vertices.length;
  const namesOf = withNames ? namesColumn(dataset, 'vertices') : undefined;
  const titles = pattern.vertices.map(({ name }) => name);

  async function* batches(): AsyncGenerator<ColumnBatch> {
    let written = 0;
    for await (const { codes, fraction } of streamMatches(job, limit)) {
      const length = codes.length / width;
      const parts = titles.map((_, part) => {
        const own = new Int32Array(length);
        for (let row = 0; row < length; row++) own[row] = codes[row * width + part]!;
        return own;
      });
      const names = namesOf ? parts.map(namesOf) : [];
      yield { length, columns: [...parts.map((own) => ({ codes: own, texts: ids })), ...names] };
      written += length;
      const reached = Math.max(fraction, written / (limit ?? Infinity));
      session.report({ stage: 'Writing matches', fraction: reached, count: String(written) });
    }
  }

  const names = [...titles, ...(namesOf ? titles.map((title) => `${title} name`) : [])];
  return { columns: names.map((name) => ({ name, type: 'text' })), batches: batches() };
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

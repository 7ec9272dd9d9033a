import { displayNames, nameAttribute } from '../../../common/datasets/display-names.ts';
import type { Row, StreamedTable } from '../../../common/table.ts';
import type { Session } from '../../analysis.ts';
import { matchJob, type MatchJob } from '../matching/job.ts';
import { streamMatches } from '../matching/list.ts';
import { readParticipation } from '../matching/participation.ts';
import type { MatchQuery } from './spec.ts';

/** Rows go to the writer this many at a time, so that it can look for a cancel. */
const ROWS_AT_ONCE = 1 << 13;
const CACHED_IDS = 1 << 20;

function cached(textOf: (code: number) => string): (code: number) => string {
  const cache = new Map<number, string>();
  return (code) => {
    let text = cache.get(code);
    if (text !== undefined) return text;
    if (cache.size === CACHED_IDS) cache.clear();
    cache.set(code, (text = textOf(code)));
    return text;
  };
}

/** A row for each subgraph, with the id of the vertex that plays each part, and `withNames` their names after. */
export function matchesTable(job: MatchJob, limit?: number, withNames = false): StreamedTable {
  const { session, pattern } = job;
  const { dataset } = session;
  const ids = dataset.ids('vertices');
  const width = pattern.vertices.length;
  const idOf = cached((code) => ids.get(code));
  const nameOf = cached(displayNames(dataset, 'vertices'));
  const cells = [
    ...pattern.vertices.map(({ name }, at) => ({ name, at, textOf: idOf })),
    ...(withNames && nameAttribute(dataset, 'vertices')
      ? pattern.vertices.map(({ name }, at) => ({ name: `${name} name`, at, textOf: nameOf }))
      : []),
  ];

  async function* batches(): AsyncGenerator<Row[]> {
    let written = 0;
    for await (const { codes, fraction } of streamMatches(job, limit)) {
      for (let start = 0; start < codes.length;) {
        const rows: Row[] = [];
        for (; start < codes.length && rows.length < ROWS_AT_ONCE; start += width)
          rows.push(cells.map(({ at, textOf }) => textOf(codes[start + at]!)));
        yield rows;
      }
      written += codes.length / width;
      const reached = Math.max(fraction, written / (limit ?? Infinity));
      session.report({ stage: 'Writing matches', fraction: reached, count: String(written) });
    }
  }

  return { columns: cells.map(({ name }) => ({ name, type: 'text' })), batches: batches() };
}

export function everyMatch(session: Session, query: MatchQuery, rowCount: number): StreamedTable {
  return { ...matchesTable(matchJob(session, query)), rowCount };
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

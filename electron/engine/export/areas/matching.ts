import { matchJob, type MatchJob } from '../../../analyses/mining/matching/job.ts';
import { streamMatches } from '../../../analyses/mining/matching/list.ts';
import { readParticipation } from '../../../analyses/mining/matching/participation.ts';
import { countOf } from '../../../common/dataset.ts';
import { displayNames, nameAttribute } from '../../../common/datasets/display-names.ts';
import { frequent, match, matchQuerySchema } from '../../../analyses/mining/match/spec.ts';
import { frequentTable } from '../../../analyses/mining/frequent/table.ts';
import { silentMonitor } from '../../../common/progress.ts';
import type { Row, StreamedTable } from '../../../common/table.ts';
import type { RunTable, RunTables } from '../run-tables.ts';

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

const matches: RunTable = {
  name: 'matches',
  title: 'Every match',
  mostRows: ({ result }) => Number(result!.subgraphs),
  export: ({ run, project, workspace, monitor }, write) =>
    workspace.withSession(
      { project, datasetId: run.datasetId, choice: { backend: 'cpu' } },
      silentMonitor(monitor.cancel),
      (session) =>
        write({
          ...matchesTable(matchJob(session, matchQuerySchema.parse(run.parameters))),
          rowCount: Number(run.result!.subgraphs),
        }),
    ),
};

const participation: RunTable = {
  name: 'participation',
  title: 'Subgraphs at each vertex',
  mostRows: (_, dataset) => countOf(dataset, 'vertices'),
  export({ run, reader }, write) {
    const dataset = reader.dataset(run.datasetId);
    const ids = dataset.ids('vertices');
    const nameOf = displayNames(dataset, 'vertices');
    const named = dataset.record.nameAttributes?.vertices !== undefined;
    function* batches(): Generator<Row[]> {
      for (const [counts, start] of readParticipation(reader.run(run.id).arrays, ids.length))
        yield ids
          .slice(start, counts.length)
          .map((id, at) => [id, ...(named ? [nameOf(start + at)] : []), String(counts[at])]);
    }
    const texts = (named ? ['id', 'name'] : ['id']).map((name) => ({ name, type: 'text' as const }));
    return write({
      columns: [...texts, { name: 'subgraphs', type: 'count' }],
      batches: batches(),
      rowCount: ids.length,
    });
  },
};

const patterns: RunTable = {
  name: 'patterns',
  title: 'Frequent patterns',
  export({ run }, write) {
    const { columns, rows } = frequentTable(run);
    return write({ columns, batches: [rows] });
  },
};

export const matchingTables: RunTables = ({ analysis, parameters }) => {
  if (analysis === frequent.name) return [patterns];
  if (analysis !== match.name) return [];
  return parameters.participation ? [matches, participation] : [matches];
};

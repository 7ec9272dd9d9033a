import { Option } from 'commander';
import {
  labelPropagation,
  pagerank,
  startNames,
  vertexMeasures,
} from '../../analyses/graph/pagerank/spec.ts';
import { formatCount, formatQuantity } from '../../common/format.ts';
import { columnsOfRun, runTableQuery } from '../../analyses/graph/vertices/columns.ts';
import { formatScore } from '../../common/graphs/vertex-table.ts';
import { resultTables, SUMMARY_TABLE, tableOf } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import { writeVertices } from '../commands/vertices.ts';
import { tableFile } from '../flag-values.ts';
import type { CliSession } from '../session.ts';
import { formatGrid, formatTable } from '../terminal.ts';
import type { AnalysisExtras, ExtrasByAnalysis } from './extras.ts';

const PRINTED_LABELS = 20;

type After = Awaited<ReturnType<NonNullable<AnalysisExtras['after']>>>;

const options = (): Option[] => [
  new Option(
    '--out <file>',
    'Write the results of every vertex to an .xlsx, .csv or .parquet file',
  ).argParser(tableFile),
];

async function after(run: RunRecord, session: CliSession): Promise<After> {
  for (const notice of (run.result?.notices ?? []) as string[]) session.notice(notice);
  const { out } = session.flags;
  return typeof out === 'string' ? writeVertices(session, run.datasetId, runTableQuery(run), out) : undefined;
}

/** The run's record holds only so many scores, and `--top` may ask for more. */
async function afterRanking(run: RunRecord, session: CliSession): Promise<After> {
  const more = await after(run, session);
  const { engine, flags, monitor } = session;
  const project = engine.project.snapshot();
  const dataset = project.datasets.find(({ id }) => id === run.datasetId);
  const count = Math.min(
    Number(run.parameters.top),
    dataset?.kind === 'graph' ? dataset.summary.vertices : 0,
  );
  const { length } = pagerank.result.parse(run.result).scores;
  if (length >= count) return more;
  if (!flags.json) {
    session.notice(`Only the first ${formatCount(length)} are printed. --out FILE writes them all.`);
    return more;
  }
  const request = { project, datasetId: run.datasetId, column: columnsOfRun(run)[0]!.key, count };
  const scores = await engine.perform('queries', 'vertices.topScores', request, monitor);
  return { result: { ...more?.result, scores } };
}

function formatRanking(run: RunRecord): string {
  const { scores, rankings, converged, iterations } = pagerank.result.parse(run.result);
  const nameOf = startNames(run.result!);
  const named = scores.some(({ name }) => name !== undefined);
  const grid = (list: typeof scores): string =>
    formatGrid(
      [
        ['', 'Id', ...(named ? ['Name'] : []), 'Score'],
        ...list.map(({ id, name = '', score }, at) => [
          String(at + 1),
          id,
          ...(named ? [name] : []),
          formatScore(score),
        ]),
      ],
      [true, false, ...(named ? [false] : []), true],
    );
  const tables = rankings
    ? [...new Set(rankings.map(({ from }) => from))].map(
        (start) =>
          `${formatGrid([['From', nameOf(start)]])}\n${grid(rankings.filter(({ from }) => from === start))}`,
      )
    : [grid(scores)];
  return [...tables, ...(converged ? [`Converged in ${formatQuantity(iterations, 'iteration')}.`] : [])].join(
    '\n\n',
  );
}

function formatSummary(run: RunRecord): string {
  const result = Object.fromEntries(Object.entries(run.result ?? {}).filter(([, value]) => value !== null));
  return formatTable(resultTables({ ...run, result }).find(({ name }) => name === SUMMARY_TABLE)!);
}

function formatLabels(run: RunRecord): string {
  const { labels, labelCount } = labelPropagation.result.parse(run.result);
  const rest =
    labelCount > PRINTED_LABELS ? `\nand ${formatQuantity(labelCount - PRINTED_LABELS, 'other label')}` : '';
  return `${formatSummary(run)}\n\n${formatTable(tableOf('labels', 'Labels', labels.slice(0, PRINTED_LABELS)))}${rest}`;
}

export const graphExtras: ExtrasByAnalysis = {
  [pagerank.name]: { options: options(), after: afterRanking, format: formatRanking },
  [labelPropagation.name]: { options: options(), after, format: formatLabels },
  [vertexMeasures.name]: { options: options(), after, format: formatSummary },
};

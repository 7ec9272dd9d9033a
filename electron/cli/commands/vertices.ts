import { Option, type Command } from 'commander';
import { InputError } from '../../common/errors.ts';
import { formatCount, formatQuantity } from '../../common/format.ts';
import { vertexColumnsOf } from '../../analyses/graph/vertices/columns.ts';
import {
  distinctTitles,
  findColumn,
  formatCell,
  requireColumn,
  type ColumnInfo,
} from '../../common/conditions/columns.ts';
import { VERTEX_KEY, type TableQuery } from '../../common/datasets/table-query.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions, repeatedOption, countOption, outOption } from '../flag-values.ts';
import type { Answer, CliSession } from '../session.ts';
import { formatGrid } from '../terminal.ts';
import type { Output } from './analysis-extras.ts';

const USUAL_ROWS = 20;
const MOST_PRINTED = 10_000;

interface TableFlags {
  column?: string[];
  where?: string[];
  sort?: string;
  ascending?: boolean;
  search?: string;
  top?: number;
  out?: string;
}

export async function writeVertices(
  session: CliSession,
  datasetId: string,
  query: TableQuery,
  file: string,
): Promise<Required<Output>> {
  const { rows, notices } = await session.api.table.export({ datasetId, query, file });
  for (const notice of notices) session.notice(notice);
  return { result: { file, rows }, text: `Wrote ${formatQuantity(rows, 'vertex', 'vertices')} to ${file}.` };
}

function queryOf(columns: ColumnInfo[], flags: TableFlags): TableQuery {
  const { column, where, sort, ascending, search } = flags;
  if (ascending && sort === undefined) throw new InputError('--ascending applies only with --sort.');
  const sortKey = (name: string): string =>
    name.toLowerCase() === VERTEX_KEY && !findColumn(columns, name)
      ? VERTEX_KEY
      : requireColumn(columns, name).key;
  return {
    columns: column?.map((name) => requireColumn(columns, name).key) ?? columns.map(({ key }) => key),
    sort:
      sort === undefined
        ? undefined
        : { column: sortKey(sort), direction: ascending ? 'ascending' : 'descending' },
    where,
    search,
  };
}

async function printVertices(
  session: CliSession,
  datasetId: string,
  all: ColumnInfo[],
  query: TableQuery,
): Promise<Answer> {
  const { api, flags } = session;
  const { rows, total } = await api.table.page({
    datasetId,
    query,
    start: 0,
    count: Number(flags.top ?? USUAL_ROWS),
  });
  const columns = query.columns.map((key) => all.find((column) => column.key === key)!);
  const titles = distinctTitles(columns);
  const lines = rows.map(({ id, values }) => [
    id,
    ...values.map((value, at) => formatCell(value, columns[at]!)),
  ]);
  const grid = flags.json
    ? ''
    : formatGrid([['Id', ...titles], ...lines], [false, ...columns.map(({ type }) => type !== 'text')]);
  return {
    result: { total, columns: titles, vertices: rows.map(({ id, values }) => ({ id, values })) },
    text:
      total === 0
        ? 'No vertex passes.'
        : `${grid}\n\n${formatCount(rows.length)} of ${formatQuantity(total, 'vertex', 'vertices')}.`,
  };
}

export function addVerticesCommand(program: Command): void {
  const command = program
    .command('vertices')
    .description("List a graph's vertices with their degrees, attributes and results");
  addOptions(command, 'Table', [
    repeatedOption('--column <title>', 'A column to show; may be repeated (default: all)'),
    repeatedOption(
      '--where <condition>',
      'Such as "Core number >= 5", with = != < <= > >= or ~ for contains; may be repeated. "Label is missing" finds the missing',
    ),
    new Option('--search <text>', 'Keep the vertices whose id or name contains this'),
    new Option('--sort <title>', 'Sort by this column, or by "vertex", the highest first'),
    new Option('--ascending', 'Sort the lowest first'),
    countOption('--top <n>', `How many to print (default: ${USUAL_ROWS})`, 1, MOST_PRINTED).conflicts('out'),
    outOption('all that pass'),
  ]);
  const dataKeys = addDataOptions(command, 'graph');
  setAction(command, async (session, data) => {
    const flags: TableFlags = session.flags;
    const dataset = await loadData(session, data, dataKeys, 'graph');
    const columns = vertexColumnsOf(dataset, session.api.records.runs);
    const query = queryOf(columns, flags);
    if (flags.out !== undefined) return writeVertices(session, dataset.id, query, flags.out);
    return printVertices(session, dataset.id, columns, query);
  });
}

import { Option, type Command } from 'commander';
import { InputError } from '../../common/errors.ts';
import { formatCount, formatQuantity } from '../../common/format.ts';
import { distinctTitles, formatVertexValue, vertexColumnsOf } from '../../analyses/graph/vertices/columns.ts';
import { type VertexColumnInfo } from '../../common/graphs/vertex-columns.ts';
import {
  VERTEX_KEY,
  type VertexFilter,
  type VertexQuery,
  type VertexTest,
} from '../../common/graphs/vertex-table.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions, repeatable, tableFile, wholeNumber } from '../flag-values.ts';
import type { Answer, CliSession } from '../session.ts';
import { formatGrid } from '../terminal.ts';

const USUAL_ROWS = 20;
const MOST_PRINTED = 10_000;
const signs: Record<string, VertexTest> = {
  '>=': 'at-least',
  '<=': 'at-most',
  '!=': 'is-not',
  '>': 'above',
  '<': 'below',
  '=': 'is',
  '~': 'contains',
};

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
  query: VertexQuery,
  file: string,
): Promise<{ result: { file: string; rows: number }; text: string }> {
  const { rows, notices } = await session.api.vertices.export({ datasetId, query, file });
  for (const notice of notices) session.notice(notice);
  return { result: { file, rows }, text: `Wrote ${formatQuantity(rows, 'vertex', 'vertices')} to ${file}.` };
}

/** In any case. A title that several runs share means the latest one's. */
function findColumn(columns: VertexColumnInfo[], name: string): VertexColumnInfo | undefined {
  const wanted = name.trim().toLowerCase();
  const titled = ({ title, fullTitle }: VertexColumnInfo): boolean =>
    [title, fullTitle].some((one) => one.toLowerCase() === wanted);
  return columns.findLast(({ fullTitle }) => fullTitle === name.trim()) ?? columns.findLast(titled);
}

function keyOf(columns: VertexColumnInfo[], name: string): string {
  const found = findColumn(columns, name);
  if (found) return found.key;
  const known = distinctTitles(columns).map((title) => `"${title}"`);
  throw new InputError(`There is no vertex column called "${name.trim()}". There are: ${known.join(', ')}.`);
}

/** A title may hold a sign itself, as "Matches of a->b" does, so the first that follows a whole title counts. */
function filterOf(columns: VertexColumnInfo[], text: string): VertexFilter {
  const found = [...text.matchAll(/[<>!]=|[<>=~]/g)];
  const sign = found.find(({ index }) => findColumn(columns, text.slice(0, index))) ?? found[0];
  if (!sign)
    throw new InputError(`--where needs a column, one of ${Object.keys(signs).join(' ')}, and a value.`);
  const [column, test] = [keyOf(columns, text.slice(0, sign.index)), signs[sign[0]]!];
  const value = text.slice(sign.index + sign[0].length).trim();
  if (value === '' && test === 'is') return { column, test: 'missing', value };
  return { column, test: value === '' && test === 'is-not' ? 'present' : test, value };
}

function queryOf(columns: VertexColumnInfo[], flags: TableFlags): VertexQuery {
  const { column, where = [], sort, ascending, search = '' } = flags;
  if (ascending && sort === undefined) throw new InputError('--ascending applies only with --sort.');
  const sortKey = (name: string): string =>
    name.toLowerCase() === VERTEX_KEY && !findColumn(columns, name) ? VERTEX_KEY : keyOf(columns, name);
  return {
    columns: column?.map((name) => keyOf(columns, name)) ?? columns.map(({ key }) => key),
    sort:
      sort === undefined
        ? undefined
        : { column: sortKey(sort), direction: ascending ? 'ascending' : 'descending' },
    filters: where.map((text) => filterOf(columns, text)),
    search,
  };
}

async function printVertices(
  session: CliSession,
  datasetId: string,
  all: VertexColumnInfo[],
  query: VertexQuery,
): Promise<Answer> {
  const { api, flags } = session;
  const { rows, total } = await api.vertices.page({
    datasetId,
    query,
    start: 0,
    count: Number(flags.top ?? USUAL_ROWS),
  });
  const columns = query.columns.map((key) => all.find((column) => column.key === key)!);
  const titles = distinctTitles(columns);
  const lines = rows.map(({ id, values }) => [
    id,
    ...values.map((value, at) => formatVertexValue(value, columns[at]!)),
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
    new Option('--column <title>', 'A column to show; may be repeated (default: all)').argParser(
      repeatable(String),
    ),
    new Option(
      '--where <test>',
      'Such as "Core number >= 5", with = != < <= > >= or ~ for contains; may be repeated. "Label =" finds the missing',
    ).argParser(repeatable(String)),
    new Option('--search <text>', 'Keep the vertices whose id or name contains this'),
    new Option('--sort <title>', 'Sort by this column, or by "vertex", the highest first'),
    new Option('--ascending', 'Sort the lowest first'),
    new Option('--top <n>', `How many to print (default: ${USUAL_ROWS})`)
      .argParser(wholeNumber('--top', 1, MOST_PRINTED))
      .conflicts('out'),
    new Option('--out <file>', 'Write all that pass to an .xlsx, .csv or .parquet file').argParser(tableFile),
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

// Everything that has one value for each vertex of a graph: its degree, its attributes and its runs' results.
// Listing needs only records, so the window does it too. analyses/graph/vertices/open-column.ts reads the values.
import type { DatasetRecord } from '../../../common/dataset.ts';
import { formatCount } from '../../../common/format.ts';
import type { VertexColumnInfo, VertexOutput, VertexValue } from '../../../common/graphs/vertex-columns.ts';
import { formatScore, type VertexQuery } from '../../../common/graphs/vertex-table.ts';
import type { RunRecord } from '../../../common/run.ts';
import { outputsOf } from '../../results.ts';

/** None until the run is done. */
export function columnsOfRun(run: RunRecord): VertexColumnInfo[] {
  return outputsOf(run).map((part) => ({
    ...part,
    key: `run/${run.id}/${part.key}`,
    fullTitle: `${part.title} (${run.name})`,
    runId: run.id,
  }));
}

export function columnsOfDataset({ kind, directed, attributes }: DatasetRecord): VertexColumnInfo[] {
  if (kind !== 'graph') return [];
  const degree = (key: string, title: string, of: 'all' | 'in' | 'out'): VertexOutput => ({
    key,
    title,
    type: 'integer',
    categorical: false,
    minor: of !== 'all',
    source: { type: 'degree', of },
  });
  const degrees = [
    degree('degree', 'Degree', 'all'),
    ...(directed === false
      ? []
      : [degree('in-degree', 'In-degree', 'in'), degree('out-degree', 'Out-degree', 'out')]),
  ];
  const given = attributes
    .filter(({ owner }) => owner === 'vertices')
    .map(({ name, type }): VertexOutput => ({
      key: `attribute/${name}`,
      title: name,
      type,
      categorical: type === 'text',
      source: { type: 'attribute', attribute: name },
    }));
  return [...degrees, ...given].map((column) => ({ ...column, fullTitle: column.title }));
}

/** `runs` may hold those of other datasets too. */
export function vertexColumnsOf(dataset: DatasetRecord, runs: readonly RunRecord[]): VertexColumnInfo[] {
  const own = runs.filter(({ datasetId }) => datasetId === dataset.id);
  return [...columnsOfDataset(dataset), ...own.flatMap(columnsOfRun)];
}

/** A run's name is added only where two columns would otherwise be called the same. */
export function distinctTitles(columns: readonly VertexColumnInfo[]): string[] {
  const uses = new Map<string, number>();
  for (const { title } of columns) uses.set(title, (uses.get(title) ?? 0) + 1);
  return columns.map(({ title, fullTitle }) => (uses.get(title) === 1 ? title : fullTitle));
}

/** All of a finished run's columns. A ranking is in its own order. */
export function runTableQuery(run: RunRecord): VertexQuery {
  const columns = columnsOfRun(run);
  const ranking = columns.find(({ ranks }) => ranks);
  return {
    columns: columns.map(({ key }) => key),
    sort: ranking && { column: ranking.key, direction: 'descending' },
    filters: [],
    search: '',
  };
}

/** An attribute is shown as it was given. */
export function formatVertexValue(value: VertexValue, { type, source }: VertexColumnInfo): string {
  if (value === null) return '–';
  if (type === 'text' || source.type === 'attribute') return String(value);
  return type === 'number' ? formatScore(Number(value)) : formatCount(value);
}

export function runIdOfColumn(key: string): string | undefined {
  return /^run\/([^/]+)\//.exec(key)?.[1];
}

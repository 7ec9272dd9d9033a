// Everything that has one value for each vertex of a graph: its degree, its attributes and its runs' results.
// Listing needs only records, so the window does it too. analyses/graph/vertices/open-column.ts reads the values.
import type { DatasetRecord } from '../../../common/dataset.ts';
import type { VertexColumnInfo, VertexOutput } from '../../../common/graphs/vertex-columns.ts';
import type { TableQuery } from '../../../common/datasets/table-query.ts';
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

export function columnsOfDataset({
  kind,
  directed,
  hasValue,
  attributes,
}: DatasetRecord): VertexColumnInfo[] {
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
  const total = (title: string, of: 'all' | 'in' | 'out'): VertexOutput => ({
    key: `total-${of}`,
    title,
    type: 'number',
    categorical: false,
    minor: (of === 'all') === (directed === true),
    source: { type: 'total', of },
  });
  const totals = [
    total('Total weight', 'all'),
    ...(directed === false ? [] : [total('Total in', 'in'), total('Total out', 'out')]),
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
  return [...degrees, ...(hasValue ? totals : []), ...given].map((column) => ({
    ...column,
    fullTitle: column.title,
  }));
}

/** `runs` may hold those of other datasets too. */
export function vertexColumnsOf(dataset: DatasetRecord, runs: readonly RunRecord[]): VertexColumnInfo[] {
  const own = runs.filter(({ datasetId }) => datasetId === dataset.id);
  return [...columnsOfDataset(dataset), ...own.flatMap(columnsOfRun)];
}

/** All of a finished run's columns. A ranking is in its own order. */
export function runTableQuery(run: RunRecord): TableQuery {
  const columns = columnsOfRun(run);
  const ranking = columns.find(({ ranks }) => ranks);
  return {
    columns: columns.map(({ key }) => key),
    sort: ranking && { column: ranking.key, direction: 'descending' },
  };
}

export function runIdOfColumn(key: string): string | undefined {
  return /^run\/([^/]+)\//.exec(key)?.[1];
}

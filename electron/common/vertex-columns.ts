// Everything that has one value for each vertex of a graph: its degree, its attributes and its runs' results.
// Listing needs only records, so the window does it too. analyses/vertices/open-column.ts reads the values.
import type { DatasetRecord } from './dataset.ts';
import {
  labelPropagation,
  MOST_SCORED_LABELS,
  pagerank,
  personalisationsOf,
  vertexMeasures,
} from './descriptors/graph.ts';
import { match } from './descriptors/matching.ts';
import type { RunRecord } from './run.ts';

export type ColumnSource =
  | { type: 'degree'; of: 'all' | 'in' | 'out' }
  | { type: 'attribute'; attribute: string }
  /** Row `place` of a run's array, which has a column for each vertex. */
  | { type: 'array'; array: string; dtype: 'int32' | 'float32' | 'float64'; place: number }
  /** A run's array of codes of an attribute's labels. */
  | { type: 'labels'; array: string; attribute: string }
  | { type: 'participation' };

export interface VertexColumnInfo {
  /** Names the column in requests. It stays the same while its dataset and its run exist. */
  key: string;
  title: string;
  /** The title, with the run's name if there is one. */
  fullTitle: string;
  type: 'text' | 'integer' | 'number';
  /** Its values name groups, and are not amounts: colour them apart, and never size by them. */
  categorical: boolean;
  runId?: string;
  source: ColumnSource;
}

/** Null where the vertex has none. */
export type VertexValue = string | number | null;

type Part = Pick<VertexColumnInfo, 'key' | 'title' | 'type' | 'source'> & { categorical?: boolean };

function stored(array: string, title: string, dtype: 'int32' | 'float32' | 'float64', place = 0): Part {
  const type = dtype === 'int32' ? 'integer' : 'number';
  return { key: `${array}-${place}`, title, type, source: { type: 'array', array, dtype, place } };
}

function rankParts({ parameters }: RunRecord): Part[] {
  return personalisationsOf(parameters).map((ids, place) => {
    const start = ids.length > 3 ? `${ids.length} vertices` : ids.join(', ');
    return stored('scores', ids.length > 0 ? `PageRank from ${start}` : 'PageRank', 'float64', place);
  });
}

function labelParts(run: RunRecord): Part[] {
  const { attribute, labels, labelCount } = labelPropagation.result.parse(run.result);
  const codes = (array: string, title: string): Part => ({
    key: array,
    title,
    type: 'text',
    source: { type: 'labels', array, attribute },
  });
  return [
    codes('label', 'Propagated label'),
    stored('confidence', 'Confidence', 'float32'),
    codes('known-label', 'Known label'),
    ...(labelCount > MOST_SCORED_LABELS ? [] : labels).map(({ label }, place) =>
      stored('label-scores', `Score of ${label}`, 'float32', place),
    ),
  ];
}

function measureParts({ parameters }: RunRecord): Part[] {
  const component = parameters.strong ? 'Strong component' : 'Component';
  const clustering: Part[] = [
    { ...stored('triangles', 'Triangles', 'float64'), type: 'integer' },
    stored('clustering', 'Clustering', 'float64'),
  ];
  return [
    { ...stored('component', component, 'int32'), categorical: true },
    stored('component-size', `${component} size`, 'int32'),
    stored('core', 'Core number', 'int32'),
    ...(parameters.clustering ? clustering : []),
  ];
}

function matchParts({ parameters }: RunRecord): Part[] {
  if (!parameters.participation) return [];
  const title = `Matches of ${String(parameters.pattern)}`;
  return [{ key: 'subgraphs', title, type: 'integer', source: { type: 'participation' } }];
}

const partsByAnalysis = new Map<string, (run: RunRecord) => Part[]>([
  [pagerank.name, rankParts],
  [labelPropagation.name, labelParts],
  [vertexMeasures.name, measureParts],
  [match.name, matchParts],
]);

function completed(part: Part): VertexColumnInfo {
  return { categorical: part.type === 'text', fullTitle: part.title, ...part };
}

/** None until the run is done. */
export function columnsOfRun(run: RunRecord): VertexColumnInfo[] {
  const parts = run.status === 'done' ? (partsByAnalysis.get(run.analysis)?.(run) ?? []) : [];
  return parts.map((part) => ({
    ...completed(part),
    key: `run/${run.id}/${part.key}`,
    fullTitle: `${part.title} (${run.name})`,
    runId: run.id,
  }));
}

export function columnsOfDataset({ kind, directed, attributes }: DatasetRecord): VertexColumnInfo[] {
  if (kind !== 'graph') return [];
  const degree = (key: string, title: string, of: 'all' | 'in' | 'out'): Part => ({
    key,
    title,
    type: 'integer',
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
    .map(({ name, type }): Part => ({
      key: `attribute/${name}`,
      title: name,
      type,
      source: { type: 'attribute', attribute: name },
    }));
  return [...degrees, ...given].map(completed);
}

/** `runs` may hold those of other datasets too. */
export function vertexColumnsOf(dataset: DatasetRecord, runs: readonly RunRecord[]): VertexColumnInfo[] {
  const own = runs.filter(({ datasetId }) => datasetId === dataset.id);
  return [...columnsOfDataset(dataset), ...own.flatMap(columnsOfRun)];
}

export function runIdOfColumn(key: string): string | undefined {
  return /^run\/([^/]+)\//.exec(key)?.[1];
}

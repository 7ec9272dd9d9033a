// Everything that has one value for each vertex of a graph: its degree, its attributes and its runs' results.
// Listing needs only records, so the window does it too. analyses/graph/vertices/open-column.ts reads the values.
import type { DatasetRecord } from '../../../common/dataset.ts';
import {
  labelPropagation,
  MOST_SCORED_LABELS,
  pagerank,
  personalisationsOf,
  startNames,
  vertexMeasures,
} from '../pagerank/spec.ts';
import { match } from '../../mining/match/spec.ts';
import { formatCount } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import { formatScore, type VertexQuery } from '../../../common/graphs/vertex-table.ts';

const SHOWN_RANKINGS = 4;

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
  /** Hidden in a table until it is asked for. */
  minor?: boolean;
  runId?: string;
  source: ColumnSource;
}

/** Null where the vertex has none. A count past 2^53 is in decimal. */
export type VertexValue = string | number | null;

type Part = Pick<VertexColumnInfo, 'key' | 'title' | 'type' | 'minor' | 'source'> & { categorical?: boolean };

function stored(array: string, title: string, dtype: 'int32' | 'float32' | 'float64', place = 0): Part {
  const type = dtype === 'int32' ? 'integer' : 'number';
  return { key: `${array}-${place}`, title, type, source: { type: 'array', array, dtype, place } };
}

function rankParts({ parameters, result }: RunRecord): Part[] {
  const nameOf = startNames(result ?? {});
  return personalisationsOf(parameters).map((ids, place) => {
    const start = ids.length > 3 ? `${ids.length} vertices` : ids.map(nameOf).join(', ');
    const title = ids.length > 0 ? `PageRank from ${start}` : 'PageRank';
    return { ...stored('scores', title, 'float64', place), minor: place >= SHOWN_RANKINGS };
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
    { ...codes('known-label', 'Known label'), minor: true },
    ...(labelCount > MOST_SCORED_LABELS ? [] : labels).map(({ label }, place) => ({
      ...stored('label-scores', `Score of ${label}`, 'float32', place),
      minor: true,
    })),
  ];
}

function measureParts({ parameters }: RunRecord): Part[] {
  const component = parameters.strong ? 'Strong component' : 'Component';
  const clustering: Part[] = [
    { ...stored('triangles', 'Triangles', 'float64'), type: 'integer', minor: true },
    stored('clustering', 'Clustering', 'float64'),
  ];
  return [
    { ...stored('component', component, 'int32'), categorical: true },
    { ...stored('component-size', `${component} size`, 'int32'), minor: true },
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

/** A run's name is added only where two columns would otherwise be called the same. */
export function distinctTitles(columns: readonly VertexColumnInfo[]): string[] {
  const uses = new Map<string, number>();
  for (const { title } of columns) uses.set(title, (uses.get(title) ?? 0) + 1);
  return columns.map(({ title, fullTitle }) => (uses.get(title) === 1 ? title : fullTitle));
}

/** All of a finished run's columns. A ranking is in order of its first. */
export function runTableQuery(run: RunRecord): VertexQuery {
  const columns = columnsOfRun(run).map(({ key }) => key);
  const ranked = run.analysis === pagerank.name;
  return {
    columns,
    sort: ranked ? { column: columns[0]!, direction: 'descending' } : undefined,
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

import { chunksOf, type HostArray } from '../../../common/arrays.ts';
import { Scope } from '../../../common/backend/scope.ts';
import {
  endpointDomains,
  type AttributeRecord,
  type DatasetKind,
  type DatasetRecord,
  type Domain,
} from '../../../common/dataset.ts';
import type { Host } from '../../devices/native/host.ts';
import { nativeReleaser } from '../../devices/native/addon.ts';
import type { MappedCsr } from '../../devices/native/mapped-array.ts';
import { groupRows, simpleGraph, type PairList } from '../../devices/native/pair-list.ts';
import type { ArrayFolder } from './array-folder.ts';
import { packColumn } from './sparse-column.ts';
import { attributeFile, endpointColumns, EXACT_VALUE } from './stored-dataset.ts';
import { StoredStrings, writeStrings } from './string-table.ts';

export interface Texts {
  length: number;
  get(code: number): string;
}

export type AttributeColumn = Pick<AttributeRecord, 'owner' | 'name'> &
  (
    | { type: 'text'; codes: HostArray<'int32'>; texts: Texts }
    | { type: 'number'; values: HostArray<'float64'> }
  );

export interface DatasetContents {
  id: string;
  name: string;
  kind: DatasetKind;
  from: HostArray<'int32'>;
  to: HostArray<'int32'>;
  value?: HostArray<'float32'>;
  time?: HostArray<'float64'>;
  ids: Partial<Record<Domain, Texts>>;
  attributes?: AttributeColumn[];
}

function meanOf(values: HostArray<'float32'>): number | null {
  let sum = 0;
  for (const [chunk] of chunksOf(values)) for (let at = 0; at < chunk.length; at++) sum += chunk[at]!;
  return values.length > 0 ? sum / values.length : null;
}

function countLoopedVertices({ rows, from, to }: PairList): number {
  const isLooped = new Uint8Array(rows);
  for (const [sources, start] of chunksOf(from)) {
    const targets = to.read(start, sources.length);
    for (let at = 0; at < sources.length; at++) if (sources[at] === targets[at]) isLooped[sources[at]!] = 1;
  }
  return isLooped.reduce((sum, mark) => sum + mark, 0);
}

/** The rows, and what is left of them without repeats. `arcs` is there if a graph has any repeats or reverse arcs. */
export interface MergedRows {
  pairs: PairList;
  matrix: MappedCsr;
  arcs?: MappedCsr;
}

/** Makes the record of a dataset whose files are all written. `inspect` is lent the merged rows. */
export function describeDataset(
  host: Host,
  folder: ArrayFolder,
  { kind, ...given }: Pick<DatasetRecord, 'id' | 'name' | 'kind' | 'attributes'>,
  inspect?: (record: DatasetRecord, merged: MergedRows) => void,
): DatasetRecord {
  given.attributes.forEach(({ type, file }, position) =>
    packColumn(folder, attributeFile(file ?? position), type === 'text' ? 'int32' : 'float64'),
  );
  const [from, to] = endpointColumns[kind].map((column) => folder.open(column, 'int32'));
  const [rows, columns] = endpointDomains(kind).map((domain) => new StoredStrings(folder, domain).length);
  const values = folder.has('value') ? folder.open('value', 'float32') : undefined;
  const times = folder.has('time') ? folder.open('time', 'float64') : undefined;
  const pairs: PairList = { rows: rows!, columns: columns!, from: from!, to: to!, values, times };
  const shared = {
    ...given,
    createdAt: new Date().toISOString(),
    rows: pairs.from.length,
    hasValue: !!values,
    ...(folder.has(EXACT_VALUE) && { hasExactValue: true }),
    hasTime: !!times,
  };

  const scope = new Scope(nativeReleaser);
  try {
    if (kind === 'graph') {
      const { adjacency, selfLoops } = simpleGraph(host, pairs);
      const edges = scope.own(adjacency).entries / 2;
      const merged = shared.rows - selfLoops - edges;
      const loops = selfLoops > 1 ? countLoopedVertices(pairs) : selfLoops;
      const arcs =
        merged > 0
          ? scope.own(groupRows(host, { ...pairs, values: undefined, times: undefined }, 'last'))
          : undefined;
      const record = {
        ...shared,
        kind,
        summary: { vertices: pairs.rows, edges, selfLoops, merged },
        arcs: { distinct: arcs ? arcs.entries - loops : edges, loops },
      };
      inspect?.(record, { pairs, matrix: adjacency, arcs });
      return record;
    }
    const matrix = scope.own(groupRows(host, pairs, 'last'));
    const mean = matrix.values ? meanOf(matrix.values) : null;
    const summary = { users: matrix.rows, items: matrix.columns, ratings: matrix.entries, mean };
    const record = { ...shared, kind, summary };
    inspect?.(record, { pairs, matrix });
    return record;
  } finally {
    scope.release();
  }
}

export function writeDataset(host: Host, folder: ArrayFolder, contents: DatasetContents): DatasetRecord {
  const { id, name, kind, attributes = [] } = contents;
  const writeTexts = (file: string, texts: Texts): void =>
    writeStrings(folder, file, texts.length, (code) => texts.get(code));
  folder.save(endpointColumns[kind][0], contents.from);
  folder.save(endpointColumns[kind][1], contents.to);
  if (contents.value) folder.save('value', contents.value);
  if (contents.time) folder.save('time', contents.time);
  for (const [domain, ids] of Object.entries(contents.ids)) writeTexts(domain, ids);
  attributes.forEach((attribute, position) => {
    if (attribute.type === 'number') return folder.save(attributeFile(position), attribute.values);
    folder.save(attributeFile(position), attribute.codes);
    writeTexts(attributeFile(position), attribute.texts);
  });
  const records = attributes.map((attribute) => ({
    owner: attribute.owner,
    name: attribute.name,
    type: attribute.type,
  }));
  return describeDataset(host, folder, { id, name, kind, attributes: records });
}

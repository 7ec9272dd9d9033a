import type { HostArray } from '../../../common/arrays.ts';
import {
  endpointDomains,
  type AttributeRecord,
  type DatasetKind,
  type DatasetRecord,
  type Domain,
} from '../../../common/dataset.ts';
import { LISTED_LINES } from '../../../common/import/report.ts';
import type { Host } from '../../devices/native/host.ts';
import type { PairList } from '../../devices/native/pair-list.ts';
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

/** How many rows are of some kind, and the first of them. */
export interface CountedRows {
  count: number;
  first: number[];
}

/** native/core/views/repeated_rows.h says what each is. */
export interface Repeats {
  pairs: CountedRows;
  arcs: CountedRows;
  selfLoops: CountedRows;
  loopedVertices: number;
  sum: number;
}

/** Makes the record of a dataset whose files are all written. `inspect` is also told which rows repeat others. */
export function describeDataset(
  host: Host,
  folder: ArrayFolder,
  { kind, ...given }: Pick<DatasetRecord, 'id' | 'name' | 'kind' | 'attributes'>,
  inspect?: (record: DatasetRecord, repeats: Repeats) => void,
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

  const repeats = host.call<Repeats>('repeatedRows', {
    ...pairs,
    isGraph: kind === 'graph',
    listed: LISTED_LINES,
  });
  const [selfLoops, merged] = [repeats.selfLoops.count, repeats.pairs.count];
  const distinct = shared.rows - selfLoops - merged;
  const mean = values && distinct > 0 ? repeats.sum / distinct : null;
  const record: DatasetRecord =
    kind === 'graph'
      ? {
          ...shared,
          kind,
          summary: { vertices: pairs.rows, edges: distinct, selfLoops, merged },
          arcs: { distinct: shared.rows - selfLoops - repeats.arcs.count, loops: repeats.loopedVertices },
        }
      : { ...shared, kind, summary: { users: pairs.rows, items: pairs.columns, ratings: distinct, mean } };
  inspect?.(record, repeats);
  return record;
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

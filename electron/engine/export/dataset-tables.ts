import type { HostArray } from '../../common/arrays.ts';
import {
  endpointDomains,
  type AttributeRecord,
  type Dataset,
  type Domain,
  type StringTable,
} from '../../common/dataset.ts';
import type { Cell, Column, Row, StreamedTable } from '../../common/table.ts';
import { endpointColumns } from '../project/storage/stored-dataset.ts';

const BATCH_CELLS = 1 << 16;

/** A column that is read a range at a time. */
export interface StoredColumn extends Column {
  read(start: number, count: number): ArrayLike<Cell>;
}

export function tableOfColumns(stored: StoredColumn[], rowCount: number): StreamedTable {
  const step = Math.ceil(BATCH_CELLS / stored.length);
  function* batches(): Generator<Row[]> {
    for (let start = 0; start < rowCount; start += step) {
      const length = Math.min(step, rowCount - start);
      const cells = stored.map((column) => column.read(start, length));
      yield Array.from({ length }, (_, at) => cells.map((column) => column[at]!));
    }
  }
  return {
    columns: stored.map(({ name, type, isMoment }) => ({ name, type, isMoment })),
    batches: batches(),
    rowCount,
  };
}

/** Decodes a page at a time, when first needed. */
export function pagedTexts(table: StringTable): (code: number) => string | null {
  const pages: string[][] = [];
  return (code) => {
    if (code < 0) return null;
    const first = code & ~0xfff;
    return (pages[code >> 12] ??= table.slice(first, Math.min(0x1000, table.length - first)))[code & 0xfff]!;
  };
}

function codedColumn(name: string, codes: HostArray<'int32'>, table: StringTable): StoredColumn {
  const textOf = pagedTexts(table);
  return { name, type: 'text', read: (start, count) => Array.from(codes.read(start, count), textOf) };
}

export function numberColumn(name: string, values: HostArray<'float32' | 'float64'>): StoredColumn {
  const type = values.dtype === 'float32' ? 'float32' : 'number';
  return { name, type, read: (start, count) => values.read(start, count) };
}

export function idColumn(name: string, ids: StringTable): StoredColumn {
  return { name, type: 'text', read: (start, count) => ids.slice(start, count) };
}

function attributeColumns(dataset: Dataset, owner: AttributeRecord['owner']): StoredColumn[] {
  return dataset.record.attributes
    .filter((record) => record.owner === owner)
    .map(({ name }) => {
      const attribute = dataset.attribute(owner, name);
      return attribute.type === 'text'
        ? codedColumn(name, attribute.codes, attribute.texts)
        : numberColumn(name, attribute.values);
    });
}

/** The rows as they were given, repeats included. */
export function rowsTable(dataset: Dataset): StreamedTable {
  const { kind, rows, plainTimes } = dataset.record;
  const ends = [dataset.from, dataset.to].map((codes, side) =>
    codedColumn(endpointColumns[kind][side]!, codes, dataset.ids(endpointDomains(kind)[side]!)),
  );
  const value = dataset.givenValue
    ? [numberColumn(kind === 'ratings' ? 'rating' : 'weight', dataset.givenValue)]
    : [];
  const time = dataset.time ? [{ ...numberColumn('time', dataset.time), isMoment: !plainTimes }] : [];
  return tableOfColumns([...ends, ...value, ...time, ...attributeColumns(dataset, 'rows')], rows);
}

/** Each user, item or vertex, with its attributes. */
export function domainTable(dataset: Dataset, domain: Domain): StreamedTable {
  const ids = dataset.ids(domain);
  return tableOfColumns([idColumn('id', ids), ...attributeColumns(dataset, domain)], ids.length);
}

import type { HostArray } from '../../common/arrays.ts';
import { exactCount, type OpenColumn } from '../../common/conditions/columns.ts';
import type { Dataset, Domain, StringTable } from '../../common/dataset.ts';
import { openStoredColumn, storedColumns } from '../../common/datasets/table-columns.ts';
import type { Cell, Column, Row, StreamedTable } from '../../common/table.ts';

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
function pagedTexts(table: StringTable): (code: number) => string | null {
  const pages: string[][] = [];
  return (code) => {
    if (code < 0) return null;
    const first = code & ~0xfff;
    return (pages[code >> 12] ??= table.slice(first, Math.min(0x1000, table.length - first)))[code & 0xfff]!;
  };
}

/** The cells of `lines`, or else of every line. The first `held` cells are read once, so that any order is quick. */
export function exportedColumn(name: string, column: OpenColumn, lines?: Int32Array, held = 0): StoredColumn {
  const { texts, exact, isMoment } = column;
  const values = column.read(0, lines ? held : 0);
  const textOf = texts && pagedTexts(texts);
  const cellOf = (value: number, line: number): Cell =>
    textOf ? textOf(value) : (exactCount(column, value, line) ?? value);
  function read(start: number, count: number): ArrayLike<Cell> {
    if (lines)
      return Array.from(lines.subarray(start, start + count), (line) =>
        cellOf(values[line] ?? column.read(line, 1)[0]!, line),
      );
    const cells = column.read(start, count);
    return texts || exact ? Array.from(cells, (value, at) => cellOf(value, start + at)) : cells;
  }
  return {
    name,
    type: exact ? 'count' : values instanceof Float32Array ? 'float32' : column.type,
    isMoment,
    read,
  };
}

export function numberColumn(name: string, values: HostArray<'float32' | 'float64'>): StoredColumn {
  const type = values.dtype === 'float32' ? 'float32' : 'number';
  return { name, type, read: (start, count) => values.read(start, count) };
}

export function idColumn(name: string, ids: StringTable): StoredColumn {
  return { name, type: 'text', read: (start, count) => ids.slice(start, count) };
}

/** The rows as they were given, repeats included. */
export function rowsTable(dataset: Dataset): StreamedTable {
  const columns = storedColumns(dataset.record, 'rows')
    .filter(({ end }) => !end)
    .map((info) => {
      const name = info.key.startsWith('attribute/') ? info.title : info.title.toLowerCase();
      return exportedColumn(name, openStoredColumn(dataset, 'rows', info));
    });
  return tableOfColumns(columns, dataset.record.rows);
}

/** Each user, item or vertex, with its attributes. */
export function domainTable(dataset: Dataset, domain: Domain): StreamedTable {
  const ids = dataset.ids(domain);
  const [, ...attributes] = storedColumns(dataset.record, domain);
  const columns = attributes.map((info) =>
    exportedColumn(info.title, openStoredColumn(dataset, domain, info)),
  );
  return tableOfColumns([idColumn('id', ids), ...columns], ids.length);
}

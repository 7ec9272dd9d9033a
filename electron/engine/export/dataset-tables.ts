import type { HostArray } from '../../common/arrays.ts';
import { exactCount, type Cells, type OpenColumn } from '../../common/conditions/columns.ts';
import type { Dataset, Domain, StringTable } from '../../common/dataset.ts';
import { openStoredColumn, storedColumns } from '../../common/datasets/table-columns.ts';
import { BATCH_CELLS } from '../../common/table-batches.ts';
import type { Column, ColumnBatch, ColumnCells, StreamedTable } from '../../common/table.ts';

/** A column that is read a range at a time. */
export interface StoredColumn extends Column {
  read(start: number, count: number): ColumnCells;
}

export function tableOfColumns(stored: StoredColumn[], rowCount: number): StreamedTable {
  const step = Math.ceil(BATCH_CELLS / stored.length);
  function* batches(): Generator<ColumnBatch> {
    for (let start = 0; start < rowCount; start += step) {
      const length = Math.min(step, rowCount - start);
      yield { length, columns: stored.map((column) => column.read(start, length)) };
    }
  }
  return {
    columns: stored.map(({ name, type, isMoment }) => ({ name, type, isMoment })),
    batches: batches(),
    rowCount,
  };
}

/** The cells of `lines`, or else of every line. The first `held` cells are read once, so that any order is quick. */
export function exportedColumn(name: string, column: OpenColumn, lines?: Int32Array, held = 0): StoredColumn {
  const { texts, exact, isMoment } = column;
  const values = column.read(0, lines ? held : 0);
  function picked(some: Int32Array): Cells {
    const cells = new (values.constructor as new (length: number) => Cells)(some.length);
    for (let at = 0; at < some.length; at++) cells[at] = values[some[at]!] ?? column.read(some[at]!, 1)[0]!;
    return cells;
  }
  function read(start: number, count: number): ColumnCells {
    const cells = lines ? picked(lines.subarray(start, start + count)) : column.read(start, count);
    if (texts) return { codes: cells instanceof Int32Array ? cells : new Int32Array(cells), texts };
    if (!exact || !cells.some((cell) => cell > Number.MAX_SAFE_INTEGER)) return cells;
    return Array.from(
      cells,
      (cell, at) => exactCount(column, cell, lines?.[start + at] ?? start + at) ?? cell,
    );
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
  return {
    name,
    type: 'text',
    read: (start, count) => ({ codes: new Int32Array(count).map((_, at) => start + at), texts: ids }),
  };
}

/** The rows as they were given, repeats included: all, or those at `lines`. */
export function rowsTable(dataset: Dataset, lines?: Int32Array): StreamedTable {
  const columns = storedColumns(dataset.record, 'rows')
    .filter(({ end }) => !end)
    .map((info) => {
      const name = info.key.startsWith('attribute/') ? info.title : info.fullTitle.toLowerCase();
      return exportedColumn(name, openStoredColumn(dataset, 'rows', info), lines, dataset.record.rows);
    });
  return tableOfColumns(columns, lines?.length ?? dataset.record.rows);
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

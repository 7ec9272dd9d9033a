// Some of a dataset's rows as a table: their numbers, ends, amounts, times and attributes.
import {
  formatCell,
  valuesAt,
  type Cells,
  type ColumnInfo,
  type OpenColumn,
} from '../../../common/conditions/columns.ts';
import type { Dataset } from '../../../common/dataset.ts';
import { openStoredColumn } from '../../../common/datasets/table-columns.ts';
import type { Column, ColumnCells } from '../../../common/table.ts';
import type { MatchedRow } from '../match/pages.ts';
import { edgeName, rowColumns } from '../pattern/conditions.ts';
import { cellReader } from './cell-reader.ts';

export interface RowColumn extends Column {
  cellsAt(rows: Int32Array): ColumnCells;
}

/** Ids come before names. */
export function shownRowColumns({ record }: Dataset): ColumnInfo[] {
  const all = rowColumns(record).filter(({ minor }) => !minor);
  const ofEnd = (end: string): ColumnInfo[] => all.filter(({ key }) => key.startsWith(end)).reverse();
  return [...ofEnd('from/'), ...ofEnd('to/'), ...all.filter((column) => !isOfEnd(column))];
}

export function isOfEnd({ key }: ColumnInfo): boolean {
  return /^(from|to)\//.test(key);
}

function picker({ read, texts }: OpenColumn, length: number): RowColumn['cellsAt'] {
  const cellAt = cellReader<Cells[number]>({ read }, length);
  return (rows) => {
    const cells = new (read(0, 0).constructor as new (size: number) => Cells)(rows.length);
    for (let at = 0; at < rows.length; at++) cells[at] = cellAt(rows[at]!);
    return texts ? { codes: cells as Int32Array, texts } : cells;
  };
}

/** The first is the row's number in the dataset, from 1. */
export function exportedRowColumns(dataset: Dataset, columns = shownRowColumns(dataset)): RowColumn[] {
  const stored = columns.map((info): RowColumn => {
    const column = openStoredColumn(dataset, 'rows', info);
    return {
      name: info.key.startsWith('attribute/') ? info.title : info.title.toLowerCase(),
      type: column.read(0, 0) instanceof Float32Array ? 'float32' : info.type,
      isMoment: info.isMoment,
      cellsAt: picker(column, dataset.record.rows),
    };
  });
  return [{ name: 'row', type: 'integer', cellsAt: (rows) => rows.map((row) => row + 1) }, ...stored];
}

/** The rows that stand for these edges of a pattern. */
export function describeRows(dataset: Dataset, rows: Int32Array, edges: number[]): MatchedRow[] {
  const described = Array.from(rows, (row, at): MatchedRow => ({
    edge: edgeName(edges[at]!),
    row,
    text: '',
  }));
  for (const column of rowColumns(dataset.record)) {
    if (column.key !== 'value' && column.key !== 'time') continue;
    for (const [at, cell] of valuesAt(openStoredColumn(dataset, 'rows', column), rows).entries()) {
      const one = described[at]!;
      if (cell !== null) one[column.key] = Number(cell);
      one.text = `${one.text}${column.key === 'time' ? ' at ' : ''}${formatCell(cell, column)}`.trim();
    }
  }
  return described;
}

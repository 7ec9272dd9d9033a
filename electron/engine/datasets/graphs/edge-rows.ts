import type { Session } from '../../../analyses/analysis.ts';
import { chunksOf } from '../../../common/arrays.ts';
import { valuesAt, type CellValue, type ColumnInfo } from '../../../common/conditions/columns.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import { openStoredColumn, storedColumns } from '../../../common/datasets/table-columns.ts';

const MOST_ROWS = 100;

export interface EdgeRows {
  names: string[];
  /** The rows' own, without their ends. */
  columns: ColumnInfo[];
  /** The first few, in the file's order. A forward one runs from `one` to `other`. */
  rows: { isForward: boolean; values: CellValue[] }[];
  total: number;
}

/** The rows between two vertices, either way round. */
export function edgeRows({ dataset, cancel }: Session, one: number, other: number): EdgeRows {
  const found: [line: number, isForward: boolean][] = [];
  let total = 0;
  for (const [from, start] of chunksOf(dataset.from, cancel)) {
    const to = dataset.to.read(start, from.length);
    for (let at = 0; at < from.length; at++) {
      const isForward = from[at] === one && to[at] === other;
      if ((isForward || (from[at] === other && to[at] === one)) && total++ < MOST_ROWS)
        found.push([start + at, isForward]);
    }
  }
  const columns = storedColumns(dataset.record, 'rows').filter(({ key }) => !/^(from|to)\//.test(key));
  const lines = found.map(([line]) => line);
  const cells = columns.map((column) => valuesAt(openStoredColumn(dataset, 'rows', column), lines));
  return {
    names: [one, other].map(displayNames(dataset, 'vertices')),
    columns,
    rows: found.map(([, isForward], at) => ({ isForward, values: cells.map((column) => column[at]!) })),
    total,
  };
}

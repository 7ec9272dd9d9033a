import { formatCell, valuesAt } from '../../electron/common/conditions/columns.ts';
import { openStoredColumn, storedColumns } from '../../electron/common/datasets/table-columns.ts';

/** The cells of a dataset's first rows, as the Rows tab shows them. */
export function shownCells(dataset, of) {
  const columns = storedColumns(dataset.record, of).map((info) => openStoredColumn(dataset, of, info));
  return Array.from({ length: Math.min(100, dataset.record.rows) }, (_, row) =>
    columns.map((column) => formatCell(valuesAt(column, [row])[0], column)),
  );
}

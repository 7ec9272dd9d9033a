import { type Batch, filledWidth, type Table } from '../table.ts';

/** A row's empty first cell becomes the last of the row before, where it does no harm. */
function shifted(batch: Batch): Batch {
  const { spans, firstCells, rows } = batch;
  const isMargin = (cell: number, row: number): boolean =>
    row < rows && firstCells[row + 1]! > cell + 1 && spans[2 * cell] === spans[2 * cell + 1];
  return {
    ...batch,
    firstCells: firstCells.subarray(0, rows + 1).map((cell, row) => cell + Number(isMargin(cell, row))),
  };
}

/** Without the empty first column that spreadsheets and Markdown often have. */
export function withoutMargin(table: Table): Table {
  const wide = table.sample.filter((row) => filledWidth(row) > 1 && !row.marked);
  if (table.names || wide.length === 0 || wide.some(({ cells }) => cells[0] !== '')) return table;
  return {
    ...table,
    contents: undefined,
    sample: table.sample.map((row) =>
      row.cells.length > 1 && row.cells[0] === '' ? { ...row, cells: row.cells.slice(1) } : row,
    ),
    async *batches(width) {
      for await (const batch of table.batches(width)) yield shifted(batch);
    },
  };
}

import { Dictionary } from '../../writing/dictionary.ts';
import { rowFlags } from '../batch.ts';
import { Selection } from '../data-rows.ts';
import type { Layout } from '../layout.ts';
import type { Table } from '../table.ts';
import type { Survey } from './profile.ts';

/** Codes the ids of some columns, far beyond the sample and without making strings of them. */
export async function surveyColumns(
  table: Table,
  layout: Layout,
  columns: number[],
  cells: number,
): Promise<Survey> {
  const most = Math.floor(cells / columns.length);
  const codes = columns.map(() => new Int32Array(most));
  const dictionary = new Dictionary();
  let rows = 0;
  try {
    for await (const batch of table.batches(layout.names.length)) {
      const { flags, lines, firstLine } = batch;
      const plain = new Int32Array(batch.rows)
        .map((_, row) => row)
        .filter((row) => (flags[row]! & ~rowFlags.lone) === 0 && firstLine + lines[row]! >= layout.firstLine)
        .subarray(0, most - rows);
      const selection = new Selection(batch, plain);
      columns.forEach((column, at) => codes[at]!.set(dictionary.encode(selection.cells(column)), rows));
      rows += plain.length;
      if (rows === most) break;
    }
  } finally {
    dictionary.release();
  }
  return new Map(columns.map((column, at) => [column, codes[at]!.subarray(0, rows)]));
}

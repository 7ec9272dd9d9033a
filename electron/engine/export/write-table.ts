import path from 'node:path';
import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/format.ts';
import type { Monitor } from '../../common/progress.ts';
import type { Column, Row, StreamedTable } from '../../common/table.ts';
import { replaceFile } from '../project/file/replace-file.ts';
import { CsvEncoder } from './csv.ts';
import { writeParquet } from './parquet.ts';
import { writePieces } from './write-pieces.ts';

export type TableFormat = 'csv' | 'parquet';

/** For a save dialog. */
export const tableFilters = [
  { name: 'CSV', extensions: ['csv'] },
  { name: 'Parquet', extensions: ['parquet'] },
];

export interface TableOptions {
  /** By default, the file's ending decides. */
  format?: TableFormat;
  /** CSV: leaves text that looks like a formula as it is. For programs, not for spreadsheets. */
  exact?: boolean;
  /** CSV: Excel reads UTF-8 as such only after this mark. */
  byteOrderMark?: boolean;
}

export function tableFormatOf(file: string): TableFormat {
  const ending = path.extname(file).slice(1).toLowerCase();
  if (ending === 'csv' || ending === 'parquet') return ending;
  throw new InputError(`A table is written as .csv or .parquet, and ${file} ends in neither.`);
}

/** Attributes carry the user's own names, which may be empty or repeat another column's. */
export function distinctlyNamed(columns: Column[]): Column[] {
  const taken = new Set<string>();
  return columns.map(({ name: given, type }) => {
    const stem = given || 'column';
    let name = stem;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${stem}_${number}`;
    taken.add(name.toLowerCase());
    return { name, type };
  });
}

/** Streams a table to a file, which appears only when it is whole. Returns the number of rows. */
export async function writeTable(
  file: string,
  table: StreamedTable,
  monitor: Monitor,
  options: TableOptions = {},
): Promise<number> {
  const format = options.format ?? tableFormatOf(file);
  const columns = distinctlyNamed(table.columns);
  let written = 0;

  async function* batches(): AsyncGenerator<readonly Row[]> {
    for await (const rows of table.batches) {
      monitor.cancel.throwIfCancelled();
      yield rows;
      written += rows.length;
      const fraction = table.rowCount ? Math.min(1, written / table.rowCount) : undefined;
      monitor.report({ stage: `Writing row ${formatCount(written)}`, fraction });
    }
  }

  async function* csv(): AsyncGenerator<string> {
    const encoder = new CsvEncoder(columns, options.exact ?? false);
    yield `${options.byteOrderMark ? '\uFEFF' : ''}${encoder.header}`;
    for await (const rows of batches()) yield encoder.encode(rows);
  }

  await replaceFile(file, (partial) =>
    format === 'csv' ? writePieces(partial, csv()) : writeParquet(partial, columns, batches(), monitor),
  );
  return written;
}

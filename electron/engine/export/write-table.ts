import { formatCount, formatQuantity } from '../../common/format.ts';
import type { Monitor } from '../../common/progress.ts';
import type { Batch, Column, StreamedTable, WrittenTable } from '../../common/table.ts';
import { rowBatches } from '../../common/table-batches.ts';
import { Host } from '../devices/native/host.ts';
import { tableFormatOf } from '../../common/export.ts';
import { replaceFile } from '../../system/replace-file.ts';
import { CsvEncoder } from './csv.ts';
import { writeParquet } from './parquet.ts';
import { writePieces } from '../../system/write-pieces.ts';
import { checkSheetRows, MOST_SHEET_ROWS, writeWorkbook } from './xlsx.ts';

export type TableFormat = 'xlsx' | 'csv' | 'parquet';

/** The formats that hold a table of at most this many rows, the best for a person first. */
export function tableFormatsFor(rows: number): TableFormat[] {
  return rows <= MOST_SHEET_ROWS ? ['xlsx', 'csv', 'parquet'] : ['csv', 'parquet'];
}

export interface TableOptions {
  /** By default, the file's ending decides. */
  format?: TableFormat;
  /** CSV: leaves text that looks like a formula as it is. For programs, not for spreadsheets. */
  exact?: boolean;
  /** CSV: Excel reads UTF-8 as such only after this mark. */
  byteOrderMark?: boolean;
  /** Every core by default. */
  threads?: number;
}

/** Attributes carry the user's own names, which may be empty or repeat another column's. */
export function distinctlyNamed(columns: Column[]): Column[] {
  const taken = new Set<string>();
  return columns.map(({ name: given, type, isMoment }) => {
    const stem = given || 'column';
    let name = stem;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${stem}_${number}`;
    taken.add(name.toLowerCase());
    return { name, type, isMoment };
  });
}

function guardNotice(cells: number): string {
  return `${formatQuantity(cells, 'cell')} that a spreadsheet would run as a formula got an apostrophe in front. Weft reads such cells back as they were, and .xlsx or .parquet keeps them exact.`;
}

/** Streams a table to a file, which appears only when it is whole. */
export async function writeTable(
  file: string,
  table: StreamedTable,
  monitor: Monitor,
  options: TableOptions = {},
): Promise<WrittenTable> {
  const format = options.format ?? tableFormatOf(file);
  const columns = distinctlyNamed(table.columns);
  if (format === 'xlsx') checkSheetRows(table.rowCount ?? 0);
  const host = new Host(options.threads);
  const encoder = new CsvEncoder(host, columns, options.exact === true);
  let written = 0;

  async function* batches<Some extends Batch>(
    all: AsyncIterable<Some> | Iterable<Some>,
  ): AsyncGenerator<Some> {
    for await (const rows of all) {
      monitor.cancel.throwIfCancelled();
      yield rows;
      written += rows.length;
      const fraction = table.rowCount ? Math.min(1, written / table.rowCount) : undefined;
      monitor.report({ stage: `Writing row ${formatCount(written)}`, fraction });
    }
  }

  async function* csv(): AsyncGenerator<string | Uint8Array> {
    if (options.byteOrderMark) yield '\uFEFF';
    yield* encoder.pieces(batches(table.batches));
  }

  const writers: Record<TableFormat, (partial: string) => Promise<void>> = {
    xlsx: (partial) => writeWorkbook(partial, columns, batches(rowBatches(table.batches))),
    csv: (partial) => writePieces(partial, csv(), monitor.cancel),
    parquet: (partial) => writeParquet(partial, columns, batches(table.batches), monitor, host.threads),
  };
  await replaceFile(file, writers[format]).finally(() => host.close());
  return { file, rows: written, notices: encoder.guarded > 0 ? [guardNotice(encoder.guarded)] : [] };
}

import { rm } from 'node:fs/promises';
import { WeftError } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import type { Batch, Column, ColumnType } from '../../common/table.ts';
import { asColumns } from '../../common/table-batches.ts';
import type { CsvEncoder } from './csv.ts';
import { writePieces } from '../../system/write-pieces.ts';
import { requireNative } from '../../system/package-root.ts';

const sqlTypes: Record<ColumnType, string> = {
  text: 'VARCHAR',
  integer: 'BIGINT',
  count: 'BIGINT',
  number: 'DOUBLE',
  float32: 'FLOAT',
  boolean: 'BOOLEAN',
};
const CANCEL_POLL_MS = 50;
const LONGEST_ROW_BYTES = 16_000_000;

function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""').replaceAll('\0', '')}"`;
}

function copyStatement(spool: string, file: string, columns: Column[]): string {
  const types = columns.map(({ type }, at) => `c${at}: '${sqlTypes[type]}'`);
  const names = columns.map(({ name }, at) => `c${at} AS ${identifier(name)}`);
  // DuckDB takes the path for a pattern.
  const pattern = spool.replace(/[[*?]/g, '[$&]');
  return `COPY (
    SELECT ${names.join(', ')} FROM read_csv(${literal(pattern)}, columns = {${types.join(', ')}},
      auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', new_line = '\\n',
      allow_quoted_nulls = false, hive_partitioning = false, max_line_size = ${LONGEST_ROW_BYTES},
      buffer_size = ${LONGEST_ROW_BYTES})
  ) TO ${literal(file)} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '32MB', USE_TMP_FILE false)`;
}

async function runStatement(statement: string, { cancel }: Monitor): Promise<void> {
  const { DuckDBInstance } = requireNative<typeof import('@duckdb/node-api')>('@duckdb/node-api');
  const database = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: '',
    // One thread keeps the order without holding rows back, which is what would take memory.
    threads: '1',
    preserve_insertion_order: 'false',
  });
  const connection = await database.connect();
  const poll = setInterval(() => cancel.cancelled && connection.interrupt(), CANCEL_POLL_MS);
  try {
    await connection.run(statement);
  } catch (error) {
    cancel.throwIfCancelled();
    const { message } = error as Error;
    throw message.includes('IO Error') ? new WeftError('storage', message) : error;
  } finally {
    clearInterval(poll);
    connection.closeSync();
    database.closeSync();
  }
}

/** Rows go through a CSV file beside the output, which DuckDB converts in bounded memory. */
export async function writeParquet(
  file: string,
  given: Column[],
  batches: AsyncIterable<Batch>,
  encoder: CsvEncoder,
  monitor: Monitor,
): Promise<void> {
  const spool = `${file}.csv`;
  const columns = given.map((column) => ({ ...column }));

  // Parquet has no integer for a count past 2^63, and text keeps it exact.
  async function* widening(): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      const whole = asColumns(batch, columns.length);
      columns.forEach((column, at) => {
        const cells = whole.columns[at];
        if (
          column.type === 'count' &&
          Array.isArray(cells) &&
          cells.some((cell) => BigInt(cell || 0) >= 2n ** 63n)
        )
          column.type = 'text';
      });
      yield whole;
    }
  }

  try {
    await writePieces(spool, encoder.pieces(widening()));
    monitor.report({ stage: 'Packing the Parquet file' });
    await runStatement(copyStatement(spool, file, columns), monitor);
  } finally {
    await rm(spool, { force: true });
  }
}

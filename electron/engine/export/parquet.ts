// Hands a table's batches to DuckDB as columns. It writes each row group as that fills, so memory is bounded.
import { rm } from 'node:fs/promises';
import type { Resource } from '../../common/backend/handles.ts';
import { formatFloat32 } from '../../common/datasets/profile.ts';
import { WeftError } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import { asColumns, BATCH_CELLS, piecesOf, plainCells } from '../../common/table-batches.ts';
import type { Batch, Column, ColumnCells, ColumnType } from '../../common/table.ts';
import { callAddon, nativeReleaser } from '../devices/native/addon.ts';
import { askDuckDb, openDuckDb, pathPattern } from '../devices/native/duckdb.ts';
import { nativeColumn, spelledTexts } from './native-columns.ts';

/** Parquet has no integer for a count past 2^63, so counts are text until all are known to be smaller. */
const fedTypes: Record<ColumnType, string> = {
  text: 'text',
  integer: 'int64',
  count: 'text',
  number: 'float64',
  float32: 'float32',
  boolean: 'boolean',
};

/** One thread copies the rows out, and keeps no more than this many busy. */
const MOST_THREADS = 4;
/** On wider tables DuckDB's threads are no faster, and their memory grows with the rows. */
const MOST_THREADED_COLUMNS = 12;

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""').replaceAll('\0', '')}"`;
}

function copyStatement(selected: string[], from: string, file: string): string {
  return `COPY (SELECT ${selected.join(', ')} FROM ${from}) TO '${file.replaceAll("'", "''")}'
    (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE_BYTES '16MB',
    USE_TMP_FILE false)`;
}

function fedColumn(cells: ColumnCells, type: ColumnType): object {
  if (fedTypes[type] === 'text' && !('codes' in cells))
    return { texts: [spelledTexts(Array.from(plainCells(cells)))] };
  // A float32 stands for its shortest spelling.
  if (type === 'number' && cells instanceof Float32Array)
    return { doubles: Float64Array.from(cells, (cell) => Number(formatFloat32(cell))) };
  const isBoxed = fedTypes[type] !== 'text' && type !== 'integer' && Array.isArray(cells);
  return nativeColumn(isBoxed ? Float64Array.from(cells, (cell) => Number(cell ?? NaN)) : cells, type);
}

async function feedBatches(
  database: Resource,
  sql: string,
  columns: Column[],
  batches: AsyncIterable<Batch>,
  { cancel }: Monitor,
): Promise<void> {
  const fed = columns.map(({ type }) => ({ type: fedTypes[type] }));
  const feed = callAddon<Resource>('openFeed', undefined, { database, sql, parameters: [], columns: fed });
  try {
    for await (const batch of batches) {
      const whole = asColumns(batch, columns.length);
      for (const piece of piecesOf(whole, () => Math.ceil(BATCH_CELLS / columns.length))) {
        cancel.throwIfCancelled();
        const cells = columns.map(({ type }, at) => fedColumn(piece.columns[at]!, type));
        callAddon('feedRows', undefined, { feed, rows: piece.length, columns: cells });
      }
    }
    callAddon('finishFeed', undefined, { feed });
  } finally {
    nativeReleaser.release(feed);
  }
}

/** Copies the draft, with each column of counts as integers if all of them fit. */
function narrowCounts(database: Resource, draft: string, file: string, columns: Column[]): void {
  const from = 'read_parquet($1, hive_partitioning = false)';
  const ask = (sql: string): string[][] => askDuckDb(database, { sql, parameters: [pathPattern(draft)] });
  const selected = columns.map(({ name, type }, at) => {
    const tooLarge = `SELECT c${at} FROM ${from} WHERE c${at} NOT NULL AND TRY_CAST(c${at} AS BIGINT) IS NULL LIMIT 1`;
    return `c${at}${type === 'count' && ask(tooLarge).length === 0 ? '::BIGINT' : ''} AS ${identifier(name)}`;
  });
  ask(copyStatement(selected, from, file));
}

export async function writeParquet(
  file: string,
  columns: Column[],
  batches: AsyncIterable<Batch>,
  monitor: Monitor,
  threads: number,
): Promise<void> {
  const draft = columns.some(({ type }) => type === 'count') ? `${file}.draft` : undefined;
  const selected = draft ? ['*'] : columns.map(({ name }, at) => `c${at} AS ${identifier(name)}`);
  const database = openDuckDb();
  try {
    if (columns.length <= MOST_THREADED_COLUMNS)
      askDuckDb(database, { sql: `SET threads = ${Math.min(threads, MOST_THREADS)}`, parameters: [] });
    await feedBatches(
      database,
      copyStatement(selected, 'fed_rows', draft ?? file),
      columns,
      batches,
      monitor,
    );
    if (draft) narrowCounts(database, draft, file, columns);
  } catch (error) {
    const { message } = error as Error;
    throw message.includes('IO Error') ? new WeftError('storage', message) : error;
  } finally {
    nativeReleaser.release(database);
    if (draft) await rm(draft, { force: true });
  }
}

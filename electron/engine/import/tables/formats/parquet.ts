import path from 'node:path';
import { InputError, WeftError } from '../../../../common/errors.ts';
import { requireNative } from '../../../package-root.ts';
import type { TableFormat } from '../../format.ts';
import type { Source } from '../../source/source.ts';
import { batchesOf } from '../batch.ts';
import { checkColumnCount, sampleOf, type TextRow } from '../table.ts';

async function* readParquet(source: Source, onNames: (names: string[]) => void): AsyncGenerator<TextRow[]> {
  // DuckDB is large, and only this format needs it.
  const { DuckDBInstance } = requireNative<typeof import('@duckdb/node-api')>('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  const connection = await instance.connect();
  // DuckDB takes a path as a pattern.
  const pattern = path.resolve(source.bytes.path!).replace(/[[*?]/g, '[$&]');
  const from = 'FROM read_parquet($1, hive_partitioning = false)';
  try {
    const total = Number(
      (await connection.runAndReadAll(`SELECT count(*) ${from}`, [pattern])).getRows()[0]![0],
    );
    const result = await connection.stream(
      `SELECT coalesce(trim(COLUMNS(*)::VARCHAR), '') AS "\\0" ${from}`,
      [pattern],
    );
    checkColumnCount(source.name, result.columnCount);
    onNames(result.columnNames());
    let line = 0;
    for await (const chunk of result) {
      source.monitor.cancel.throwIfCancelled();
      yield chunk.getRows().map((cells) => ({ cells: cells as string[], line: ++line }));
      source.advance(line / total);
    }
    if (line !== total) throw new Error(`it gave ${line} of its ${total} rows`);
  } catch (error) {
    if (error instanceof WeftError) throw error;
    throw new InputError(
      `${source.name} is not a readable Parquet file: ${(error as Error).message.split('\n')[0]}`,
    );
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

export const parquet: TableFormat = {
  name: 'parquet',
  title: 'Parquet',
  recognises: (start, { magic }) => start === '' && /^PAR[1E]/.test(magic),
  async open(source) {
    if (!source.bytes.path) throw new InputError(`${source.name} holds a Parquet file. Unpack it first.`);
    let names: string[] = [];
    const rows = (): AsyncIterable<TextRow[]> => readParquet(source, (found) => (names = found));
    const sample = await sampleOf(rows());
    return { names, sample, batches: (width) => batchesOf(rows(), width) };
  },
};

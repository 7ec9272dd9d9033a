import path from 'node:path';
import { InputError, WeftError } from '../../../../common/errors.ts';
import { formatQuantity } from '../../../../common/format.ts';
import { requireNative } from '../../../../system/package-root.ts';
import type { TableFormat } from '../../format.ts';
import { quoted } from '../../report-builder.ts';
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
  const parts = source.parts ?? [
    { name: source.name, path: source.bytes.path!, partition: new Map<string, string>() },
  ];
  // DuckDB would take partitions from the folders above the chosen one too.
  const from = 'FROM read_parquet($1, hive_partitioning = false)';
  let [{ name: current }, line] = [parts[0]!, 0];
  let names: string[] | undefined;
  try {
    for (const [done, part] of parts.entries()) {
      current = part.name;
      // DuckDB takes a path as a pattern.
      const pattern = path.resolve(part.path).replace(/[[*?]/g, '[$&]');
      const total = Number(
        (await connection.runAndReadAll(`SELECT count(*) ${from}`, [pattern])).getRows()[0]![0],
      );
      const result = await connection.stream(
        `SELECT coalesce(trim(COLUMNS(*)::VARCHAR), '') AS "\\0" ${from}`,
        [pattern],
      );
      const inner = result.columnNames();
      const outer = [...part.partition].filter(([name]) => !inner.includes(name));
      const [own, constants] = [[...inner, ...outer.map(([name]) => name)], outer.map(([, value]) => value)];
      checkColumnCount(source.name, own.length);
      if (!names) onNames((names = own));
      const order = names.map((name) => own.indexOf(name));
      if (own.length !== names.length || order.includes(-1))
        throw new InputError(
          `${source.name} is not one table: ${quoted(part.name)} has other columns than ${quoted(parts[0]!.name)}. Choose one file, or a folder with the parts of one table.`,
        );
      const isAsStored = constants.length === 0 && order.every((place, at) => place === at);
      const before = line;
      for await (const chunk of result) {
        source.monitor.cancel.throwIfCancelled();
        yield (chunk.getRows() as string[][]).map((cells) => ({
          cells: isAsStored ? cells : order.map((place) => cells[place] ?? constants[place - inner.length]!),
          line: ++line,
        }));
        source.advance((done + (line - before) / total) / parts.length);
      }
      if (line - before !== total) throw new Error(`it gave ${line - before} of its ${total} rows`);
    }
  } catch (error) {
    if (error instanceof WeftError) throw error;
    throw new InputError(
      `${source.parts ? `${source.name}: ${current}` : source.name} is not a readable Parquet file: ${(error as Error).message.split('\n')[0]}`,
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
    if (source.parts)
      source.report.note(
        `its ${formatQuantity(source.parts.length, 'file is', 'files are')} read as one table.`,
      );
    let names: string[] = [];
    const rows = (): AsyncIterable<TextRow[]> => readParquet(source, (found) => (names = found));
    const sample = await sampleOf(rows());
    return { names, sample, batches: (width) => batchesOf(rows(), width) };
  },
};

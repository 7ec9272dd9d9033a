import path from 'node:path';
import type { DuckDBConnection, DuckDBDataChunk } from '@duckdb/node-api';
import { InputError, WeftError } from '../../../../common/errors.ts';
import { formatQuantity } from '../../../../common/format.ts';
import { callAddon } from '../../../devices/native/addon.ts';
import { requireNative } from '../../../../system/package-root.ts';
import type { TableFormat } from '../../format.ts';
import { quoted } from '../../report-builder.ts';
import type { Source } from '../../source/source.ts';
import { textRow } from '../batch.ts';
import {
  checkColumnCount,
  SAMPLE_ROWS,
  type Batch,
  type TextRow,
  type TypedChunk,
  type TypedColumn,
} from '../table.ts';

interface Stored {
  /** What DuckDB is asked for. */
  sql: string;
  type: TypedColumn['type'];
  bytes: number;
}

/** The addon spells these by itself, and DuckDB all others. */
const numberTypes: [RegExp, Stored][] = [
  [/^(U?TINYINT|U?SMALLINT|INTEGER)$/, { sql: 'INTEGER', type: 'int32', bytes: 4 }],
  [/^(UINTEGER|BIGINT)$/, { sql: 'BIGINT', type: 'int64', bytes: 8 }],
  [/^FLOAT$/, { sql: 'FLOAT', type: 'float32', bytes: 4 }],
  [/^DOUBLE$/, { sql: 'DOUBLE', type: 'float64', bytes: 8 }],
];
const asText: Stored = { sql: 'VARCHAR', type: 'text', bytes: 16 };

// DuckDB would take partitions from the folders above the chosen one too.
const FROM = 'FROM read_parquet($1, hive_partitioning = false)';

interface OpenPart {
  names: string[];
  rows: number;
  chunks(): AsyncIterable<TypedChunk>;
}

async function openPart(connection: DuckDBConnection, file: string): Promise<OpenPart> {
  const vectors = requireNative<typeof import('@duckdb/node-bindings')>('@duckdb/node-bindings');
  // DuckDB takes a path as a pattern.
  const pattern = [path.resolve(file).replace(/[[*?]/g, '[$&]')];
  const rows = Number((await connection.runAndReadAll(`SELECT count(*) ${FROM}`, pattern)).getRows()[0]![0]);
  const described = (await connection.runAndReadAll(`DESCRIBE ${FROM}`, pattern)).getRows() as string[][];
  const stored = described.map(([, type]) => numberTypes.find(([form]) => form.test(type!))?.[1] ?? asText);
  const selected = stored.map(({ sql }, at) => `#${at + 1}::${sql}`);
  const typed = ({ chunk, rowCount }: DuckDBDataChunk): TypedColumn[] =>
    stored.map(({ type, bytes }, at) => {
      const vector = vectors.data_chunk_get_vector(chunk, at);
      const present = vectors.vector_get_validity(vector, 8 * Math.ceil(rowCount / 64)) ?? undefined;
      return { type, data: vectors.vector_get_data(vector, bytes * rowCount), present };
    });
  return {
    names: described.map(([name]) => name!),
    rows,
    async *chunks() {
      for await (const chunk of await connection.stream(`SELECT ${selected.join(', ')} ${FROM}`, pattern))
        yield { rows: chunk.rowCount, columns: typed(chunk), release: () => chunk.reset() };
    },
  };
}

/** The chunks of all parts, with their columns in the order of the first. */
async function* readParquet(
  source: Source,
  onNames: (names: string[]) => void = () => {},
): AsyncGenerator<TypedChunk> {
  // DuckDB is large, and only this format needs it.
  const { DuckDBInstance } = requireNative<typeof import('@duckdb/node-api')>('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
    // Its stream has one producer, for which a second thread only waits in a loop.
    threads: '1',
  });
  const connection = await instance.connect();
  const parts = source.parts ?? [
    { name: source.name, path: source.bytes.path!, partition: new Map<string, string>() },
  ];
  let current = parts[0]!.name;
  let names: string[] | undefined;
  try {
    for (const [done, part] of parts.entries()) {
      current = part.name;
      const inner = await openPart(connection, part.path);
      const outer = [...part.partition].filter(([name]) => !inner.names.includes(name));
      const own = [...inner.names, ...outer.map(([name]) => name)];
      checkColumnCount(source.name, own.length);
      if (!names) onNames((names = own));
      const order = names.map((name) => own.indexOf(name));
      if (own.length !== names.length || order.includes(-1))
        throw new InputError(
          `${source.name} is not one table: ${quoted(part.name)} has other columns than ${quoted(parts[0]!.name)}. Choose one file, or a folder with the parts of one table.`,
        );
      const constants = outer.map(([, value]): TypedColumn => ({
        type: 'constant',
        data: Buffer.from(value),
      }));
      let rows = 0;
      for await (const chunk of inner.chunks()) {
        source.monitor.cancel.throwIfCancelled();
        const columns = [...chunk.columns, ...constants];
        yield { ...chunk, columns: order.map((place) => columns[place]!) };
        source.advance((done + (rows += chunk.rows) / inner.rows) / parts.length);
      }
      if (rows !== inner.rows) throw new Error(`it gave ${rows} of its ${inner.rows} rows`);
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

async function* spelled(chunks: AsyncIterable<TypedChunk>, width: number): AsyncGenerator<Batch> {
  let firstLine = 1;
  for await (const { rows, columns, release } of chunks) {
    const empty: TypedColumn = { type: 'constant', data: Buffer.alloc(0) };
    const padded = Array.from({ length: Math.max(width, columns.length) }, (_, at) => columns[at] ?? empty);
    const batch = callAddon<Omit<Batch, 'firstLine'>>('spellChunk', undefined, { rows, columns: padded });
    release();
    yield { ...batch, firstLine };
    firstLine += rows;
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
    const sample: TextRow[] = [];
    for await (const batch of spelled(
      readParquet(source, (found) => (names = found)),
      0,
    )) {
      for (let row = 0; row < batch.rows && sample.length < SAMPLE_ROWS; row++)
        sample.push(textRow(batch, row));
      if (sample.length === SAMPLE_ROWS) break;
    }
    return {
      names,
      sample,
      contents: { chunks: () => readParquet(source) },
      batches: (width) => spelled(readParquet(source), width),
    };
  },
};

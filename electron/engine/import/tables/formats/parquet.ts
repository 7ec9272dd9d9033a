import type { Resource } from '../../../../common/backend/handles.ts';
import { InputError, toFailure } from '../../../../common/errors.ts';
import { formatQuantity } from '../../../../common/format.ts';
import { callAddon, nativeReleaser } from '../../../devices/native/addon.ts';
import { askDuckDb, openDuckDb, pathPattern, type Query } from '../../../devices/native/duckdb.ts';
import type { TableFormat } from '../../format.ts';
import { quoted } from '../../report-builder.ts';
import type { Source } from '../../source/source.ts';
import { textRow } from '../batch.ts';
import { checkColumnCount, SAMPLE_ROWS, type Batch, type TextRow, type TypedChunks } from '../table.ts';

/** The addon takes these types as they are, or widened. DuckDB spells all others. */
const casts: [RegExp, string][] = [
  [/^(INTEGER|BIGINT|FLOAT|DOUBLE|DATE|TIMESTAMP(_NS| WITH TIME ZONE)?)$/, ''],
  [/^U?(TINY|SMALL)INT$/, '::INTEGER'],
  [/^UINTEGER$/, '::BIGINT'],
  [/^/, '::VARCHAR'],
];

// DuckDB would take partitions from the folders above the chosen one too.
const FROM = 'FROM read_parquet($1, hive_partitioning = false)';
/** Each query reads the file's footer, which fewer rows than this would not repay. */
const ROWS_PER_QUERY = 4096;
/** Each holds a page or two of its columns. */
const MOST_QUERIES = 16;
/** A small share of the memory that the dataset will need. */
const BYTES_AHEAD = { ofRow: 4, most: 1 << 27 };
/** DuckDB's own column, unless the file has one of that name. */
const ROW_GROUP = 'file_row_group_number';

type Part = NonNullable<Source['parts']>[number];
/** In the file, or else in the names of its folders. */
type PartColumn = { name: string } & ({ sql: string } | { constant: string });

function describePart(
  database: Resource,
  { path, partition }: Part,
): { columns: PartColumn[]; rows: number } {
  const ask = (sql: string): string[][] => askDuckDb(database, { sql, parameters: [pathPattern(path)] });
  const inner = ask(`DESCRIBE ${FROM}`).map(([name, type], at) => ({
    name: name!,
    sql: `#${at + 1}${casts.find(([form]) => form.test(type!))![1]}`,
  }));
  const outer = [...partition]
    .filter(([name]) => !inner.some((column) => column.name === name))
    .map(([name, constant]) => ({ name, constant }));
  return { columns: [...inner, ...outer], rows: Number(ask(`SELECT count(*)::VARCHAR ${FROM}`)[0]![0]) };
}

/** Shares the columns, in order, among some queries, and then the row groups among stripes of those. */
function planScan(part: Part, columns: PartColumn[], rows: number, threads: number): object {
  const most = Math.min(threads, MOST_QUERIES, Math.ceil((rows + 1) / ROWS_PER_QUERY));
  const count = Math.min(most, columns.length);
  const isHidden = columns.some(({ name }) => name.toLowerCase() === ROW_GROUP);
  const stripes = isHidden ? 1 : Math.floor(most / count);
  const query = (stripe: number, at: number): Query => {
    const [start, end] = [at, at + 1].map((edge) => Math.floor((edge * columns.length) / count));
    const parameters = [pathPattern(part.path)];
    const selected = columns
      .slice(start, end)
      .map((column) => ('sql' in column ? column.sql : `$${parameters.push(column.constant)}::VARCHAR`));
    if (stripes > 1 && at === 0) selected.push(`${ROW_GROUP}::BIGINT`);
    const filter = stripes > 1 ? ` WHERE ${ROW_GROUP} % ${stripes} = ${stripe}` : '';
    return { sql: `SELECT ${selected.join(', ')} ${FROM}${filter}`, parameters };
  };
  return {
    stripes: Array.from({ length: stripes }, (_, stripe) => ({
      queries: Array.from({ length: count }, (_, at) => query(stripe, at)),
    })),
    bytesAhead: most > 1 ? Math.min(rows * BYTES_AHEAD.ofRow, BYTES_AHEAD.most) : 0,
  };
}

/** The chunks of all parts, with their columns in the order of the first. */
function* readParquet(
  source: Source,
  threads: number,
  room: () => number,
  onNames: (names: string[]) => void = () => {},
): ReturnType<TypedChunks['scans']> {
  const parts = source.parts ?? [{ name: source.name, path: source.bytes.path!, partition: new Map() }];
  const database = openDuckDb();
  let names: string[] | undefined;

  function* readPart(part: Part, done: number): ReturnType<TypedChunks['scans']> {
    const { columns, rows: allRows } = describePart(database, part);
    checkColumnCount(source.name, columns.length);
    if (!names) onNames((names = columns.map(({ name }) => name)));
    const ordered = names.flatMap((name) => columns.find((column) => column.name === name) ?? []);
    if (columns.length !== names.length || ordered.length !== names.length)
      throw new InputError(
        `${source.name} is not one table: ${quoted(part.name)} has other columns than ${quoted(parts[0]!.name)}. Choose one file, or a folder with the parts of one table.`,
      );
    const plan = planScan(part, ordered, allRows, threads);
    const scan = callAddon<Resource>('openScan', undefined, { database, ...plan });
    try {
      let rows = 0;
      for (;;) {
        source.monitor.cancel.throwIfCancelled();
        const held = callAddon<{ rows: number; chunks: number }>('advanceScan', undefined, {
          scan,
          chunks: room(),
        });
        if (held.chunks === 0) break;
        yield { scan, chunks: held.chunks };
        source.advance((done + (rows += held.rows) / allRows) / parts.length);
      }
      if (rows !== allRows) throw new Error(`it gave ${rows} of its ${allRows} rows`);
    } finally {
      nativeReleaser.release(scan);
    }
  }

  try {
    for (const [done, part] of parts.entries()) {
      try {
        yield* readPart(part, done);
      } catch (error) {
        if (toFailure(error).code !== 'internal') throw error;
        throw new InputError(
          `${source.parts ? `${source.name}: ${part.name}` : source.name} is not a readable Parquet file: ${(error as Error).message.split('\n')[0]}`,
        );
      }
    }
  } finally {
    nativeReleaser.release(database);
  }
}

async function* spelled(
  source: Source,
  width: number,
  onNames?: (names: string[]) => void,
): AsyncGenerator<Batch> {
  let firstLine = 1;
  for (const { scan } of readParquet(source, 1, () => 1, onNames)) {
    const batch = callAddon<Omit<Batch, 'firstLine'>>('spellChunk', undefined, { scan, width });
    yield { ...batch, firstLine };
    firstLine += batch.rows;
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
    for await (const batch of spelled(source, 0, (found) => (names = found))) {
      for (let row = 0; row < batch.rows && sample.length < SAMPLE_ROWS; row++)
        sample.push(textRow(batch, row));
      if (sample.length === SAMPLE_ROWS) break;
    }
    return {
      names,
      sample,
      contents: { scans: (threads, room) => readParquet(source, threads, room) },
      batches: (width) => spelled(source, width),
    };
  },
};

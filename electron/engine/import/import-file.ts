import { z } from 'zod';
import type { DatasetKind, DatasetRecord } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import { importOptionsSchema, type ImportOptions } from '../../common/import/options.ts';
import { describeReading, type Reading } from '../../common/import/reading.ts';
import { describeLines, isRoutine, type ImportReport } from '../../common/import/report.ts';
import type { Monitor } from '../../common/progress.ts';
import { withChoices } from './attribute-choices.ts';
import { Host } from '../devices/native/host.ts';
import type { ArrayFolder } from '../project/storage/array-folder.ts';
import { writeNewDataset } from '../project/storage/new-dataset.ts';
import { StoredDataset } from '../project/storage/stored-dataset.ts';
import type { Format } from './format.ts';
import { GraphWriter, MixedGraph } from './graphs/graph-writer.ts';
import { guessWords, speakOfEvents } from './guess-words.ts';
import { planTable, tableReading } from './open-table.ts';
import { formatOf, kindOfGraphFile } from './registry.ts';
import { quoted } from './report-builder.ts';
import { openSide } from './side-tables.ts';
import { openSource, type Source } from './source/source.ts';
import { loadRows } from './tables/load-rows.ts';
import { requireSettled } from './tables/roles.ts';
import type { Crew } from './tables/sieve.ts';
import { askAboutCurrencies } from './tables/suspicions.ts';
import { ReadAgain } from './values/convention.ts';
import { DatasetWriter } from './writing/dataset-writer.ts';

export interface ImportRequest {
  file: string;
  options?: ImportOptions;
  /** `options.value` only repeats a preview's guess, and so settles no doubt about it. */
  isValueGuessed?: boolean;
  /** The project's working folder, in which the dataset gets a folder of its own. */
  workingFolder: string;
  /** All the processor's by default. */
  threads?: number;
  /** How much text a thread takes at a time. */
  blockBytes?: number;
}

interface Attempt {
  file: string;
  options: ImportOptions;
  isValueGuessed: boolean;
  isMixed: boolean;
}

/** The share of the progress bar that reading takes. */
const READING = 0.8;

export function checkedOptions(options: ImportOptions = {}): ImportOptions {
  const parsed = importOptionsSchema.safeParse(options);
  if (parsed.success) return parsed.data;
  throw new InputError(
    `The import options are not valid. ${z
      .prettifyError(parsed.error)
      .replace(/\s*\n\s*/g, ' ')
      .replaceAll('✖ ', '')}`,
  );
}

export function defaultName(file: string): string {
  return file.replace(/(?<=.)(\.[a-z]\w{0,7})?(\.(gz|zip))?$/i, '');
}

/** What the file holds, and the step that reads it. */
async function plan(
  source: Source,
  format: Format,
  { options, isValueGuessed, isMixed }: Attempt,
): Promise<{
  kind: DatasetKind;
  table?: Pick<Reading, 'layout' | 'columns'>;
  read(writer: DatasetWriter, crew: Crew): Promise<void>;
}> {
  if ('open' in format) {
    const planned = await planTable(source, format, options);
    requireSettled(planned.roles);
    return {
      kind: planned.roles.kind,
      table: tableReading(planned),
      async read(writer, crew) {
        await loadRows(planned, writer, options, source.report, crew);
        if (isValueGuessed) askAboutCurrencies(planned, writer);
      },
    };
  }
  const column = (['user', 'item', 'source', 'target'] as const).find((role) => options[role]);
  if (column)
    throw new InputError(
      `${source.name} is in the format ${format.title}, which has no columns to choose the ${column} from.`,
    );
  if (options.layout)
    throw new InputError(
      `${source.name} is in the format ${format.title}, which has a layout of its own. Leave out --layout.`,
    );
  return {
    kind: await kindOfGraphFile(source, format, options.kind),
    async read(writer) {
      const sink = new GraphWriter(writer, source, options, isMixed);
      await format.read(source, sink, options);
      sink.finish();
    },
  };
}

function nothingToImport(name: string, kind: DatasetKind, report: ImportReport): InputError {
  const cause = report.findings
    .filter((finding) => !isRoutine(finding))
    .toSorted((a, b) => b.count - a.count)[0];
  const example = cause?.example ? `, such as ${quoted(cause.example)}` : '';
  const why = cause
    ? ` On line${cause.count === 1 ? '' : 's'} ${describeLines(cause, 5)}: ${cause.message}${example}.`
    : '';
  return new InputError(`${name} has no usable ${kind === 'graph' ? 'edges' : 'ratings'}.${why}`);
}

function chooseLabel(writer: DatasetWriter, label: string, name: string): void {
  const known = writer.attributes
    .filter(({ owner }) => owner === 'vertices')
    .map((attribute) => attribute.name);
  if (!known.includes(label))
    throw new InputError(
      `The vertices of ${name} have no attribute ${quoted(label)}. They have: ${known.join(', ') || 'none'}.`,
    );
  writer.labelAttribute = label;
}

async function readInto(
  folder: ArrayFolder,
  id: string,
  attempt: Attempt,
  crew: Crew,
  monitor: Monitor,
): Promise<DatasetRecord> {
  const { file, options } = attempt;
  const reading: Monitor = {
    cancel: monitor.cancel,
    report: ({ stage, fraction }) => monitor.report({ stage, fraction: fraction && READING * fraction }),
  };
  const source = await openSource(file, options, reading);
  const { name, report } = source;
  const format = await formatOf(source, options);
  const { kind, table, read } = await plan(source, format, attempt);
  if (options.nodes && kind !== 'graph')
    throw new InputError(`A node table belongs with a graph, and ${name} is read as ratings.`);

  const writer = new DatasetWriter(folder, kind);
  try {
    const nodes = options.nodes && (await openSide(options.nodes, 'nodes', reading, report.report));
    // A graph format settles its own ids and names, and the node table then goes by those.
    const nodesComeFirst = 'open' in format && !nodes?.needsIds;
    if (nodesComeFirst) await nodes?.load(writer, true);
    await read(writer, crew);
    if (!nodesComeFirst) await nodes?.load(writer, true);
    const listsVertices = kind === 'graph' && !('open' in format) && writer.ids('vertices').size > 0;
    if (writer.rows === 0 && !listsVertices) throw nothingToImport(name, kind, report.report);
    if (writer.rows === 0) report.warn('it has vertices but no edges.');
    const skipped = report.report.findings.filter(
      (finding) => finding.file === name && finding.outcome === 'skipped' && !isRoutine(finding),
    );
    if (skipped.some(({ count }) => count > Math.max(10, writer.rows)))
      report.warn('most of its rows were skipped. Check the separator, the layout and the columns.');
    for (const [at, side] of (options.sideTables ?? []).entries())
      await (await openSide(side, at, reading, report.report)).load(writer, false);
    if (options.label !== undefined && kind === 'graph') chooseLabel(writer, options.label, name);
    writer.direction.chosen = options.directed;

    monitor.report({ stage: 'Looking for repeats', fraction: READING });
    const identity = { id, name: options.name ?? defaultName(name) };
    const record = writer.finish(crew.host, identity, report);
    if (nodes?.hadHeading(folder)) throw new ReadAgain({ nodes: { ...options.nodes!, header: true } });
    const measures = (['value', 'time'] as const).filter(
      (role) => record[role === 'value' ? 'hasValue' : 'hasTime'],
    );
    // A column in which no time could be read has given the dataset none.
    const columns =
      table?.columns.map((one) =>
        one.role === 'time' && !record.hasTime ? { ...one, role: 'ignored' as const } : one,
      ) ?? measures.map((role) => ({ role }));
    const words =
      kind === 'ratings' && guessWords(file, table?.columns ?? [], new StoredDataset(folder, record));
    if (words || (kind === 'graph' && record.hasTime)) speakOfEvents(report.report);
    report.readAs(describeReading({ ...record, isLog: !!words, format: format.title, ...table, columns }));
    const headed = kind === 'graph' && table?.layout === 'rows' ? table.columns : [];
    const headings = measures.flatMap((role) => {
      const heading = headed.find((column) => column.role === role)?.name;
      return heading && heading.toLowerCase() !== role ? [[role, heading] as const] : [];
    });
    const origin = { type: 'file', file: name, format: format.title, bytes: source.bytes.size } as const;
    return {
      ...withChoices(record, folder, options),
      ...(words && { words }),
      ...(headings.length > 0 && { headings: Object.fromEntries(headings) }),
      origin,
      report: report.report,
    };
  } finally {
    writer.close();
  }
}

/**
 * Reads a file into a new dataset's folder, for the caller to add to its project. If it fails or is cancelled,
 * nothing is left. It throws AmbiguousInput where the user has to choose.
 */
export function importFile(
  {
    file,
    options: given,
    isValueGuessed = given?.value === undefined,
    workingFolder,
    threads,
    blockBytes,
  }: ImportRequest,
  monitor: Monitor,
): Promise<DatasetRecord> {
  return writeNewDataset(workingFolder, async (folder, id) => {
    const attempt = { file, options: checkedOptions(given), isValueGuessed, isMixed: false };
    // Each new attempt settles one thing for good, so there are five at most.
    for (;;) {
      const host = new Host(threads);
      try {
        host.watch(monitor.cancel);
        return await readInto(folder, id, attempt, { host, blockBytes }, monitor);
      } catch (error) {
        if (error instanceof ReadAgain) Object.assign(attempt.options, error.options);
        else if (error instanceof MixedGraph) attempt.isMixed = true;
        else throw error;
        folder.discard();
      } finally {
        host.close();
      }
    }
  });
}

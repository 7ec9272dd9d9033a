// DATA: a file to import, or a dataset of a project.
import { Option, type Command } from 'commander';
import { z } from 'zod';
import { flagOf, flagWords, shellQuote } from '../common/command-line.ts';
import type { DatasetKind, DatasetRecord } from '../common/dataset.ts';
import { parseTimeBound, spellsDate } from '../common/datasets/dates.ts';
import { datasetFilterSchema, type DatasetFilter } from '../common/datasets/filter.ts';
import { InputError } from '../common/errors.ts';
import {
  importOptionsSchema,
  readingOptionsSchema,
  type ImportOptions,
  type ImportQuestion,
} from '../common/import/options.ts';
import { reportNotices } from '../common/import/report.ts';
import { isLocation, nameOfLocation, onlySparkReads } from '../common/spark/location.ts';
import { listNames } from '../engine/api/find-records.ts';
import { addOptions, parseFlags, pick, schemaOptions, type Flags } from './flag-values.ts';
import { isProjectFile, type CliSession } from './session.ts';
import { sideTableOptions, sideTablesOf, tableOfFlags } from './side-tables.ts';
import { locationDataset } from './spark.ts';

const onlyFor: Record<DatasetKind, string[]> = {
  ratings: [
    'user',
    'item',
    'unrated',
    'userTable',
    'itemTable',
    'catalogue',
    'minUserRatings',
    'minItemRatings',
  ],
  graph: ['source', 'target', 'directed', 'graph', 'label', 'nodes', 'minDegree'],
};

const helps: Record<string, string> = {
  user: 'The column of users, by name or by position from 1',
  item: 'The column of items',
  source: "The column of the edges' sources, by name or by position from 1",
  target: "The column of the edges' targets",
  where:
    'Keep rows that pass this, such as "rating >= 4" or "source.country != target.country"; may be repeated',
  minValue: 'Keep rows with at least this value',
  maxValue: 'Keep rows with at most this value',
  minTime: 'Keep rows from this time on: 2024-01-31, or a number such as seconds since 1970',
  maxTime: 'Keep rows up to this time. A date alone keeps all of that day',
};

const plainOptions = importOptionsSchema.omit({ kind: true, nodes: true, sideTables: true });
const filterKeys = Object.keys(datasetFilterSchema.shape);
const columnKeys = ['user', 'item', 'source', 'target', 'value', 'time'];
/** A test file is read as the training file is. */
const testKeys = [
  ...Object.keys(readingOptionsSchema.shape),
  ...columnKeys,
  'layout',
  'rowIds',
  'unrated',
  'decimal',
  'dateOrder',
];

export function optionsOf(schema: z.ZodObject): Option[] {
  return Object.entries<z.ZodType>(schema.shape).flatMap(([key, field]) => {
    const help = helps[key] ?? field.description?.replace('null for none', '"none" for none') ?? '';
    if (key === 'minTime' || key === 'maxTime')
      return new Option(`${flagOf(key)} <time>`, help).argParser((text) => parseTimeBound(text, key));
    const placeholder = columnKeys.includes(key) ? 'column' : undefined;
    const json = z.toJSONSchema(field);
    return schemaOptions({ key, schema: json, help, placeholder, defaultValue: json.default });
  });
}

/** Adds DATA and the flags that read it. Returns their names, less any that the command had taken for itself. */
export function addDataOptions(command: Command, kind?: DatasetKind): string[] {
  const foreign = kind ? onlyFor[kind === 'graph' ? 'ratings' : 'graph'] : [];
  const groups = {
    'Reading a file (all guessed by default)': [
      ...optionsOf(plainOptions),
      new Option('--nodes <file>', 'A node table: its ids are vertices even if no edge joins them'),
      new Option(
        '--catalogue <file>',
        'A side table of items: its ids are items even if nobody has rated them',
      ),
      ...sideTableOptions(),
    ],
    Filters: optionsOf(datasetFilterSchema),
  };
  command.argument('<data>', 'A data file, a .weft project, or for Spark a location such as hdfs:///ratings');
  addOptions(command, 'Projects', [
    new Option('--dataset <name>', 'Which dataset, when DATA is a project that holds several'),
    new Option(
      '--project <file>',
      'Add the dataset and the run to this .weft project, creating it if need be',
    ),
  ]);
  const applies = (option: Option): boolean => !foreign.includes(option.attributeName());
  return Object.entries(groups).flatMap(([group, options]) =>
    addOptions(command, group, options.filter(applies)),
  );
}

function importOptionsOf(flags: Flags): ImportOptions {
  return parseFlags(importOptionsSchema, {
    ...flags,
    nodes: flags.nodes === undefined ? undefined : tableOfFlags(flags.nodes, flags),
    sideTables: sideTablesOf(flags),
  });
}

/** The window would ask. A command names the flags that answer. */
export function refusal({ message, option, choices, table }: ImportQuestion): InputError {
  const hasTableFlag = table !== undefined && ['encoding', 'key', 'header'].includes(option);
  if (table !== undefined && !hasTableFlag) {
    const hint =
      option === 'describes'
        ? 'Give it as --user-table or --item-table.'
        : 'Import it in the window, which can ask.';
    return new InputError(`${message} ${hint}`);
  }
  const ways = choices.map(
    ({ label, value }) =>
      `  ${flagWords(hasTableFlag ? `table-${option}` : option === 'kind' ? 'as' : option, value)
        .map(shellQuote)
        .join(' ')}  (${label})`,
  );
  return new InputError([`${message} Choose with:`, ...ways].join('\n'));
}

/** Naming one file in many commands gives a project one dataset with many runs. */
async function importData(
  session: CliSession,
  file: string,
  options: ImportOptions,
  filter?: DatasetFilter,
): Promise<DatasetRecord> {
  if (isLocation(file) && filter) throw new InputError(onlySparkReads(options.name ?? nameOfLocation(file)));
  if (isLocation(file)) return locationDataset(session, file, options);
  const outcome = await session.timeLoad(() =>
    session.api.import.file({ file, options, filter, reuse: true, threads: session.choice.threads }),
  );
  if ('question' in outcome) throw refusal(outcome.question);
  for (const notice of outcome.report ? reportNotices(outcome.report) : []) session.notice(notice);
  return outcome.record;
}

export async function importTestFile(
  session: CliSession,
  file: string,
  training: DatasetRecord,
): Promise<DatasetRecord> {
  if (isProjectFile(file))
    throw new InputError('--test takes a data file. For a dataset of the project, use --test-dataset.');
  if (filterKeys.some((key) => session.flags[key] !== undefined))
    session.notice('The filters apply to the training data only. Every row of the --test file is tested on.');
  const options = { ...importOptionsOf(pick(session.flags, testKeys)), kind: training.kind };
  return importData(session, file, options);
}

export async function chooseDataset(
  session: CliSession,
  file: string,
  kind: DatasetKind | undefined,
): Promise<DatasetRecord> {
  const { dataset: name } = session.flags;
  const { datasets } = session.available;
  if (typeof name === 'string') {
    const dataset = await session.datasetNamed(name);
    if (kind && dataset.kind !== kind)
      throw new InputError(
        `"${dataset.name}" is a ${dataset.kind} dataset, and this needs a ${kind} dataset.`,
      );
    return dataset;
  }
  const fitting = datasets.filter((dataset) => (kind ?? dataset.kind) === dataset.kind);
  if (fitting.length === 1) return session.datasetNamed(fitting[0]!.id);
  if (fitting.length === 0) throw new InputError(`${file} holds no ${kind ? `${kind} ` : ''}dataset.`);
  throw new InputError(`${file} holds several datasets. Choose one with --dataset: ${listNames(fitting)}.`);
}

function filterOf(session: CliSession, given: Flags): DatasetFilter {
  const filter = parseFlags(datasetFilterSchema, given);
  for (const key of ['minTime', 'maxTime'] as const) {
    if (spellsDate(filter[key] ?? 0))
      session.notice(
        `${flagOf(key)} ${filter[key]} is taken as seconds since 1970. Write a date as 2024-01-31.`,
      );
  }
  return filter;
}

/** Opens the `--project` file too. `keys` are what `addDataOptions` returned. */
export async function loadData(
  session: CliSession,
  data: string,
  keys: string[],
  kind?: DatasetKind,
): Promise<DatasetRecord> {
  const { flags } = session;
  // A command that takes `--where` for itself may hand some of its conditions back.
  const given: Flags = {
    ...pick(flags, keys),
    ...(flags.rowConditions ? { where: flags.rowConditions } : {}),
  };
  const isFiltered = filterKeys.some((key) => key in given);
  if (isProjectFile(data)) {
    const used = [
      ...filterKeys,
      ...(isFiltered || 'directed' in given ? ['name'] : []),
      'directed',
      ...(flags.test === undefined ? [] : testKeys),
      'label',
    ];
    const idle = Object.keys(given).find((key) => !used.includes(key));
    if (idle && /table|^namesFrom$|^categories$/i.test(idle))
      throw new InputError(
        `${data} is a project. Give ${flagOf(idle)} to "weft attributes" first, which keeps it there.`,
      );
    if (idle) throw new InputError(`${flagOf(idle)} says how to read a data file, and ${data} is a project.`);
  } else if (flags.dataset !== undefined) {
    throw new InputError(
      `--dataset chooses among a project's datasets, and ${data} is a data file. --name names it.`,
    );
  }
  const options = { ...importOptionsOf({ ...given, label: flags.label }), kind };
  if (typeof flags.project === 'string') await session.openTarget(flags.project);

  const filter = isFiltered ? filterOf(session, given) : undefined;
  if (!isProjectFile(data)) return importData(session, data, options, filter);
  await session.openProject(data);
  const whole = await chooseDataset(session, data, kind);
  const directed = options.directed === whole.directed ? undefined : options.directed;
  if (!filter && directed === undefined) return whole;
  const request = { datasetId: whole.id, filter, directed, name: options.name, reuse: true };
  return session.timeLoad(() => session.api.dataset.filter(request));
}

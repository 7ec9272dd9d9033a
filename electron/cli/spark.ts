// What `--backend spark` adds to the command: its settings, locations as DATA, and jobs submitted by hand.
import { Option, type Command } from 'commander';
import { flagOf, shellQuote } from '../common/command-line.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import { InputError } from '../common/errors.ts';
import type { ImportOptions } from '../common/import/options.ts';
import type { AnalysisSpec } from '../analyses/spec.ts';
import { guessFormat, urlProblem } from '../common/spark/location.ts';
import { checkSettings, type SparkSettings } from '../common/spark/settings.ts';
import type { RunInput } from '../engine/api/calls/runs.ts';
import { addOptions, repeatedOption, type Flags } from './flag-values.ts';
import type { Answer, CliSession } from './session.ts';

const GROUP = 'Spark';
const settingKeys = ['sparkSubmit', 'sparkMaster', 'sparkConf'];
const locationKeys = [
  'kind',
  'name',
  'format',
  'user',
  'item',
  'source',
  'target',
  'value',
  'header',
  'separator',
  'directed',
];
const separators = new Map([
  ['tab', '\t'],
  ['space', ' '],
]);

export function addSparkOptions(command: Command): void {
  addOptions(command, GROUP, [
    new Option(
      '--spark-submit <file>',
      'The program (default: that of WEFT_SPARK_SUBMIT, SPARK_HOME or the PATH)',
    ),
    new Option('--spark-master <url>', "Such as yarn, spark://host:7077 or local[4] (default: Spark's own)"),
    repeatedOption('--spark-conf <name=value>', 'A Spark setting; may be repeated'),
  ]);
}

export function addJobOptions(command: Command, { sparkRules }: AnalysisSpec): void {
  if (!sparkRules) return;
  addOptions(command, GROUP, [
    new Option('--export-job <folder>', 'Write the job to this new folder, to submit by hand').conflicts([
      'importResult',
      ...settingKeys,
    ]),
    new Option(
      '--import-result <file>',
      'Take the result.zip of a job that the same command exported',
    ).conflicts(settingKeys),
  ]);
}

/** Any Spark flag asks for Spark, so it cannot go with another backend. */
export function asksForSpark(flags: Flags): boolean {
  const given = [...settingKeys, 'exportJob', 'importResult'].find((key) => flags[key] !== undefined);
  if (given && (flags.backend ?? 'spark') !== 'spark')
    throw new InputError(
      `${flagOf(given)} is for Spark, and cannot go with --backend ${String(flags.backend)}.`,
    );
  if (!given && flags.backend !== 'spark') return false;
  const idle = ['devices', 'memoryLimit', 'estimate'].find((key) => flags[key] !== undefined);
  if (idle)
    throw new InputError(`${flagOf(idle)} has no meaning on Spark, which takes its sizes from --spark-conf.`);
  return true;
}

export function sparkSettingsOf(flags: Flags): SparkSettings {
  const settings = {
    program: flags.sparkSubmit,
    master: flags.sparkMaster,
    conf: flags.sparkConf ?? [],
  } as SparkSettings;
  checkSettings(settings);
  return settings;
}

/** The dataset for DATA or `--test` that is a location. */
export function locationDataset(
  session: CliSession,
  url: string,
  options: ImportOptions,
): Promise<DatasetRecord> {
  const problem = urlProblem(url);
  if (problem) throw new InputError(problem);
  const { kind, name, format = guessFormat(url), value, header, separator, directed } = options;
  const idle = Object.entries(options).find(
    ([key, given]) => given !== undefined && !locationKeys.includes(key),
  );
  if (idle)
    throw new InputError(`${flagOf(idle[0].replace(/Tables$/, 'Table'))} does not apply to a location.`);
  if (!kind) throw new InputError('Say what the location holds, with --as ratings or --as graph.');
  if (format !== 'parquet' && format !== 'csv')
    throw new InputError("A location's --format is parquet or csv.");
  if (format === 'parquet' && (header !== undefined || separator !== undefined))
    throw new InputError(
      `${url} is taken for Parquet, which has no header or separator. If it is text, add --format csv.`,
    );
  const given = {
    from: options.user ?? options.source,
    to: options.item ?? options.target,
    value,
    header,
    separator: separator && (separators.get(separator) ?? separator),
  };
  const stated = Object.fromEntries(Object.entries(given).filter(([, one]) => one !== undefined));
  return session.api.spark.addLocation({
    reuse: true,
    kind,
    name,
    directed,
    location: { url, format, ...stated },
  });
}

export async function exportJobAnswer(
  session: CliSession,
  request: RunInput,
  folder: string,
): Promise<Answer> {
  const { script, result } = await session.api.spark.exportJob({ ...request, folder });
  const text = [
    `The job is in ${folder}. Submit it with:`,
    `  spark-submit --master URL ${shellQuote(script)}`,
    'Then repeat this command with, in place of --export-job:',
    `  --import-result ${shellQuote(result)}`,
  ];
  return { result: { folder, script, result }, text: text.join('\n'), backend: 'spark' };
}

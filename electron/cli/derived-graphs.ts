// Where a command keeps the graph that it makes out of ratings, a model, or a part of another graph.
import { Option, type Command } from 'commander';
import type { DatasetRecord } from '../common/dataset.ts';
import { InputError } from '../common/errors.ts';
import { checkWritable } from '../system/replace-file.ts';
import { addOptions } from './flag-values.ts';
import type { Answer, CliSession } from './session.ts';
import { formatFacts } from './terminal.ts';

const ENDING = /[^\\/]\.(graphml|gexf|xlsx|csv|parquet)$/i;

export function addOutputOptions(command: Command): void {
  addOptions(command, 'Output', [
    new Option(
      '-o, --out <file>',
      'Write the graph as .graphml or .gexf, or its edges as .xlsx, .csv or .parquet',
    ),
    new Option('--graph-name <name>', 'The name of the new dataset'),
  ]);
}

/** Checked before any work is done. Undefined when the graph is to be kept nowhere. */
export function outputOf({ flags }: CliSession): { name?: string; file?: string } | undefined {
  const { out: file, project, graphName: name } = flags as Record<string, string | undefined>;
  if (file !== undefined && !ENDING.test(file))
    throw new InputError('--out must end in .xlsx, .graphml, .gexf, .csv or .parquet.');
  if (file !== undefined) checkWritable(file);
  if (name?.trim() === '') throw new InputError('--graph-name cannot be empty.');
  return (file ?? project ?? name) === undefined ? undefined : { name, file };
}

/** What the call that makes the graph must know. */
export function requireOutput(session: CliSession): { name?: string; reuse: true } {
  const { out, project } = session.flags;
  if ((out ?? project) === undefined)
    throw new InputError('Say where to keep the graph: --project or --out.');
  return { name: outputOf(session)!.name, reuse: true };
}

export async function graphAnswer(
  session: CliSession,
  { id, name, summary }: DatasetRecord,
): Promise<Answer & { result: object }> {
  const { file } = outputOf(session)!;
  if (file !== undefined) {
    const offer = /\.(graphml|gexf)$/i.test(file) ? 'graph' : 'rows';
    const written = await session.api.export.write({ subjectId: id, name: offer, file });
    for (const notice of written.rivals ? [] : written.notices) session.notice(notice);
  }
  const result = { dataset: name, ...summary };
  return { result, text: formatFacts(result) };
}

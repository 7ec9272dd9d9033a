// Where a command keeps the graph that it makes out of ratings, a model, or a part of another graph.
import { Option, type Command } from 'commander';
import path from 'node:path';
import type { DatasetRecord } from '../common/dataset.ts';
import { InputError } from '../common/errors.ts';
import { SUMMARY_TABLE, tableOf } from '../common/project/result-tables.ts';
import { checkWritable } from '../engine/project/file/replace-file.ts';
import type { Answer } from './action.ts';
import { addOnce } from './data.ts';
import { addOptions } from './flag-values.ts';
import type { CliSession } from './session.ts';
import { formatTable } from './terminal.ts';

const formats = ['graphml', 'xlsx', 'csv', 'parquet'] as const;

export function addOutputOptions(command: Command): void {
  addOptions(command, 'Output', [
    new Option('-o, --out <file>', 'Write the graph as .graphml, or its edges as .xlsx, .csv or .parquet'),
    new Option('--graph-name <name>', 'The name of the new dataset'),
  ]);
}

/** Checked before any work is done. Undefined when the graph is to be kept nowhere. */
export function outputOf({
  flags,
}: CliSession): { name?: string; file?: string; format?: (typeof formats)[number] } | undefined {
  const { out: file, project, graphName: name } = flags as Record<string, string | undefined>;
  const format = formats.find((ending) => path.extname(file ?? '').toLowerCase() === `.${ending}`);
  if (file !== undefined && !format)
    throw new InputError('--out must end in .xlsx, .graphml, .csv or .parquet.');
  if (file !== undefined) checkWritable(file);
  if (name?.trim() === '') throw new InputError('--graph-name cannot be empty.');
  return (file ?? project ?? name) === undefined ? undefined : { name, file, format };
}

export function requireOutput(session: CliSession): { name?: string } {
  const { out, project } = session.flags;
  if ((out ?? project) === undefined)
    throw new InputError('Say where to keep the graph: --project or --out.');
  return outputOf(session)!;
}

export async function keepGraph(
  session: CliSession,
  made: DatasetRecord,
): Promise<Answer & { result: object }> {
  const { name: given, file, format } = outputOf(session)!;
  const { id, name, summary } = await addOnce(session, made, given !== undefined);
  const { engine, monitor } = session;
  if (file !== undefined && format) {
    const subject = { project: engine.project.snapshot(), projectName: engine.project.name, subjectId: id };
    const offer = format === 'graphml' ? 'graph' : 'rows';
    const { notices } = await engine.perform(
      'files',
      'export.write',
      { ...subject, name: offer, format, file },
      monitor,
    );
    for (const notice of notices) session.notice(notice);
  }
  const result = { dataset: name, ...summary };
  return { result, text: formatTable(tableOf(SUMMARY_TABLE, name, [result])) };
}

import { statSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { frequent, match, matchQuerySchema } from '../../common/descriptors/matching.ts';
import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/format.ts';
import type { GraphVertex } from '../../common/graphs/matches.ts';
import { frequentTable } from '../../common/pattern/frequent-table.ts';
import { isPresetName, parsePattern } from '../../common/pattern/parse.ts';
import { printPattern } from '../../common/pattern/print.ts';
import type { RunRecord } from '../../common/run.ts';
import { tableFormatOf } from '../../engine/export/write-table.ts';
import { checkWritable } from '../../engine/project/file/replace-file.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions, wholeNumber, type Flags } from '../flag-values.ts';
import { addParameterOptions, checkParameters, givenParameters } from '../parameter-flags.ts';
import type { CliSession } from '../session.ts';
import { formatGrid, formatTable } from '../terminal.ts';
import type { AnalysisExtras, CliArea } from './extras.ts';

const USUAL_ROWS = 10;
/** More than this belong in a file. */
const MOST_PRINTED = 100_000;
/** Has a folder or an ending, and none of the marks of the text form. */
const LIKE_A_PATH = /^([a-z]:\\)?[^:,[\n]*([\\/][^:,[\n]*|\.[a-z]\w*)$/i;

interface Output {
  result: Flags;
  text: string;
}

function outOption(): Option {
  return new Option('--out <file>', 'Write the matches to a .csv or .parquet file').argParser((file) => {
    tableFormatOf(file);
    checkWritable(file);
    return file;
  });
}

function shown({ id, name }: GraphVertex): string {
  return name === id ? id : `${id} (${name})`;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A run keeps the text form, so that it does not depend on the file. */
async function withPatternText(parameters: Flags, { engine, monitor }: CliSession): Promise<Flags> {
  const { pattern, label, edgeLabel } = parameters as Record<string, string | undefined>;
  if (pattern === undefined) return parameters;
  if (!isPresetName(pattern) && isFile(pattern)) {
    const request = { file: pattern, workingFolder: engine.project.folder, label, edgeLabel };
    return {
      ...parameters,
      pattern: await engine.perform('files', 'mining.patternOfFile', request, monitor),
    };
  }
  if (LIKE_A_PATH.test(pattern)) throw new InputError(`--pattern: there is no file ${pattern}.`);
  parsePattern(pattern);
  return parameters;
}

/** Prints the first `limit` matches, or writes that many to the `--out` file. Either search stops when it has them. */
async function listMatches(
  session: CliSession,
  { datasetId, parameters }: Pick<RunRecord, 'datasetId' | 'parameters'>,
  limit: number | undefined,
): Promise<Output & { notices: string[] }> {
  const { engine, monitor, flags, choice } = session;
  const request = {
    project: engine.project.snapshot(),
    datasetId,
    query: matchQuerySchema.parse(parameters),
    choice: choice.backend === 'auto' ? { ...choice, backend: 'cpu' as const } : choice,
  };
  const { out: file } = flags;
  if (typeof file === 'string') {
    const { rows, notices } = await engine.perform(
      'files',
      'mining.exportMatches',
      { ...request, limit, file },
      monitor,
    );
    return {
      result: { file, rows },
      text: `Wrote ${formatCount(rows)} match${rows === 1 ? '' : 'es'} to ${file}.`,
      notices,
    };
  }
  const page = await engine.perform(
    'queries',
    'mining.matches',
    { ...request, limit: limit ?? USUAL_ROWS },
    monitor,
  );
  const { columns, matches, next, notices } = page;
  const table = formatGrid([columns, ...matches.map((row) => row.map(shown))]);
  return {
    result: { columns, matches: matches.map((row) => row.map(({ id }) => id)), more: next !== undefined },
    text: matches.length === 0 ? 'There are no matches.' : table + (next ? '\nThere are more.' : ''),
    notices,
  };
}

function checkLimit(flag: string, limit: unknown, { out }: Flags): void {
  if (Number(limit) > MOST_PRINTED && out === undefined)
    throw new InputError(
      `${flag} prints at most ${formatCount(MOST_PRINTED)} matches. For more, add --out FILE.`,
    );
}

async function listParticipants({ engine, flags }: CliSession, run: RunRecord): Promise<Output> {
  const limit = Number(flags.top ?? USUAL_ROWS);
  const request = { project: engine.project.snapshot(), datasetId: run.datasetId, runId: run.id, limit };
  const { top, vertices } = await engine.perform('queries', 'mining.participation', request);
  const rows = top.map((vertex) => [shown(vertex), formatCount(vertex.count)]);
  return {
    result: { participation: top.map(({ id, count }) => ({ id, count })), participants: vertices },
    text: `Vertices in any subgraph: ${formatCount(vertices)}\n${formatGrid([['Vertex', 'Subgraphs'], ...rows], [false, true])}`,
  };
}

const matchExtras: AnalysisExtras = {
  options: [
    new Option('--list <n>', 'Also list this many matches. "weft matches" lists without counting').argParser(
      wholeNumber('--list', 1),
    ),
    outOption(),
    new Option(
      '--top <n>',
      `With --participation: how many vertices to print (default: ${USUAL_ROWS})`,
    ).argParser(wholeNumber('--top', 1, MOST_PRINTED)),
  ],
  before(parameters, session) {
    const { flags } = session;
    if (flags.top !== undefined && !parameters.participation)
      throw new InputError('--top applies only with --participation.');
    if (session.choice.backend === 'spark' && (flags.list ?? flags.out))
      throw new InputError('Spark counts matches, and does not list them. Use "weft matches" for that.');
    checkLimit('--list', flags.list, flags);
    return withPatternText(parameters, session);
  },
  async after(run, session) {
    const { list, out } = session.flags;
    for (const notice of match.result.parse(run.result).notices) session.notice(notice);
    const outputs: Output[] = [];
    if (run.parameters.participation) outputs.push(await listParticipants(session, run));
    if (list ?? out) outputs.push(await listMatches(session, run, list as number | undefined));
    return {
      result: Object.assign({}, ...outputs.map(({ result }) => result)),
      text: outputs.map(({ text }) => text).join('\n\n'),
    };
  },
  format(run) {
    const { pattern, induced, anchor } = matchQuerySchema.parse(run.parameters);
    const { subgraphs, embeddings } = match.result.parse(run.result);
    return formatGrid([
      ['Pattern', `${printPattern(parsePattern(pattern))} (${induced ? 'induced' : 'not induced'})`],
      ...(anchor === undefined ? [] : [['Through', anchor]]),
      ['Subgraphs', formatCount(subgraphs)],
      ['Embeddings', formatCount(embeddings)],
    ]);
  },
};

function addMatchesCommand(program: Command): void {
  const descriptor = { ...match, parameters: matchQuerySchema };
  const command = program
    .command('matches')
    .description('List the matches of a pattern, without counting them all');
  addParameterOptions(command, descriptor);
  addOptions(command, 'Output', [
    new Option('--limit <n>', `Stop at this many (default: ${USUAL_ROWS}, or all with --out)`).argParser(
      wholeNumber('--limit', 1),
    ),
    outOption(),
  ]);
  const dataKeys = addDataOptions(command, 'graph');
  setAction(command, async (session, data) => {
    const { flags, choice } = session;
    checkLimit('--limit', flags.limit, flags);
    const parameters = await withPatternText(givenParameters(descriptor, flags), session);
    checkParameters(descriptor, parameters, flags);
    const { id: datasetId } = await loadData(session, data, dataKeys, 'graph');
    const { notices, ...output } = await listMatches(
      session,
      { datasetId, parameters },
      flags.limit as number | undefined,
    );
    for (const notice of notices) session.notice(notice);
    return { ...output, backend: choice.backend === 'auto' ? 'cpu' : choice.backend };
  });
}

export const matchingArea: CliArea = {
  analyses: {
    [match.name]: matchExtras,
    [frequent.name]: {
      format(run) {
        const table = frequentTable(run);
        return table.rows.length > 0
          ? formatTable(table)
          : 'No pattern is that frequent. Try a lower --support.';
      },
    },
  },
  addCommands: addMatchesCommand,
};

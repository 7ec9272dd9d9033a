// What `weft match` and `weft matches` share: reading the pattern, and listing its matches.
import { statSync, existsSync } from 'node:fs';
import { matchQuerySchema } from '../analyses/mining/match/spec.ts';
import type { Output } from './commands/analysis-extras.ts';
import { InputError } from '../common/errors.ts';
import { formatCount, formatQuantity } from '../common/format.ts';
import { gridOf } from '../analyses/mining/match/pages.ts';
import { namesPart } from '../analyses/mining/pattern/conditions.ts';
import { isPresetName, parsePattern } from '../analyses/mining/pattern/parse.ts';
import type { RunRecord } from '../common/run.ts';
import type { Flags } from './flag-values.ts';
import type { CliSession } from './session.ts';
import { formatGrid } from './terminal.ts';

export const USUAL_ROWS = 10;
/** More than this belong in a file. */
export const MOST_PRINTED = 100_000;
/** Has a folder or an ending, and none of the marks of the text form. */
const LIKE_A_PATH = /^([a-z]:\\)?[^:,[\n]*([\\/][^:,[\n]*|\.[a-z]\w*)$/i;

/** A run keeps the text form, so that it does not depend on the file. */
async function withPatternText(parameters: Flags, { api }: CliSession): Promise<Flags> {
  const { pattern, label, edgeLabel } = parameters as Record<string, string | undefined>;
  if (pattern === undefined) return parameters;
  if (!isPresetName(pattern) && existsSync(pattern) && statSync(pattern).isFile()) {
    return { ...parameters, pattern: await api.mining.patternOfFile({ file: pattern, label, edgeLabel }) };
  }
  if (LIKE_A_PATH.test(pattern)) throw new InputError(`--pattern: there is no file ${pattern}.`);
  parsePattern(pattern);
  return parameters;
}

/** Reads the pattern. A condition that names no part of it filters the dataset, as it does in any command. */
export async function withPatternRead(given: Flags, session: CliSession): Promise<Flags> {
  const { where, ...parameters } = await withPatternText(given, session);
  if (where === undefined || parameters.pattern === undefined) return parameters;
  const pattern = parsePattern(parameters.pattern as string);
  const own = (where as string[]).filter((condition) => namesPart(pattern, condition));
  const others = (where as string[]).filter((condition) => !own.includes(condition));
  if (others.length > 0) session.flags.rowConditions = others;
  return own.length > 0 ? { ...parameters, where: own } : parameters;
}

/** Prints the first `limit` matches, or writes that many to the `--out` file. Either search stops when it has them. */
export async function listMatches(
  session: CliSession,
  { datasetId, parameters }: Pick<RunRecord, 'datasetId' | 'parameters'>,
  limit: number | undefined,
): Promise<Required<Output> & { notices: string[] }> {
  const { api, flags } = session;
  const request = { datasetId, query: matchQuerySchema.parse(parameters), choice: session.quickChoice };
  const { out: file } = flags;
  if (typeof file === 'string') {
    const { rows, notices } = await api.mining.exportMatches({ ...request, limit, file });
    return {
      result: { file, rows },
      text: `Wrote ${formatQuantity(rows, 'match', 'matches')} to ${file}.`,
      notices,
    };
  }
  const page = await api.mining.matches({ ...request, limit: limit ?? USUAL_ROWS });
  const { columns, matches, rows, next, notices } = page;
  const table = formatGrid(gridOf(page));
  return {
    result: {
      columns,
      matches: matches.map((row) => row.map(({ id }) => id)),
      ...(rows && {
        rows: rows.map((own) =>
          own.map(({ edge, row, value, time }) => ({ edge, row: row + 1, value, time })),
        ),
      }),
      more: next !== undefined,
    },
    text: matches.length === 0 ? 'There are no matches.' : table + (next ? '\nThere are more.' : ''),
    notices,
  };
}

export function checkLimit(flag: string, limit: unknown, { out }: Flags): void {
  if (Number(limit) > MOST_PRINTED && out === undefined)
    throw new InputError(
      `${flag} prints at most ${formatCount(MOST_PRINTED)} matches. For more, add --out FILE.`,
    );
}

// The things that `weft recommend` can be asked, each by the flag that asks it.
import { flagOf } from '../../common/command-line.ts';
import { InputError } from '../../common/errors.ts';
import { formatCount, formatQuantity } from '../../common/format.ts';
import {
  fallbackCauses,
  FEW_RATINGS,
  restsOnFewRatings,
  USUAL_LIST_LENGTH,
  type GivenRating,
  type ListRequest,
  type Named,
  type Recommendations,
} from '../../analyses/recommenders/questions/answers.ts';
import { whyUnexplained } from '../../analyses/recommenders/recommenders.ts';
import { pairsOptionsSchema } from '../../common/rpc/model.ts';
import type { RunRecord } from '../../common/run.ts';
import { tableFormatOf } from '../../engine/export/write-table.ts';
import type { PairsRequest } from '../../engine/runs/model/pairs-file.ts';
import type { ModelRequest } from '../../engine/runs/model/with-model.ts';
import { checkWritable } from '../../engine/project/file/replace-file.ts';
import type { Answer } from '../action.ts';
import { refusal } from '../data.ts';
import { parseFlags, type Flags } from '../flag-values.ts';
import type { CliSession } from '../session.ts';
import { formatItems, formatPairs } from './format-lists.ts';
import { numberOf, restrictionOf } from './restriction-flags.ts';

/** More than this would not be read on a terminal, and belongs in a file. */
const MOST_PRINTED_PAIRS = 100_000;

export interface Question {
  /** The other flags that have a meaning with it. */
  takes: string[];
  ask(session: CliSession, request: ModelRequest, run: RunRecord): Promise<Answer & { result: object }>;
}

const listFlags = ['top', 'where', 'allow', 'deny', 'allowItem', 'denyItem', 'minRatings'];
const fileFlags = ['out', 'exact', 'bom'];

async function listOf(session: CliSession, request: ModelRequest): Promise<ModelRequest & ListRequest> {
  const { top = USUAL_LIST_LENGTH, explain, includeSeen } = session.flags as Partial<ListRequest>;
  const restricted = await restrictionOf(session, request);
  return { ...request, top, explain, ...restricted, includeSeen: includeSeen ?? restricted.includeSeen };
}

function outputOf(flags: Flags): PairsRequest['out'] {
  const { out: file, exact, bom } = flags;
  if (typeof file !== 'string') {
    const idle = fileFlags.find((key) => flags[key] !== undefined);
    if (idle) throw new InputError(`${flagOf(idle)} needs --out, the file to write.`);
    return undefined;
  }
  checkWritable(file);
  return { file, format: tableFormatOf(file), exact: exact === true, byteOrderMark: bom === true };
}

function titleOf({ id, name }: Named): string {
  return name === id ? id : `${name} (${id})`;
}

function answerWith(
  session: CliSession,
  result: Recommendations,
  whom: string,
  run: RunRecord,
): Answer & { result: object } {
  const { fallback, items } = result;
  const unexplained = session.flags.explain ? whyUnexplained(run) : undefined;
  if (unexplained) session.notice(unexplained);
  if (session.flags.minRatings === undefined && restsOnFewRatings(result))
    session.notice(
      `Many of these items have fewer than ${FEW_RATINGS} ratings. --min-ratings leaves such items out.`,
    );
  if (!fallback) return { result, text: formatItems(`For ${whom}, by ${run.name}`, items, 'Score') };
  const title = `Fallback: the most popular items. ${fallbackCauses[fallback]}.`;
  if (session.flags.json) session.notice(title);
  return { result, text: formatItems(title, items) };
}

/** The last `=` divides, since a name may hold one. */
export function readRating(text: string): GivenRating {
  const at = text.lastIndexOf('=');
  const value = numberOf(text.slice(at + 1));
  if (at > 0 && Number.isFinite(Math.fround(value))) return { item: text.slice(0, at), value };
  throw new InputError(`--rate needs ITEM=VALUE, such as "318=4.5", and was given "${text}".`);
}

export const questions: Record<string, Question> = {
  for: {
    takes: [...listFlags, 'includeSeen', 'explain'],
    async ask(session, request, run) {
      const input = { ...(await listOf(session, request)), user: String(session.flags.for) };
      const result = await session.engine.perform('queries', 'model.recommend', input, session.monitor);
      return answerWith(session, result, `user ${result.user ? titleOf(result.user) : input.user}`, run);
    },
  },

  rate: {
    takes: [...listFlags, 'includeSeen', 'explain'],
    async ask(session, request, run) {
      const input = { ...(await listOf(session, request)), ratings: session.flags.rate as GivenRating[] };
      const result = await session.engine.perform(
        'queries',
        'model.recommendToNewUser',
        input,
        session.monitor,
      );
      if (result.ignored.length > 0)
        session.notice(
          `${run.name} never trained these, so they do not count: ${result.ignored.join(', ')}.`,
        );
      return answerWith(session, result, 'a new user', run);
    },
  },

  similar: {
    takes: listFlags,
    async ask(session, request, run) {
      const input = { ...(await listOf(session, request)), item: String(session.flags.similar) };
      const result = await session.engine.perform('queries', 'model.similar', input, session.monitor);
      if (result.item.ratings === 0)
        session.notice(`${run.name} trained on no rating of this item, and so cannot tell what it is like.`);
      return {
        result,
        text: formatItems(`Like ${titleOf(result.item)}, by ${run.name}`, result.items, 'Cosine'),
      };
    },
  },

  all: {
    takes: [...listFlags, 'includeSeen', ...fileFlags],
    async ask(session, request, run) {
      const out = outputOf(session.flags);
      if (!out) throw new InputError('--all needs --out, an .xlsx, .csv or .parquet file to write.');
      const input = { ...(await listOf(session, request)), choice: session.choice, out };
      const { rows, notices, backend } = await session.engine.perform(
        'queries',
        'model.writeTopLists',
        input,
        session.monitor,
      );
      for (const notice of notices) session.notice(notice);
      const text = `Wrote ${out.file}: the top ${input.top} of every user by ${run.name}, in ${formatQuantity(rows, 'row')}.`;
      return { result: { file: out.file, rows }, text, backend };
    },
  },

  pairs: {
    takes: [...fileFlags, ...Object.keys(pairsOptionsSchema.shape)],
    async ask(session, request, run) {
      const { flags, engine, monitor } = session;
      const out = outputOf(flags);
      const source = { file: String(flags.pairs), options: parseFlags(pairsOptionsSchema, flags) };
      const input = { ...request, source, out, keep: out ? 0 : MOST_PRINTED_PAIRS };
      const scores = await engine.perform('queries', 'model.scorePairs', input, monitor);
      if ('question' in scores) throw refusal(scores.question);
      const { pairs, rows, coldRows, notices } = scores;
      for (const notice of notices) session.notice(notice);
      const summary = `${run.name} scored ${formatQuantity(rows, 'pair')}. Cold, with a user or an item that it never trained: ${formatCount(coldRows)}.`;
      if (out) return { result: { file: out.file, rows, coldRows }, text: `${summary} Wrote ${out.file}.` };
      if (rows > pairs.length)
        throw new InputError(`${formatCount(rows)} pairs are too many to print. Write them with --out.`);
      return {
        result: { pairs, rows, coldRows },
        text: flags.json ? '' : `${formatPairs(scores)}\n\n${summary}`,
      };
    },
  },
};

// The things that `weft recommend` can be asked, each by the flag that asks it.
import { flagOf } from '../../common/command-line.ts';
import { nounsOf, plural } from '../../common/datasets/words.ts';
import { InputError } from '../../common/errors.ts';
import { formatCount, formatQuantity } from '../../common/format.ts';
import {
  fallbackCauses,
  fallbackTitle,
  FEW_RATINGS,
  restsOnFewRatings,
  USUAL_LIST_LENGTH,
  type GivenRating,
  type ListRequest,
  type Named,
  type Recommendations,
} from '../../analyses/recommenders/questions/answers.ts';
import { traitsOf } from '../../analyses/recommenders/recommenders.ts';
import { pairsOptionsSchema } from '../../common/import/pairs.ts';
import type { RunRecord } from '../../common/run.ts';
import { refusal } from '../data.ts';
import { parseFlags, tableFile, type Flags } from '../flag-values.ts';
import type { Answer, CliSession } from '../session.ts';
import type { BackendChoice } from '../../common/backend/device.ts';
import { formatItems, formatPairs } from './format-lists.ts';
import { numberOf } from '../../common/conditions/grammar.ts';
import { restrictionOf } from './restriction-flags.ts';

/** More than this would not be read on a terminal, and belongs in a file. */
const MOST_PRINTED_PAIRS = 100_000;

type ModelRequest = { runId: string; choice: BackendChoice };

export interface Question {
  /** The other flags that have a meaning with it. */
  takes: string[];
  ask(session: CliSession, request: ModelRequest, run: RunRecord): Promise<Answer & { result: object }>;
}

const listFlags = ['top', 'where', 'allow', 'deny', 'allowItem', 'denyItem', 'minRatings'];
const fileFlags = ['out', 'exact', 'bom'];

async function listOf(session: CliSession, request: ModelRequest): Promise<ModelRequest & ListRequest> {
  const { top = USUAL_LIST_LENGTH, explain, includeSeen } = session.flags as Partial<ListRequest>;
  return { ...request, top, explain, includeSeen, restriction: await restrictionOf(session, request.runId) };
}

async function listed<T extends { savedRestriction?: string }>(
  session: CliSession,
  asked: Promise<T>,
): Promise<T> {
  const { savedRestriction: words, ...list } = await asked;
  if (words) session.notice(`The project restricts its lists (${words}). --min-ratings 0 lists every item.`);
  return list as T;
}

function outputOf(flags: Flags): { file: string; exact: boolean; byteOrderMark: boolean } | undefined {
  const { out: file, exact, bom } = flags;
  if (typeof file !== 'string') {
    const idle = fileFlags.find((key) => flags[key] !== undefined);
    if (idle) throw new InputError(`${flagOf(idle)} needs --out, the file to write.`);
    return undefined;
  }
  return { file: tableFile(file), exact: exact === true, byteOrderMark: bom === true };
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
  const nouns = nounsOf(session.datasetOf(run));
  const unexplained = session.flags.explain ? traitsOf(run).unexplained : undefined;
  if (unexplained) session.notice(unexplained);
  if (session.flags.minRatings === undefined && restsOnFewRatings(result))
    session.notice(
      `Many of these items have fewer than ${FEW_RATINGS} ${plural(nouns.ofItem)}. --min-ratings leaves such items out.`,
    );
  if (result.wellRatedFrom && !session.flags.json)
    session.notice(
      `Items with at least ${result.wellRatedFrom} ratings come first. --min-ratings 0 ranks every item.`,
    );
  if (!fallback) return { result, text: formatItems(`For ${whom}, by ${run.name}`, items, nouns, 'Score') };
  const title = `${fallbackTitle(result)} ${fallbackCauses[fallback]}.`;
  if (session.flags.json) session.notice(title);
  return { result, text: formatItems(title, items, nouns) };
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
      const result = await listed(session, session.api.model.recommend(input));
      return answerWith(session, result, `user ${result.user ? titleOf(result.user) : input.user}`, run);
    },
  },

  rate: {
    takes: [...listFlags, 'includeSeen', 'explain'],
    async ask(session, request, run) {
      const input = { ...(await listOf(session, request)), ratings: session.flags.rate as GivenRating[] };
      const result = await listed(session, session.api.model.recommendToNewUser(input));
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
      const result = await listed(session, session.api.model.similar(input));
      if (result.item.ratings === 0)
        session.notice(`${run.name} trained on no rating of this item, and so cannot tell what it is like.`);
      return {
        result,
        text: formatItems(
          `Like ${titleOf(result.item)}, by ${run.name}`,
          result.items,
          nounsOf(session.datasetOf(run)),
          'Cosine',
        ),
      };
    },
  },

  all: {
    takes: [...listFlags, 'includeSeen', ...fileFlags],
    async ask(session, request, run) {
      const out = outputOf(session.flags);
      if (!out) throw new InputError('--all needs --out, an .xlsx, .csv or .parquet file to write.');
      const input = { ...(await listOf(session, request)), choice: session.choice, out };
      const { rows, notices, backend } = await listed(session, session.api.model.writeTopLists(input));
      for (const notice of notices) session.notice(notice);
      const text = `Wrote ${out.file}: the top ${input.top} of every user by ${run.name}, in ${formatQuantity(rows, 'row')}.`;
      return { result: { file: out.file, rows }, text, backend };
    },
  },

  pairs: {
    takes: [...fileFlags, ...Object.keys(pairsOptionsSchema.shape)],
    async ask(session, request, run) {
      const { flags, api } = session;
      const out = outputOf(flags);
      const source = { file: String(flags.pairs), options: parseFlags(pairsOptionsSchema, flags) };
      const input = { ...request, source, out, keep: out ? 0 : MOST_PRINTED_PAIRS };
      const scores = await api.model.scorePairs(input);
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

import { shownVertex } from '../../analyses/mining/match/pages.ts';
import { match } from '../../analyses/mining/match/spec.ts';
import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/format.ts';
import type { RunRecord } from '../../common/run.ts';
import { countOption, outOption } from '../flag-values.ts';
import { checkLimit, listMatches, MOST_PRINTED, USUAL_ROWS, withPatternRead } from '../match-lists.ts';
import type { CliSession } from '../session.ts';
import { formatGrid } from '../terminal.ts';
import type { AnalysisExtras, Output } from './analysis-extras.ts';

async function listParticipants({ api, flags }: CliSession, run: RunRecord): Promise<Output> {
  const limit = Number(flags.top ?? USUAL_ROWS);
  const { top, vertices } = await api.mining.participation({ runId: run.id, limit });
  const rows = top.map((vertex) => [shownVertex(vertex), formatCount(vertex.count)]);
  return {
    result: { participation: top.map(({ id, count }) => ({ id, count })), participants: vertices },
    text: `Vertices in any subgraph: ${formatCount(vertices)}\n${formatGrid([['Vertex', 'Subgraphs'], ...rows], [false, true])}`,
  };
}

export const matchExtras: AnalysisExtras = {
  analysis: match.name,
  options: [
    countOption('--list <n>', 'Also list this many matches. "weft matches" lists without counting', 1),
    outOption('the matches'),
    countOption(
      '--top <n>',
      `With --participation: how many vertices to print (default: ${USUAL_ROWS})`,
      1,
      MOST_PRINTED,
    ),
  ],
  before(parameters, session) {
    const { flags } = session;
    if (flags.top !== undefined && !parameters.participation)
      throw new InputError('--top applies only with --participation.');
    if (session.choice.backend === 'spark' && (flags.list ?? flags.out))
      throw new InputError('Spark counts matches, and does not list them. Use "weft matches" for that.');
    checkLimit('--list', flags.list, flags);
    return withPatternRead(parameters, session);
  },
  async after(run, session) {
    const { list, out } = session.flags;
    const { notices } = match.result.parse(run.result);
    const outputs: Output[] = [];
    if (run.parameters.participation) outputs.push(await listParticipants(session, run));
    if (list ?? out) {
      const listed = await listMatches(session, run, list as number | undefined);
      for (const notice of listed.notices.filter((one) => !notices.includes(one))) session.notice(notice);
      outputs.push(listed);
    }
    return outputs;
  },
};

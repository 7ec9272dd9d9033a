import { printedBoard } from '../../analyses/recommenders/best/report.ts';
import { BEST } from '../../analyses/recommenders/best/spec.ts';
import {
  goalFor,
  impliedGoal,
  repeatShare,
  suggestsSeen,
} from '../../analyses/recommenders/best/suggestion.ts';
import { testBoard } from '../../analyses/recommenders/best/test-board.ts';
import { taskOf } from '../../analyses/recommenders/recommenders.ts';
import { formatPercent } from '../../common/format.ts';
import { formatTable } from '../terminal.ts';
import type { AnalysisExtras } from './analysis-extras.ts';

export const bestExtras: AnalysisExtras = {
  analysis: BEST,
  before: (given) => (impliedGoal(given) ? { ...given, goal: impliedGoal(given) } : given),
  async withData(given, dataset, session) {
    const advice = given.goal === undefined && (await session.api.dataset.advice({ datasetId: dataset.id }));
    const goal = advice ? goalFor(advice) : given.goal;
    if (advice) session.notice(`Taking --goal ${goalFor(advice)}. ${advice.reason}`);
    if (goal === 'lists' && given.includeSeen === undefined && suggestsSeen(dataset))
      session.notice(
        `${formatPercent(repeatShare(dataset))} of the rows are repeats. The lists will hold only new items, unless you add --include-seen.`,
      );
    return { ...given, goal };
  },
  async after(run, { api }) {
    if (!run.result!.testRows || api.records.runs.length === 1) return [];
    const standings = testBoard(run, await api.compare.against({ runId: run.id }), api.records.runs);
    const table = printedBoard(run, taskOf(run)!, { standings, part: 'Test', reference: 'this run' });
    return standings.length > 0 ? [{ result: { onTestRows: standings }, text: formatTable(table) }] : [];
  },
};

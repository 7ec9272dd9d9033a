import { printedBoard } from '../../analyses/recommenders/best/report.ts';
import { BEST } from '../../analyses/recommenders/best/spec.ts';
import { goalFor, impliedGoal } from '../../analyses/recommenders/best/suggestion.ts';
import { testBoard } from '../../analyses/recommenders/best/test-board.ts';
import { taskOf } from '../../analyses/recommenders/recommenders.ts';
import { formatTable } from '../terminal.ts';
import type { AnalysisExtras } from './analysis-extras.ts';

export const bestExtras: AnalysisExtras = {
  analysis: BEST,
  before: (given) => (impliedGoal(given) ? { ...given, goal: impliedGoal(given) } : given),
  async withData(given, { id: datasetId }, session) {
    if (given.goal !== undefined) return given;
    const advice = await session.api.dataset.advice({ datasetId });
    session.notice(`Taking --goal ${goalFor(advice)}. ${advice.reason}`);
    return { ...given, goal: goalFor(advice) };
  },
  async after(run, { api }) {
    if (!run.result!.testRows || api.records.runs.length === 1) return [];
    const standings = testBoard(run, await api.compare.against({ runId: run.id }), api.records.runs);
    const table = printedBoard(run, taskOf(run)!, { standings, part: 'Test', reference: 'this run' });
    return standings.length > 0 ? [{ result: { onTestRows: standings }, text: formatTable(table) }] : [];
  },
};

import { BEST } from '../../analyses/recommenders/best/spec.ts';
import { goalFor, impliedGoal } from '../../analyses/recommenders/best/suggestion.ts';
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
};

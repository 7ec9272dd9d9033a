// What the result screens say of a recommender, for each of the two kinds.
import type {
  ExplicitResult,
  ImplicitResult,
} from '../../../electron/analyses/recommenders/evaluate/results.ts';
import { describeInterval, listLengthOf } from '../../../electron/analyses/recommenders/evaluate/tables.ts';
import { mostRounds, roundTitle } from '../../../electron/analyses/recommenders/traits.ts';
import { formatCount, formatDecimal } from '../../../electron/common/format.ts';
import { traitsOf, taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { headingOf } from '../../../electron/common/project/result-tables.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import type { Stat } from '../../components/StatTiles.vue';

const NO_TEST = 'nothing to test on';

const atTop = (run: RunRecord, key: string): string => `${headingOf(key)}@${listLengthOf(run)}`;

function progressStats(run: RunRecord): Stat[] {
  const result = run.result as ExplicitResult | ImplicitResult | null;
  const iteration = result?.keptIteration ?? run.history.length;
  const traits = traitsOf(run);
  const rounds: Stat = {
    label: roundTitle(traits),
    value: `${formatCount(iteration)} of ${traits.round && formatCount(mostRounds(traits, run.parameters))}`,
    note: result && run.parameters.earlyStopping ? 'kept: best on validation' : undefined,
  };
  const stats = traits.round ? [rounds] : [];
  if (!result?.testRows) return stats;
  const note = `${((100 * result.coldRows) / result.testRows).toFixed(1)}% of ${formatCount(result.testRows)}`;
  return [...stats, { label: 'Cold test rows', value: formatCount(result.coldRows), note }];
}

/** `note` is for a finished run. */
function scoreStat(run: RunRecord, label: string, value: unknown, note: string): Stat {
  const shown = { label, value: formatDecimal(value) };
  return { ...shown, note: typeof value !== 'number' ? NO_TEST : run.result ? note : 'so far' };
}

function onRows(run: RunRecord, part: 'trainRows' | 'validationRows' | 'testRows'): string {
  return `on ${formatCount(Number(run.result?.[part] ?? 0))} ${taskOf(run) === 'rating' ? 'ratings' : 'rows'}`;
}

function validationStats(run: RunRecord, label: string, value: unknown): Stat[] {
  // A search's winner has since been trained on its validation rows, and its leaderboard has the figure.
  if (value === undefined || run.result?.validationRows === 0) return [];
  return [scoreStat(run, label, value, onRows(run, 'validationRows'))];
}

export function explicitStats(run: RunRecord): Stat[] {
  const result = run.result as ExplicitResult | null;
  const { testRmse, trainRmse, validationRmse } = result ?? run.history.at(-1) ?? {};
  return [
    scoreStat(run, 'Test RMSE', testRmse, describeInterval(run, 'testRmse') ?? onRows(run, 'testRows')),
    ...validationStats(run, 'Validation RMSE', validationRmse),
    scoreStat(run, 'Train RMSE', trainRmse, onRows(run, 'trainRows')),
    ...progressStats(run),
  ];
}

export function implicitStats(run: RunRecord): Stat[] {
  const result = run.result as ImplicitResult | null;
  const scores = result ?? run.history.at(-1);
  const beside = (key: 'recall' | 'ndcg'): string => describeInterval(run, key) ?? onRows(run, 'testRows');
  return [
    scoreStat(run, atTop(run, 'recall'), scores?.recall, beside('recall')),
    scoreStat(run, atTop(run, 'ndcg'), scores?.ndcg, beside('ndcg')),
    ...validationStats(run, 'Validation NDCG', scores?.validationNdcg),
    ...progressStats(run),
  ];
}

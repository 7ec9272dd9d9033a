// What the result screens say of a recommender, for each of the two kinds.
import type {
  ExplicitResult,
  ImplicitResult,
  Ranking,
} from '../../../electron/analyses/recommenders/evaluate/results.ts';
import { mostRounds, roundTitle } from '../../../electron/analyses/recommenders/traits.ts';
import { formatCount, formatDecimal } from '../../../electron/common/format.ts';
import { traitsOf, taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import type { Stat } from '../../components/StatTiles.vue';

/** The model's row comes first, then one for each baseline. */
export interface Scoreboard {
  titles: string[];
  rows: { name: string; values: (number | null)[] }[];
}

const rankingTitles: Record<keyof Ranking, string> = {
  precision: 'Precision',
  recall: 'Recall',
  ndcg: 'NDCG',
  map: 'MAP',
  hitRate: 'Hit rate',
  coverage: 'Coverage',
};

const NO_TEST = 'nothing to test on';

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

function noteOf(run: RunRecord, value: unknown, finished: string): string {
  if (typeof value !== 'number') return NO_TEST;
  return run.result ? finished : 'so far';
}

function validationStats(run: RunRecord, label: string, value: unknown): Stat[] {
  const note = noteOf(
    run,
    value,
    `on ${formatCount(Number(run.result?.validationRows ?? 0))} ${taskOf(run) === 'rating' ? 'ratings' : 'rows'}`,
  );
  return value === undefined ? [] : [{ label, value: formatDecimal(value), note }];
}

export function explicitStats(run: RunRecord): Stat[] {
  const result = run.result as ExplicitResult | null;
  const { testRmse, trainRmse, validationRmse } = result ?? run.history.at(-1) ?? {};
  return [
    {
      label: 'Test RMSE',
      value: formatDecimal(testRmse),
      note: noteOf(run, testRmse, `on ${formatCount(result?.testRows ?? 0)} ratings`),
    },
    ...validationStats(run, 'Validation RMSE', validationRmse),
    {
      label: 'Train RMSE',
      value: formatDecimal(trainRmse),
      note: noteOf(run, trainRmse, `on ${formatCount(result?.trainRows ?? 0)} ratings`),
    },
    ...progressStats(run),
  ];
}

export function implicitStats(run: RunRecord): Stat[] {
  const result = run.result as ImplicitResult | null;
  const scores = result ?? run.history.at(-1);
  const top = String(run.parameters.top);
  return [
    ...(['recall', 'ndcg'] as const).map((key) => ({
      label: `${rankingTitles[key]}@${top}`,
      value: formatDecimal(scores?.[key]),
      note: noteOf(
        run,
        scores?.[key],
        traitsOf(run).isBaseline
          ? 'the score to beat'
          : `most popular: ${formatDecimal(result?.baselines?.popular[key])}`,
      ),
    })),
    ...validationStats(run, 'Validation NDCG', scores?.validationNdcg),
    ...progressStats(run),
  ];
}

export function explicitScoreboard(run: RunRecord): Scoreboard | undefined {
  const result = run.result as ExplicitResult | null;
  if (!result?.baselines) return undefined;
  const { mean, biases } = result.baselines;
  return {
    titles: ['RMSE', 'MAE'],
    rows: [
      { name: 'This model', values: [result.testRmse, result.testMae] },
      { name: 'Biases only', values: [biases.rmse, biases.mae] },
      { name: `Always the mean, ${formatDecimal(result.mean, 2)}`, values: [mean.rmse, mean.mae] },
    ],
  };
}

export function implicitScoreboard(run: RunRecord): Scoreboard | undefined {
  const result = run.result as ImplicitResult | null;
  if (!result?.baselines || result.ndcg === null) return undefined;
  const { popular } = result.baselines;
  const keys = Object.keys(rankingTitles) as (keyof Ranking)[];
  return {
    titles: keys.map((key) => `${rankingTitles[key]}@${String(run.parameters.top)}`),
    rows: [
      { name: 'This model', values: keys.map((key) => result[key]) },
      ...(traitsOf(run).isBaseline
        ? []
        : [{ name: 'Most popular', values: keys.map((key) => popular[key]) }]),
    ],
  };
}

// The leaderboard, and what a search did, in words and tables. The window, the command and the report share them.
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { axisTitle } from '../../../common/charts/chart.ts';
import {
  capitalised,
  formatCount,
  formatDecimal,
  formatPercent,
  formatQuantity,
  formatSeconds,
} from '../../../common/format.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { ResultTable } from '../../spec.ts';
import { describeMix, partsOf } from '../blend/recipe.ts';
import type { ExplicitResult, ImplicitResult } from '../evaluate/results.ts';
import { formatRange, formatSigned, verdictOf, verdictWords } from '../evaluate/verdict.ts';
import { FEW_USERS } from '../evaluate/warnings.ts';
import type { RecommenderTask } from '../traits.ts';
import { leaderboardOf, searchOf, type BlendResult, type SearchFacts, type Standing } from './results.ts';

type Run = Pick<RunRecord, 'parameters' | 'result' | 'history'>;

const VALIDATED_ON: Record<SearchFacts['validatedBy'], string> = {
  time: 'the latest of the training rows',
  last: 'each user’s last training rows',
  user: 'a share of each user’s training rows',
  random: 'training rows drawn at random',
  folds: 'training rows drawn at random',
};

export const metricOf = { rating: 'rmse', ranking: 'ndcg' } as const;

export function figureTitle({ parameters }: Run, task: RecommenderTask): string {
  return task === 'rating' ? 'RMSE' : `NDCG@${String(parameters.top)}`;
}

export function verdictFor(
  { isLeader, difference }: Standing,
  task: RecommenderTask,
  reference = 'the leader',
): string {
  return isLeader
    ? capitalised(reference.replace(/^the /, ''))
    : verdictWords[verdictOf(metricOf[task], difference)];
}

export function describeTries({ tries, status }: Standing): string {
  if (tries === 0) return '';
  const fate = { tuning: ' so far', settled: '', dropped: ', then dropped', unfinished: ', cut short' }[
    status
  ];
  return formatQuantity(tries, 'try', 'tries') + fate;
}

/** "EASE", or "a blend of EASE 60%, Trending 40%". */
export function describeWinner({ result }: Run): string {
  const parts = partsOf(result);
  return parts.length === 1 ? parts[0]!.name : `a blend of ${describeMix(parts)}`;
}

/** How good the winner is, in terms that need no definition, beside the plainest alternative. */
export function describeWorth({ result }: Run, task: RecommenderTask): string | undefined {
  if (task === 'rating') {
    const { testMae, baselines } = result as ExplicitResult;
    if (testMae === null || !baselines) return undefined;
    return `On the test rows it is off by ${formatDecimal(testMae, 2)} on average. Always guessing the mean rating is off by ${formatDecimal(baselines.mean.mae, 2)}.`;
  }
  const { hitRate, baselines } = result as ImplicitResult;
  const popular = baselines?.popular.hitRate;
  if (hitRate === null || typeof popular !== 'number') return undefined;
  return `On the test rows, ${formatPercent(hitRate)} of users chose something from their list. With the most popular items, ${formatPercent(popular)} did.`;
}

export function describeSearch(run: Run): string | undefined {
  const search = searchOf(run);
  if (!search) return undefined;
  const { tries, passedOver } = run.result as BlendResult;
  const { validatedBy, validationRows, validationUsers } = search;
  return [
    `${formatQuantity(tries.length, 'try was', 'tries were')} compared on ${VALIDATED_ON[validatedBy]}`,
    `(${formatCount(validationRows)} rows; ${formatQuantity(validationUsers, 'user')}). The test rows had no part in the choice.`,
    ...passedOver.map(({ name, reason }) => `${name} is not listed. ${reason}`),
  ].join(' ');
}

/** Says so when more time could find a better model. */
export function cutShortWarning(run: Run): string | undefined {
  const { end = 'settled' } = searchOf(run) ?? {};
  if (end === 'settled') return undefined;
  const unfinished = partsOf(run.result).flatMap(({ name, isRetrained }) => (isRetrained ? [] : name));
  return [
    end === 'stopped'
      ? 'The search was stopped, and this is its best so far.'
      : 'The budget did not leave time for every try, so a longer search may find a better model.',
    ...(unfinished.length > 0
      ? [`${new Intl.ListFormat('en').format(unfinished)} did not get to learn from the validation rows.`]
      : []),
  ].join(' ');
}

/** A split by time leaves few users on both sides of its cut when most come once and leave. */
export function fewValidatedWarning(run: Run): string | undefined {
  const search = searchOf(run);
  if (!search || search.validationUsers >= FEW_USERS) return undefined;
  const remedy =
    search.validatedBy === 'time' ? ' Splitting by each user’s last moment, or at random, keeps more.' : '';
  return `The models were compared on only ${formatQuantity(search.validationUsers, 'user')}, so their order is partly chance.${remedy}`;
}

/** For people, with each interval in one cell. */
export function printedBoard(
  run: Run,
  task: RecommenderTask,
  { standings, part, reference } = {
    standings: leaderboardOf(run),
    part: 'Validation',
    reference: 'the leader',
  },
): ResultTable {
  const rows = standings.map((row) => ({
    model: row.name,
    [`${part} ${figureTitle(run, task)}`]: `${formatDecimal(row.figure.mean)} (${formatRange(row.figure)})`,
    [`From ${reference}`]: row.isLeader
      ? ''
      : `${formatSigned(row.difference.mean)} (${formatRange(row.difference, formatSigned)})`,
    verdict: verdictFor(row, task, reference),
    training: formatSeconds(row.seconds),
    ...(row.tries > 0 && { tuning: describeTries(row) }),
  }));
  return tableOf('leaderboard', 'Leaderboard', rows);
}

export function searchTables(run: Run, task: RecommenderTask): ResultTable[] {
  const spelt = (settings: object): string => JSON.stringify(settings);
  const board = leaderboardOf(run).map((row) => ({
    model: row.name,
    settings: row.detail,
    [metricOf[task]]: row.figure.mean,
    low: row.figure.low,
    high: row.figure.high,
    difference: row.difference.mean,
    differenceLow: row.difference.low,
    differenceHigh: row.difference.high,
    verdict: verdictFor(row, task),
    seconds: row.seconds,
    tries: row.tries,
  }));
  const parts = partsOf(run.result).map(({ name, model, weight, parameters }) => ({
    name,
    model,
    weight,
    parameters: spelt({ ...parameters, testDataset: undefined }),
  }));
  const tries = (run.result as BlendResult).tries.map(({ name, used, loss, seconds }) => ({
    model: name,
    settings: spelt(used),
    loss,
    seconds,
  }));
  return [
    tableOf('leaderboard', 'Leaderboard, on the validation rows', board),
    tableOf('parts', 'Parts of the model', parts),
    tableOf('tries', 'Every try', tries),
  ].filter(({ rows }) => rows.length > 0);
}

export function costChart(run: Run, task: RecommenderTask): ChartSpec | undefined {
  const rows = leaderboardOf(run);
  if (rows.length === 0) return undefined;
  const title = `Validation ${figureTitle(run, task)}`;
  return {
    title: 'What each model gives for its time',
    caption: 'Each model at its best settings',
    option: {
      xAxis: { type: 'log', ...axisTitle('Seconds to train') },
      yAxis: { type: 'value', name: title, scale: true, nameTextStyle: { align: 'left' } },
      series: {
        type: 'scatter',
        data: rows.map(({ name, seconds, figure }) => ({
          name,
          value: [Math.max(seconds, 0.001), figure.mean],
        })),
        label: { show: true, position: 'top', formatter: '{b}', color: 'inherit' },
        labelLayout: { moveOverlap: 'shiftY' },
        tooltip: {
          formatter: ({ dataIndex }: { dataIndex: number }) => {
            const { name, figure, seconds } = rows[dataIndex]!;
            return `${name}\n${title}: ${formatDecimal(figure.mean)}\n${formatSeconds(seconds)}`;
          },
        },
      },
    },
  };
}

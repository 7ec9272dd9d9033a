// A run's test figures as people read them, the same in the window, the terminal and the report.
import { formatDecimal, formatPercent, formatQuantity } from '../../../common/format.ts';
import { formatFloat32 } from '../../../common/datasets/profile.ts';
import { headingOf, resultTables } from '../../../common/project/result-tables.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Cell, Row } from '../../../common/table.ts';
import type { ResultTable } from '../../spec.ts';
import type { ModelTraits } from '../traits.ts';
import type { ExplicitResult, ImplicitResult, Ranking } from './results.ts';
import { LIST_METRICS } from './user-figures.ts';
import { describeDifference, formatRange } from './verdict.ts';

type Result = Partial<Omit<ExplicitResult, 'baselines'> & Omit<ImplicitResult, 'baselines'>>;

const NEW_USERS =
  'A new user has no training rows, and is scored on the list that they would be given. The other figures are of the trained users.';
export const INTERVAL_ROW = '95% interval';

const baselineTitles: Record<string, string> = {
  popular: 'Most popular',
  trending: 'Trending',
  biases: 'Biases only',
};

export function baselineTitle(name: string): string {
  return baselineTitles[name] ?? headingOf(name);
}

export function listLengthOf({ parameters, result }: RunRecord): number {
  return Number(parameters.top ?? result?.top);
}

/** The baselines that make lists. */
export function listBaselines({ result }: RunRecord): [name: string, ranking: Ranking][] {
  return Object.entries((result?.baselines ?? {}) as Record<string, Ranking>).filter(
    ([, one]) => 'ndcg' in one,
  );
}

/** "95% interval 0.2480 to 0.2680", for the figure with this name in the result. */
export function describeInterval({ result }: RunRecord, key: string): string | undefined {
  const interval = (result as Result | null)?.intervals?.[key];
  return interval && `95% interval ${formatRange(interval)}`;
}

function table(name: string, title: string, headings: string[], rows: Row[], note?: string): ResultTable {
  const columns = headings.map((heading, at) => ({
    name: heading,
    heading: heading || 'On the test rows',
    type: at === 0 ? ('text' as const) : ('number' as const),
  }));
  return { name, title, columns, rows, note };
}

function intervalRows({ intervals }: Result, keys: readonly string[]): Row[] {
  const range = (key: string): Cell =>
    intervals?.[key] ? formatRange(intervals[key]).replace(' to ', '–') : null;
  return intervals?.[keys[0]!] ? [[INTERVAL_ROW, ...keys.map(range)]] : [];
}

/** What a table calls the run, and a baseline. */
export interface RowNames {
  own: string;
  baseline(title: string): string;
}

function errorTable(run: RunRecord, names: RowNames): ResultTable[] {
  const result = run.result as ExplicitResult;
  if (!result.baselines) return [];
  const { mean, biases } = result.baselines;
  const rows = [
    [names.own, result.testRmse, result.testMae],
    ...intervalRows(run.result!, ['testRmse', 'testMae']),
    [names.baseline('Biases only'), biases.rmse, biases.mae],
    [names.baseline('Training mean'), mean.rmse, mean.mae],
  ];
  return [table('errors', 'Beside the baselines', ['', 'Test RMSE', 'Test MAE'], rows)];
}

function describeRatedLists({ likedFrom, wellRatedFrom, listUsers }: Result): string {
  const items =
    wellRatedFrom! > 1 ? ` Lists hold items with at least ${formatQuantity(wellRatedFrom!, 'rating')}.` : '';
  return `A hit is a test rating of ${formatFloat32(likedFrom!)} or more, measured on ${formatQuantity(listUsers!, 'user')}.${items}`;
}

function listTables(
  run: RunRecord,
  { task, isBaseline }: Partial<ModelTraits>,
  names: RowNames,
): ResultTable[] {
  const result = run.result as Result;
  const { atK = [], byCohort, testUsers } = result;
  const baselines = listBaselines(run).filter(([name]) => !isBaseline || name !== run.analysis);
  const top = listLengthOf(run);
  const headings = LIST_METRICS.map((metric) => `${headingOf(metric)}@${top}`);
  const accuracy = (ranking: Partial<Ranking>): Cell[] =>
    LIST_METRICS.map((metric) => ranking[metric] ?? null);
  const share = (value: number | null | undefined): Cell =>
    typeof value === 'number' ? formatPercent(value) : null;
  const spread = ({ coverage, popularity, novelty, concentration }: Partial<Ranking>): Cell[] => [
    share(coverage),
    share(popularity),
    formatDecimal(novelty, 2),
    concentration ?? null,
  ];
  const ofBaselines = (cells: (ranking: Ranking) => Cell[]): Row[] =>
    baselines.map(([name, ranking]) => [names.baseline(baselineTitle(name)), ...cells(ranking)]);
  const cohort = (who: string, users: number, ranking: Partial<Ranking>): Row => [
    formatQuantity(users, who),
    ...accuracy(ranking),
  ];

  const tables = [
    typeof result.ndcg === 'number' &&
      table(
        'lists',
        task === 'rating' ? 'Its lists' : 'Beside the baselines',
        ['', ...headings],
        [[names.own, ...accuracy(result)], ...intervalRows(result, LIST_METRICS), ...ofBaselines(accuracy)],
        task === 'rating' ? describeRatedLists(result) : undefined,
      ),
    atK.length > 1 &&
      table(
        'lengths',
        'By list length',
        ['', ...LIST_METRICS.map(headingOf)],
        atK.map((one) => [`Top ${one.k}`, ...accuracy(one)]),
      ),
    byCohort &&
      table(
        'cohorts',
        'New users',
        ['', ...headings],
        [
          cohort('trained user', testUsers!, result),
          cohort('new user', byCohort.cold.users, byCohort.cold),
          [`All ${formatQuantity(byCohort.all.users, 'user')}`, ...accuracy(byCohort.all)],
        ],
        NEW_USERS,
      ),
    typeof result.ndcg === 'number' &&
      table(
        'spread',
        'What the lists hold',
        ['', 'Coverage', 'Popularity', 'Novelty (bits)', 'Concentration'],
        [[names.own, ...spread(result)], ...ofBaselines(spread)],
        'Coverage is the share of items in any list, and popularity the share of users who have a listed item. Concentration is 0 if all items are listed equally, and near 1 if few are.',
      ),
  ];
  return tables.filter((one) => !!one);
}

/** The first sets the run beside its baselines. None for a run that had nothing to test on. */
export function testTables(run: RunRecord, traits: Partial<ModelTraits>, names: RowNames): ResultTable[] {
  if (!run.result) return [];
  return [...(traits.task === 'rating' ? errorTable(run, names) : []), ...listTables(run, traits, names)];
}

/** Whether it really beats its strongest baseline. */
export function describeGain(run: RunRecord, { task, isBaseline }: Partial<ModelTraits>): string | undefined {
  const gains = Object.entries((run.result as Result | null)?.againstBaselines ?? {});
  const [name, difference] =
    (task === 'rating'
      ? gains.find(([name]) => name === 'biases')
      : gains
          .filter(([name]) => !isBaseline || name !== run.analysis)
          .sort(([, a], [, b]) => a.mean - b.mean)[0]) ?? [];
  return (
    difference &&
    describeDifference(task === 'rating' ? 'rmse' : 'ndcg', difference, [
      'This run',
      `the baseline “${baselineTitle(name!)}”`,
    ])
  );
}

/** The result's own tables that need a word of explanation, for the report and the exports. */
export function explainedTables(run: RunRecord, traits: Partial<ModelTraits>): ResultTable[] {
  const words: Record<string, Partial<ResultTable>> = {
    intervals: { title: '95% intervals, over the users' },
    'against-baselines': {
      title: 'Its figure less each baseline’s, paired by user',
      note: describeGain(run, traits),
    },
    'at-k': {
      title: 'By list length',
      note: run.result!.listUsers ? describeRatedLists(run.result!) : undefined,
    },
    'by-cohort': { title: 'New users, and all users', note: NEW_USERS },
  };
  return resultTables(run).flatMap((one) => (one.name in words ? { ...one, ...words[one.name] } : []));
}

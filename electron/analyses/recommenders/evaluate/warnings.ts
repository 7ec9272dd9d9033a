import type { ModelTraits, RecommenderTask } from '../traits.ts';
import type { ExplicitResult, ImplicitResult, Ranking } from './results.ts';
import { costOf } from '../../experiments/metrics.ts';
import { formatPercent, formatQuantity } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import { taskMetrics } from './metrics.ts';
import { baselineTitle, listBaselines } from './tables.ts';

/** A smaller gain in one step, as a share of the score, counts as a flat curve. */
const LEAST_GAIN = 0.002;
/** With fewer, the 95% interval of a usual NDCG is wider than a quarter of it on each side. */
export const FEW_USERS = 50;
const MOSTLY = 2 / 3;

/** The rows of a test table of ratings that were left out, because their pairs were trained on. */
function sharedRatings({ result }: RunRecord): number {
  return result && 'trainRmse' in result ? Number(result.repeatRows ?? 0) : 0;
}

/** Says why a recommender's held-out figures cannot be trusted, if they cannot. */
export function leakWarning(run: RunRecord): string | undefined {
  const { name, parameters, result } = run;
  const rows = Number(result?.leakedRows ?? 0) - sharedRatings(run);
  if (rows === 0) return undefined;
  const causes = [
    parameters.testDataset !== undefined && !sharedRatings(run) && 'in both the training and the test data',
    parameters.startFrom !== undefined && 'trained on by the run that it started from',
  ];
  return `${name} is not measured fairly: the pairs of ${formatQuantity(rows, 'held-out row')} were ${causes.filter(Boolean).join(', or ')}.`;
}

/** Two tables of ratings that share pairs were probably not meant to. */
function overlapWarning(run: RunRecord): string | undefined {
  if (!sharedRatings(run)) return undefined;
  return `The test data repeats ${formatQuantity(sharedRatings(run), 'pair')} of the training data. Such rows are left out of the test.`;
}

/** The usual cause is a test table whose columns are in another order, or whose ids are written otherwise. */
export function coldWarning({ parameters, result }: RunRecord): string | undefined {
  if (
    parameters.testDataset === undefined ||
    !result?.testRows ||
    result.coldRows !== result.testRows ||
    result.repeatRows
  )
    return undefined;
  return 'Every test row has a user or an item that was never trained. Check the columns and the ids of the test data.';
}

/** Where most users come once and leave, a cut in time leaves few of them on both sides. */
export function newcomersWarning({ parameters, result }: RunRecord): string | undefined {
  const share = Number(result?.coldRows) / Number(result?.testRows);
  if (parameters.split !== 'time' || parameters.testDataset !== undefined || !(share > MOSTLY && share < 1))
    return undefined;
  return `${formatPercent(share)} of the test rows have a user or an item that came after the training rows, so the figures say little about known users. To judge those, split by each user’s last moment.`;
}

/** Says so when the test figures rest on a handful of users, or when none of the held-out rows could be ranked. */
export function fewUsersWarning(run: RunRecord): string | undefined {
  const { testUsers, testRows, repeatRows } = (run.result ?? {}) as Partial<ImplicitResult>;
  if (testUsers === undefined || testUsers >= FEW_USERS || coldWarning(run)) return undefined;
  if (testUsers > 0)
    return `The test figures come from only ${formatQuantity(testUsers, 'user')}, so they are mostly chance. Hold out more rows, or choose another split.`;
  if (repeatRows && !run.parameters.includeSeen)
    return 'There are no test figures, because the held-out rows repeat items that their users already had. Include seen items to test on them.';
  if (testRows)
    return 'There are no test figures, because every test row has a user or an item that was never trained.';
  const { split, testDataset, testFraction } = run.parameters;
  if (!repeatRows && testDataset === undefined && (split === 'last' || (split === 'time' && testFraction)))
    return 'There are no test figures, because no row is late enough to hold out. Split at random.';
  return undefined;
}

/** A split that deals whole pairs holds out no repeat, and so cannot reward a list for a seen item. */
function unseenRepeatsWarning({ parameters, result }: RunRecord): string | undefined {
  const { includeSeen, split, testDataset } = parameters;
  const { validatedBy } = (result?.search ?? {}) as { validatedBy?: string };
  const rule = validatedBy ?? (testDataset === undefined && result?.testRows ? split : 'time');
  if (!includeSeen || rule === 'time' || rule === 'last') return undefined;
  return 'This split holds out no repeats, so every seen item in a list counts as a miss. To judge lists with seen items, split by time.';
}

/** Set when a baseline does at least as well as the model. */
export function baselineWarning(
  run: RunRecord,
  { task, isBaseline }: Partial<ModelTraits>,
): string | undefined {
  const { result } = run;
  if (isBaseline || !result?.baselines) return undefined;
  if (task === 'rating') {
    const { testRmse, baselines } = result as ExplicitResult;
    if (testRmse! >= Math.min(baselines!.mean.rmse, baselines!.biases.rmse))
      return 'This model predicts the test ratings no better than a baseline does.';
  } else {
    const { ndcg } = result as ImplicitResult;
    const [[name, strongest]] = listBaselines(run).sort(([, a], [, b]) => b.ndcg! - a.ndcg!) as [
      [string, Ranking],
    ];
    if (ndcg !== null && ndcg <= strongest.ndcg!)
      return `This model ranks no better than a list of the ${baselineTitle(name).toLowerCase()} items.`;
  }
  return undefined;
}

/** Whether training ended before its held-out curve had flattened or turned. */
export function stoppedTooSoon({ history }: RunRecord, task: RecommenderTask): boolean {
  const { validation, headline } = taskMetrics[task];
  const metric = validation && typeof history[0]?.[validation.key] === 'number' ? validation : headline;
  const costs = history.flatMap(({ [metric.key]: score }) =>
    typeof score === 'number' ? costOf(metric, score) : [],
  );
  const last = costs.pop();
  return last !== undefined && costs.every((cost) => cost - last > LEAST_GAIN * Math.abs(last));
}

/** What went amiss in reading a file of outside lists. */
function readingWarnings({ result }: RunRecord): string[] {
  const { usersWithoutList, notices = [] } = (result ?? {}) as {
    usersWithoutList?: number;
    notices?: string[];
  };
  if (!usersWithoutList) return notices;
  return [
    `The file has no list for ${formatQuantity(usersWithoutList, 'test user')}. Each of them scores 0.`,
    ...notices,
  ];
}

/** Why its test figures may not be what they seem. */
export function testWarnings(run: RunRecord): string[] {
  return [
    readingWarnings,
    leakWarning,
    overlapWarning,
    coldWarning,
    newcomersWarning,
    fewUsersWarning,
    unseenRepeatsWarning,
  ].flatMap((warn) => warn(run) ?? []);
}

export function recommenderWarnings(run: RunRecord, traits: ModelTraits): string[] {
  return testWarnings(run).concat(baselineWarning(run, traits) ?? []);
}

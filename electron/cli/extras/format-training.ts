import { descriptorNamed } from '../../analyses/catalogue.ts';
import {
  explicitResultSchema,
  implicitResultSchema,
  rankingSchema,
  type Ranking,
} from '../../analyses/recommenders/evaluate/results.ts';
import { formatCount, formatDecimal, formatQuantity } from '../../common/format.ts';
import { headingOf, tableOf } from '../../common/project/result-tables.ts';
import { describeRepeats, describeRidge, roundOf } from '../../analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../common/run.ts';
import { formatGrid, formatTable } from '../terminal.ts';

const PRINTED_EPOCHS = 20;

type Training = Record<'trainRows' | 'validationRows' | 'testRows' | 'coldRows' | 'keptIteration', number> & {
  history: Record<string, unknown>[];
  testUsers?: number;
};

/** The curve comes first, so that the final figures are what stays on the screen. */
function formatTraining(run: RunRecord, result: Training, coldRule: string, scores: string[][]): string {
  const { trainRows, validationRows, testRows, coldRows, keptIteration, history, testUsers } = result;
  const facts = [
    `Trained on ${formatCount(trainRows)} ratings.`,
    validationRows > 0 && `Validated on ${formatCount(validationRows)}.`,
    testRows > 0
      ? `Tested on ${formatCount(testRows)}${testUsers ? `, of ${formatQuantity(testUsers, 'user')}` : ''}.`
      : 'None were left for a test.',
    describeRepeats(run),
    coldRows > 0 && `Cold rows, ${coldRule}: ${formatCount(coldRows)}.`,
    keptIteration < history.length && `The model is that of ${roundOf(run)} ${keptIteration}.`,
    describeRidge(run),
  ];
  const stride = roundOf(run) === 'epoch' ? Math.ceil(history.length / PRINTED_EPOCHS) : 1;
  const measured = history
    .filter((_, at) => (at + 1) % stride === 0 || at + 1 === keptIteration || at + 1 === history.length)
    .map(({ iteration, ...figures }) => ({
      [roundOf(run)]: iteration,
      ...Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== null)),
    }));
  const isFigure = scores[0]?.map((_, column) => column > 0);
  const parts = [formatTable(tableOf('history', 'History', measured)), facts.filter(Boolean).join(' ')];
  return [...parts, ...(isFigure ? [formatGrid(scores, isFigure)] : [])].join('\n\n');
}

export function formatExplicit(run: RunRecord): string {
  const result = explicitResultSchema.parse(run.result);
  const { title } = descriptorNamed(run.analysis);
  const { baselines, trainRmse, trainMae, testRmse, testMae } = result;
  const row = (label: string, ...values: unknown[]): string[] => [
    label,
    ...values.map((value) => formatDecimal(value)),
  ];
  const scores = baselines
    ? [
        ['', 'Test RMSE', 'Test MAE', 'Train RMSE', 'Train MAE'],
        row(title, testRmse, testMae, trainRmse, trainMae),
        row('Baseline: biases only', baselines.biases.rmse, baselines.biases.mae, null, null),
        row('Baseline: training mean', baselines.mean.rmse, baselines.mean.mae, null, null),
      ]
    : [['', 'Train RMSE', 'Train MAE'], row(title, trainRmse, trainMae)];
  return formatTraining(run, result, 'which are counted in the errors', scores);
}

export function formatImplicit(run: RunRecord): string {
  const result = implicitResultSchema.parse(run.result);
  const metrics = rankingSchema.keyof().options;
  const row = (label: string, ranking: Ranking): string[] => [
    label,
    ...metrics.map((metric) => formatDecimal(ranking[metric])),
  ];
  const scores = result.baselines
    ? [
        ['', ...metrics.map((metric) => `${headingOf(metric)}@${String(run.parameters.top)}`)],
        row(descriptorNamed(run.analysis).title, result),
        row('Baseline: most popular', result.baselines.popular),
      ]
    : [];
  return formatTraining(run, result, 'which cannot be ranked and are left out', scores);
}

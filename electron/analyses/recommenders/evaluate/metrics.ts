import { formatCount, formatDecimal } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import { scoreMetric, timeMetric, type Metric, type Metrics } from '../../experiments/metrics.ts';
import type { ModelTraits, RecommenderTask } from '../traits.ts';

/** Implicit ALS sums its loss over every cell, and LightGCN takes a mean. */
export function formatLoss(loss: unknown): string {
  return Number(loss) < 100 ? formatDecimal(loss) : formatCount(Math.round(Number(loss)));
}

function baselineOf(model: string, key: string, title: string): Metric {
  const of = ({ result }: RunRecord): number | undefined =>
    (result?.baselines as Record<string, Record<string, number | null>> | null)?.[model]?.[key] ?? undefined;
  return { key: model, title, of, format: (value) => formatDecimal(value) };
}

function tuned(baseline: Metric, validation: Metric, headline: Metric, ...others: Metric[]): Metrics {
  return { baseline, validation, headline, all: [validation, headline, ...others, timeMetric] };
}

export const taskMetrics: Record<RecommenderTask, Metrics> = {
  rating: tuned(
    baselineOf('biases', 'rmse', 'Biases only'),
    scoreMetric('validationRmse', 'Validation RMSE', 'lower', true),
    scoreMetric('testRmse', 'Test RMSE', 'lower', true),
    scoreMetric('testMae', 'Test MAE', 'lower'),
    scoreMetric('trainRmse', 'Train RMSE', 'lower', true),
    scoreMetric('ndcg', 'NDCG of its lists', 'higher'),
  ),
  ranking: tuned(
    baselineOf('popular', 'ndcg', 'Most popular'),
    scoreMetric('validationNdcg', 'Validation NDCG', 'higher', true),
    scoreMetric('ndcg', 'Test NDCG', 'higher', true),
    scoreMetric('recall', 'Test recall', 'higher', true),
    scoreMetric('precision', 'Test precision', 'higher', true),
    scoreMetric('map', 'Test MAP', 'higher'),
    scoreMetric('hitRate', 'Test hit rate', 'higher'),
    scoreMetric('coverage', 'Coverage', 'higher'),
    scoreMetric('popularity', 'Popularity', 'lower'),
    scoreMetric('novelty', 'Novelty', 'higher'),
    scoreMetric('concentration', 'Concentration', 'lower'),
    { ...scoreMetric('loss', 'Training loss', 'lower', true), format: formatLoss },
  ),
};

/** A model that is made in one go has no curves. */
export function metricsFor({ task, round }: ModelTraits): Metrics {
  const { baseline, all } = taskMetrics[task];
  if (round) return taskMetrics[task];
  const [validation, headline, ...others] = all
    .slice(0, -1)
    .map((metric) => ({ ...metric, hasCurve: false }));
  return tuned(baseline!, validation!, headline!, ...others.filter(({ key }) => key !== 'loss'));
}

import { formatDecimal } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import { scoreMetric, timeMetric, type Metric, type Metrics } from '../../experiments/metrics.ts';
import { formatLoss, type RecommenderTask } from '../recommenders.ts';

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
    { ...scoreMetric('loss', 'Training loss', 'lower', true), format: formatLoss },
  ),
};

import { formatDecimal } from '../../common/format.ts';
import type { RunRecord } from '../../common/run.ts';
import { formatMetric } from '../experiments/metrics.ts';
import type { AnalysisSpec } from '../spec.ts';
import { curveCharts } from './charts/curves.ts';
import { diagnosticCharts } from './charts/diagnostics.ts';
import { taskMetrics } from './evaluate/metrics.ts';
import { recommenderWarnings } from './evaluate/warnings.ts';
import { printedRanking, printedRating } from './printed.ts';
import type { RecommenderTask } from './recommenders.ts';

type Shared = Pick<
  AnalysisSpec,
  'headline' | 'metrics' | 'figures' | 'tables' | 'charts' | 'warnings' | 'printed'
>;

/** A sweep's runs are listed by their validation figure, since that is the one to choose by. */
function headlineOf({ result, sweep }: RunRecord, task: RecommenderTask): string {
  const words = task === 'rating' ? { testRmse: 'test', trainRmse: 'train' } : { ndcg: 'NDCG' };
  const figures = Object.entries({
    ...(sweep && { [taskMetrics[task].validation!.key]: 'valid.' }),
    ...words,
  });
  const found = figures.find(([key]) => typeof result?.[key] === 'number');
  return found ? `${found[1]} ${formatDecimal(result![found[0]])}` : '';
}

/** The part of a spec that all the models with one task share. */
export function taskSpec(task: RecommenderTask): Shared {
  const metrics = taskMetrics[task];
  return {
    metrics,
    headline: (run) => headlineOf(run, task),
    figures: (run) =>
      [...metrics.all.slice(0, -1), metrics.baseline!]
        .filter((metric) => metric.of(run) !== undefined)
        .map((metric) => ({ label: metric.title, value: formatMetric(metric, metric.of(run)) })),
    tables: () => [],
    charts: (run) => [...curveCharts(run), ...diagnosticCharts(run)],
    warnings: recommenderWarnings,
    printed(this: AnalysisSpec, run) {
      return (task === 'rating' ? printedRating : printedRanking)(run, this.label);
    },
  };
}

// The figures by which the runs of each analysis are compared.
import { formatCount, formatDecimal, formatSeconds } from '../../common/format.ts';
import { formatLoss, recommenders, type RecommenderTask } from '../recommenders/recommenders.ts';
import type { RunRecord } from '../../common/run.ts';

export interface Metric {
  /** Its field in the result, and in the history if it has a curve. */
  key: string;
  title: string;
  /** Absent for a plain count. */
  better?: 'lower' | 'higher';
  hasCurve?: boolean;
  /** Of a finished run. A count is in decimal, since it may pass 2^53. */
  of(run: RunRecord): number | string | undefined;
  format(value: number | string): string;
}

export interface Metrics {
  all: Metric[];
  /** The only one that may choose a best run or iteration. */
  validation?: Metric;
  /** The one to report. */
  headline: Metric;
  /** The headline figure of the strongest trivial model. */
  baseline?: Metric;
}

function score(key: string, title: string, better: Metric['better'], hasCurve = false): Metric {
  return {
    key,
    title,
    better,
    hasCurve,
    of: ({ result }) => (typeof result?.[key] === 'number' ? result[key] : undefined),
    format: (value) => formatDecimal(value),
  };
}

function count(key: string, title: string, parts: (result: Record<string, unknown>) => unknown[]): Metric {
  return {
    key,
    title,
    of: ({ result }) =>
      result
        ? String(parts(result).reduce<bigint>((sum, part) => sum + BigInt(part as string), 0n))
        : undefined,
    format: (value) => formatCount(value),
  };
}

export const timeMetric: Metric = {
  key: 'seconds',
  title: 'Compute time',
  better: 'lower',
  of: ({ status, seconds }) => (status === 'done' ? seconds?.compute : undefined),
  format: (value) => formatSeconds(Number(value)),
};

function baselineOf(model: string, key: string, title: string): Metric {
  const of = ({ result }: RunRecord): number | undefined =>
    (result?.baselines as Record<string, Record<string, number | null>> | null)?.[model]?.[key] ?? undefined;
  return { key: model, title, of, format: (value) => formatDecimal(value) };
}

function tuned(baseline: Metric, validation: Metric, headline: Metric, ...others: Metric[]): Metrics {
  return { baseline, validation, headline, all: [validation, headline, ...others, timeMetric] };
}

function counted(headline: Metric): Metrics {
  return { headline, all: [headline, timeMetric] };
}

export const taskMetrics: Record<RecommenderTask, Metrics> = {
  rating: tuned(
    baselineOf('biases', 'rmse', 'Biases only'),
    score('validationRmse', 'Validation RMSE', 'lower', true),
    score('testRmse', 'Test RMSE', 'lower', true),
    score('testMae', 'Test MAE', 'lower'),
    score('trainRmse', 'Train RMSE', 'lower', true),
  ),
  ranking: tuned(
    baselineOf('popular', 'ndcg', 'Most popular'),
    score('validationNdcg', 'Validation NDCG', 'higher', true),
    score('ndcg', 'Test NDCG', 'higher', true),
    score('recall', 'Test recall', 'higher', true),
    score('precision', 'Test precision', 'higher', true),
    score('map', 'Test MAP', 'higher'),
    score('hitRate', 'Test hit rate', 'higher'),
    score('coverage', 'Coverage', 'higher'),
    { ...score('loss', 'Training loss', 'lower', true), format: formatLoss },
  ),
};

const byAnalysis = new Map<string, Metrics>(
  Object.entries({
    ...Object.fromEntries([...recommenders].map(([name, { task }]) => [name, taskMetrics[task]])),
    cliques: counted(count('cliques', 'Cliques', ({ counts }) => Object.values(counts as object))),
    motifs: counted(
      count('occurrences', 'Occurrences', ({ motifs }) =>
        (motifs as { count: string }[]).map((motif) => motif.count),
      ),
    ),
    pagerank: counted(count('iterations', 'Iterations', ({ iterations }) => [iterations])),
    propagate: counted(score('accuracy', 'Held-out accuracy', 'higher')),
    measures: counted(count('components', 'Components', ({ components }) => [components])),
    match: counted(count('subgraphs', 'Subgraphs', ({ subgraphs }) => [subgraphs])),
    frequent: counted(count('patterns', 'Patterns', ({ patterns }) => [(patterns as unknown[]).length])),
  }),
);

export function metricsOf(analysis: string): Metrics {
  return byAnalysis.get(analysis) ?? { headline: timeMetric, all: [timeMetric] };
}

/** For sorting and drawing, where rounding a huge count does no harm. */
export function numberOf(metric: Metric, run: RunRecord): number | undefined {
  const value = metric.of(run);
  return value === undefined ? undefined : Number(value);
}

export function formatMetric(metric: Metric, value: number | string | undefined): string {
  return value === undefined ? '–' : metric.format(value);
}

/** Lower is better in what this returns. */
export function costOf({ better }: Metric, value: number): number {
  return better === 'lower' ? value : -value;
}

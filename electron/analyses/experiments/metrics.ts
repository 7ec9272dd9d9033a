// The figures by which the runs of each analysis are compared.
import { formatCount, formatDecimal, formatSeconds } from '../../common/format.ts';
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

export function scoreMetric(key: string, title: string, better: Metric['better'], hasCurve = false): Metric {
  return {
    key,
    title,
    better,
    hasCurve,
    of: ({ result }) => (typeof result?.[key] === 'number' ? result[key] : undefined),
    format: (value) => formatDecimal(value),
  };
}

/** `count` is by default the result's field of that name. */
export function countMetric(
  key: string,
  title: string,
  count = (result: Record<string, unknown>): unknown => result[key],
): Metric {
  return {
    key,
    title,
    of: ({ result }) => (result ? (count(result) as object | undefined)?.toString() : undefined),
    format: formatCount,
  };
}

export const timeMetric: Metric = {
  key: 'seconds',
  title: 'Compute time',
  better: 'lower',
  of: ({ status, seconds }) => (status === 'done' ? seconds?.compute : undefined),
  format: (value) => formatSeconds(Number(value)),
};

/** For an analysis that has nothing to tune. */
export function reporting(headline: Metric): Metrics {
  return { headline, all: [headline, timeMetric] };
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

// The curves of a recommender's training. They are drawn while it runs, before it has a result.
import type { EChartsOption, LineSeriesOption } from 'echarts';
import type { ExplicitResult, ImplicitResult } from '../descriptors/recommender-results.ts';
import { formatCompact, formatCount, formatDecimal } from '../format.ts';
import type { RunRecord } from '../run.ts';
import { axisTitle, type ChartSpec } from './chart.ts';

const MOST_MARKED_POINTS = 40;
const SYMBOLS = ['circle', 'diamond', 'triangle', 'rect'];
/** For what is only there to be compared with. It reads on both a light and a dark ground. */
export const REFERENCE_COLOUR = '#85909c';

export function curvePoints({ history }: RunRecord, field: string): [number, number][] {
  return history
    .filter((point) => typeof point[field] === 'number')
    .map((point) => [Number(point.iteration), Number(point[field])]);
}

/** The whole range from the start, so that the axis holds still while the curves grow. */
export function iterationAxis(most: number): EChartsOption['xAxis'] {
  return {
    type: 'value',
    ...axisTitle('Iteration'),
    min: 0,
    max: most,
    minInterval: 1,
    splitLine: { show: false },
  };
}

interface Curves {
  axis: string;
  /** The history's field, by the curve's name. */
  fields: Record<string, string>;
  baseline?: [name: string, value: number | null | undefined];
  format?(value: number): string;
}

function curvesOption(run: RunRecord, { axis, fields, baseline, format }: Curves): EChartsOption {
  const last = run.result ? run.history.length : Number(run.parameters.iterations);
  const series = Object.entries(fields)
    .map(([name, field], at): LineSeriesOption => ({
      id: field,
      type: 'line',
      name,
      data: curvePoints(run, field),
      symbol: SYMBOLS[at],
      symbolSize: 6,
      showSymbol: run.history.length <= MOST_MARKED_POINTS,
    }))
    .filter(({ data }) => data!.length > 0);
  const kept = run.result?.keptIteration;
  if (run.parameters.earlyStopping && typeof kept === 'number' && series[0]) {
    series[0].markLine = {
      silent: true,
      symbol: 'none',
      lineStyle: { color: REFERENCE_COLOUR, type: 'solid' },
      label: { formatter: `Kept: ${kept}`, color: REFERENCE_COLOUR, textBorderWidth: 0, distance: 2 },
      data: [{ xAxis: kept }],
    };
  }
  if (typeof baseline?.[1] === 'number') {
    series.push({
      id: 'baseline',
      type: 'line',
      name: baseline[0],
      data: run.history.map(({ iteration }) => [Number(iteration), baseline[1]!]),
      symbol: 'none',
      color: REFERENCE_COLOUR,
      lineStyle: { type: 'dashed', width: 1.5 },
    });
  }
  return {
    legend: { type: 'scroll' },
    grid: { left: 16, right: 24, top: 48, bottom: 12, outerBoundsMode: 'same' },
    tooltip: {
      trigger: 'axis',
      axisPointer: { label: { formatter: ({ value }) => `Iteration ${String(value)}` } },
      valueFormatter: (value) => (format ? formatCount(Math.round(Number(value))) : formatDecimal(value)),
    },
    xAxis: iterationAxis(last),
    yAxis: {
      type: 'value',
      ...axisTitle(axis),
      scale: true,
      ...(format && { axisLabel: { formatter: format } }),
    },
    series,
  };
}

function rmseChart(run: RunRecord): ChartSpec {
  return {
    title: 'Error by iteration',
    caption: 'Root mean squared error, in the units of the ratings. Lower is better.',
    option: curvesOption(run, {
      axis: 'RMSE',
      fields: { Train: 'trainRmse', Test: 'testRmse', Validation: 'validationRmse' },
      baseline: ['Biases only (test)', (run.result as ExplicitResult | null)?.baselines?.biases.rmse],
    }),
  };
}

/** Says whose lists an implicit run's curves come from. */
export function describeCurveUsers(run: RunRecord): string {
  const result = run.result as ImplicitResult | null;
  if (!result?.testUsers) return 'On large data, the curves come from a sample of the users.';
  const all = formatCount(result.testUsers);
  return result.historyUsers < result.testUsers
    ? `Sampled: the curves come from ${formatCount(result.historyUsers)} of the ${all} test users.`
    : `From all ${all} test users.`;
}

/** Undefined when nothing was held out to rank. */
function rankingChart(run: RunRecord): ChartSpec | undefined {
  if (!run.history.some((point) => typeof (point.ndcg ?? point.validationNdcg) === 'number'))
    return undefined;
  return {
    title: 'Ranking by iteration',
    caption: `Higher is better. ${describeCurveUsers(run)}`,
    option: curvesOption(run, {
      axis: `Score of the top ${String(run.parameters.top)}`,
      fields: { NDCG: 'ndcg', Recall: 'recall', Precision: 'precision', 'Validation NDCG': 'validationNdcg' },
      baseline: ['Most popular NDCG', (run.result as ImplicitResult | null)?.baselines?.popular.ndcg],
    }),
  };
}

function lossChart(run: RunRecord): ChartSpec {
  const option = curvesOption(run, {
    axis: 'Loss',
    fields: { 'Training loss': 'loss' },
    format: formatCompact,
  });
  return {
    title: 'Loss by iteration',
    caption: 'What training minimises. It should fall and level off.',
    option: { ...option, legend: { show: false } },
  };
}

export function curveCharts(run: RunRecord): ChartSpec[] {
  return run.analysis === 'als' ? [rmseChart(run)] : [rankingChart(run) ?? [], lossChart(run)].flat();
}

// The curves of a recommender's training. They are drawn while it runs, before it has a result.
import type { EChartsOption, LineSeriesOption } from 'echarts';
import { formatLoss } from '../evaluate/metrics.ts';
import type { ExplicitResult, ImplicitResult } from '../evaluate/results.ts';
import { formatCompact, formatCount, formatDecimal } from '../../../common/format.ts';
import { isActive, type RunRecord } from '../../../common/run.ts';
import {
  curvePoints,
  iterationAxis,
  REFERENCE_COLOUR,
  curve,
  curvesOption,
} from '../../../common/charts/curves.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { mostRounds, roundTitle, type ModelTraits } from '../traits.ts';

const FIRST_AXIS_END = 16;
const SYMBOLS = ['circle', 'diamond', 'triangle', 'rect'];

type ModelRun = RunRecord & { traits: Partial<ModelTraits> };

/** While a run goes on, its axis grows by doubling, so that it mostly holds still. */
function axisEnd(run: ModelRun): number {
  const { length } = run.history;
  if (!isActive(run)) return length;
  return Math.min(
    mostRounds(run.traits, run.parameters),
    Math.max(FIRST_AXIS_END, 2 ** Math.ceil(Math.log2(length + 1))),
  );
}

interface Curves {
  axis: string;
  /** The history's field, by the curve's name. One with no points still takes its colour, so the others keep theirs. */
  fields: Record<string, string>;
  baseline?: [name: string, value: number | null | undefined];
  format?(value: number): string;
}

function historyOption(run: ModelRun, { axis, fields, baseline, format }: Curves): EChartsOption {
  const series = Object.entries(fields).map(([name, field], at): LineSeriesOption => ({
    id: field,
    ...curve(name, curvePoints(run, field), SYMBOLS[at]),
  }));
  const drawn = series.filter(({ data }) => data!.length > 0);
  series.length = series.indexOf(drawn.at(-1)!) + 1;

  const kept = run.result?.keptIteration;
  if (run.parameters.earlyStopping && typeof kept === 'number' && drawn[0]) {
    drawn[0].markLine = {
      silent: true,
      symbol: 'none',
      lineStyle: { color: REFERENCE_COLOUR, type: 'solid' },
      label: {
        position: 'end',
        fontSize: 11,
        formatter: `Kept: ${kept}`,
        color: REFERENCE_COLOUR,
        textBorderWidth: 0,
        distance: 3,
      },
      data: [{ xAxis: kept }],
    };
  }
  return curvesOption({
    curves: series,
    reference: typeof baseline?.[1] === 'number' && {
      id: 'baseline',
      name: baseline[0],
      data: run.history.map(({ iteration }) => [Number(iteration), baseline[1]!]),
    },
    step: roundTitle(run.traits),
    format: format ? formatLoss : formatDecimal,
    xAxis: iterationAxis(axisEnd(run), roundTitle(run.traits)),
    yAxis: {
      type: 'value',
      ...axisTitle(axis),
      scale: true,
      ...(format && { axisLabel: { formatter: format } }),
    },
  });
}

function hasPoints(run: RunRecord, ...fields: string[]): boolean {
  return fields.some((field) => typeof run.history[0]?.[field] === 'number');
}

function rmseChart(run: ModelRun): ChartSpec {
  return {
    title: `Error by ${run.traits.round}`,
    caption: 'In the units of the ratings. Lower is better.',
    option: historyOption(run, {
      axis: 'RMSE',
      fields: { Train: 'trainRmse', Test: 'testRmse', Validation: 'validationRmse' },
    }),
  };
}

/** Beside the training error, which is far lower, the differences that matter here are too small to see. */
function heldOutChart(run: ModelRun): ChartSpec | undefined {
  if (!hasPoints(run, 'testRmse', 'validationRmse')) return undefined;
  return {
    title: 'Held-out error, close up',
    caption: 'A curve that turns upward shows overfitting.',
    option: historyOption(run, {
      axis: 'RMSE',
      fields: { Train: 'none', Test: 'testRmse', Validation: 'validationRmse' },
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
function rankingChart(run: ModelRun): ChartSpec | undefined {
  if (!hasPoints(run, 'ndcg', 'validationNdcg')) return undefined;
  return {
    title: `Ranking by ${run.traits.round}`,
    caption: `Higher is better. ${describeCurveUsers(run)}`,
    option: historyOption(run, {
      axis: `Score of the top ${String(run.parameters.top)}`,
      fields: { NDCG: 'ndcg', Recall: 'recall', Precision: 'precision', 'Validation NDCG': 'validationNdcg' },
      baseline: ['Most popular NDCG', (run.result as ImplicitResult | null)?.baselines?.popular.ndcg],
    }),
  };
}

function lossChart(run: ModelRun): ChartSpec {
  const option = historyOption(run, {
    axis: 'Loss',
    fields: { 'Training loss': 'loss' },
    format: (loss) => (loss < 100 ? String(loss) : formatCompact(loss)),
  });
  return {
    title: `Loss by ${run.traits.round}`,
    caption: 'What training minimises.',
    option: { ...option, legend: { show: false } },
  };
}

export function curveCharts(run: RunRecord, traits: Partial<ModelTraits>): ChartSpec[] {
  // MLlib reports one point, which makes no curve.
  if (!traits.round || run.backend?.name === 'spark') return [];
  const builders = traits.task === 'rating' ? [rmseChart, heldOutChart] : [rankingChart, lossChart];
  return builders.flatMap((build) => build({ ...run, traits }) ?? []);
}

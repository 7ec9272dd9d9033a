// Many runs in one chart. A few are singled out, in the theme's colours and in the order given. All the others
// share one grey series, since ECharts is slow with hundreds of series and quick with hundreds of lines in one.
import type { LineSeriesOption, ParallelSeriesOption } from 'echarts';
import type { Field } from '../../common/parameters/fields.ts';
import { costOf, formatMetric, numberOf, type Metric } from './metrics.ts';
import { formatCompact } from '../../common/format.ts';
import { headingOf } from '../../common/project/result-tables.ts';
import { traitsOf } from '../recommenders/recommenders.ts';
import type { RunRecord } from '../../common/run.ts';
import { curvePoints, iterationAxis, pagedLegend, REFERENCE_COLOUR } from '../../common/charts/curves.ts';
import { axisTitle, type ChartSpec } from '../../common/charts/chart.ts';

const MOST_GREY_POINTS = 100;
const MOST_CATEGORIES = 10;
/** An axis whose values span this ratio is logarithmic. */
const LOG_RATIO = 10;

export interface Compared {
  runs: RunRecord[];
  singledOut: RunRecord[];
  metric: Metric;
  /** A line for each parameter that differs. */
  describe(run: RunRecord): string;
}

/** Each mark carries its run's id, for a click to find. */
export interface RunMark {
  runId: string;
}

function tooltipOf({ runs, metric, describe }: Compared): ChartSpec['option']['tooltip'] {
  return {
    trigger: 'item',
    formatter(point) {
      const { data } = [point].flat()[0]!;
      const run = runs.find(({ id }) => id === (data as RunMark).runId);
      if (!run) return '';
      const result = run.result ? `${metric.title}: ${formatMetric(metric, metric.of(run))}` : '';
      return [run.name, describe(run), result].filter(Boolean).join('\n');
    },
  };
}

function directionOf({ better }: Metric): string {
  return better ? `${better === 'lower' ? 'Lower' : 'Higher'} is better.` : '';
}

function tick(value: number): string {
  return Math.abs(value) >= 10_000 ? formatCompact(value) : String(Number(value.toPrecision(6)));
}

function thinned<T>(points: T[]): T[] {
  const stride = Math.ceil(points.length / MOST_GREY_POINTS);
  return points.filter((_, at) => at % stride === 0 || at === points.length - 1);
}

/** `note` says whether the curves are sampled. */
export function overlaidCurves(compared: Compared, note = ''): ChartSpec {
  const { runs, singledOut, metric } = compared;
  const grey = runs
    .filter((run) => !singledOut.includes(run))
    .map((run) => ({ runId: run.id, coords: thinned(curvePoints(run, metric.key)) }))
    .filter(({ coords }) => coords.length > 1);
  const heights = grey.flatMap(({ coords }) => coords.map(([, height]) => height));
  // A series of lines does not stretch the axes, so two unseen points do it.
  const corners =
    heights.length > 0 ? [Math.min, Math.max].map((pick) => [1, heights.reduce((a, b) => pick(a, b))]) : [];
  const rounds = [...new Set(runs.flatMap((run) => traitsOf(run).round ?? []))].join(' or ');
  const end = Math.max(1, ...runs.map(({ history }) => Number(history.at(-1)?.iteration ?? history.length)));
  /** A model that is made in one go is a level line. */
  const pointsOf = (run: RunRecord): (number | undefined)[][] =>
    traitsOf(run).round ? curvePoints(run, metric.key) : [0, end].map((at) => [at, numberOf(metric, run)]);
  return {
    title: `${metric.title} by ${rounds}`,
    caption: [directionOf(metric), note].filter(Boolean).join(' '),
    option: {
      legend: { ...pagedLegend(singledOut.map(({ name }) => name)), selectedMode: false },
      tooltip: tooltipOf(compared),
      xAxis: iterationAxis(end, headingOf(rounds)),
      yAxis: { type: 'value', ...axisTitle(metric.title), scale: true, axisLabel: { formatter: tick } },
      series: [
        ...singledOut.map((run, at): LineSeriesOption => ({
          id: `run-${at}`,
          type: 'line',
          name: run.name,
          z: 20 - at,
          symbol: 'circle',
          symbolSize: 5,
          data: pointsOf(run).map((value) => ({ value, runId: run.id })),
          showSymbol: run.history.length <= MOST_GREY_POINTS,
        })),
        {
          id: 'others',
          type: 'lines',
          coordinateSystem: 'cartesian2d',
          polyline: true,
          progressive: 0,
          lineStyle: { color: REFERENCE_COLOUR, width: 1, opacity: grey.length > 60 ? 0.2 : 0.5 },
          emphasis: { lineStyle: { width: 2.5, opacity: 1 } },
          data: grey,
        },
        {
          id: 'corners',
          type: 'scatter',
          silent: true,
          symbolSize: 0,
          color: REFERENCE_COLOUR,
          data: corners,
        },
      ],
    },
  };
}

/** One upright axis of the parallel coordinates. */
export interface Coordinate {
  id: string;
  title: string;
  scale: 'value' | 'log' | 'category';
  categories?: string[];
  /** The run's value, or its position among the categories. */
  place(run: RunRecord): number | undefined;
}

export function parameterCoordinate(
  field: Field,
  runs: RunRecord[],
  valueOf: (run: RunRecord) => unknown,
  textOf: (value: unknown) => string,
): Coordinate {
  const named = { id: field.name, title: field.title };
  const values = [...new Set(runs.map(valueOf))];
  const numbers = values.filter((value) => typeof value === 'number').sort((a, b) => a - b);
  if (numbers.length === values.length && numbers.length > MOST_CATEGORIES) {
    const isWide = numbers[0]! > 0 && numbers.at(-1)! >= LOG_RATIO * numbers[0]!;
    return { ...named, scale: isWide ? 'log' : 'value', place: (run) => Number(valueOf(run)) };
  }
  const ordered = [...values.filter((value) => typeof value !== 'number'), ...numbers];
  return {
    ...named,
    scale: 'category',
    categories: ordered.map(textOf),
    place: (run) => ordered.indexOf(valueOf(run)),
  };
}

export function metricCoordinate(metric: Metric): Coordinate {
  const place = (run: RunRecord): number | undefined => {
    const value = numberOf(metric, run);
    return Number.isFinite(value) ? value : undefined;
  };
  return { id: `result-${metric.key}`, title: metric.title, scale: 'value', place };
}

export function parallelCoordinates(compared: Compared, coordinates: Coordinate[]): ChartSpec {
  const { runs, singledOut, metric } = compared;
  const cost = (run: RunRecord): number => costOf(metric, numberOf(metric, run)!);
  const finished = runs.filter((run) => numberOf(metric, run) !== undefined);
  const worstFirst = finished.filter((run) => !singledOut.includes(run)).sort((a, b) => cost(b) - cost(a));
  const line = (run: RunRecord): RunMark & { value: number[] } => ({
    runId: run.id,
    value: coordinates.map(({ place }) => place(run) ?? NaN),
  });
  const shared = {
    type: 'parallel',
    progressive: 0,
    inactiveOpacity: 0.03,
    emphasis: { lineStyle: { width: 3, opacity: 1 } },
  } as const;
  const strongest = Math.min(0.8, Math.max(0.12, 30 / worstFirst.length));
  return {
    title: 'Parameters and result',
    caption: 'A line for each run. Drag along an axis to filter.',
    option: {
      tooltip: tooltipOf(compared),
      parallel: { left: 56, right: 64, bottom: 16 },
      parallelAxis: coordinates.map(({ id, title, scale, categories }, dim) => ({
        id,
        dim,
        name: title,
        nameGap: 20,
        nameTextStyle: { fontSize: 11, width: Math.max(56, 490 / coordinates.length), overflow: 'truncate' },
        realtime: false,
        areaSelectStyle: {
          width: 14,
          color: `${REFERENCE_COLOUR}55`,
          borderColor: REFERENCE_COLOUR,
          opacity: 1,
        },
        z: 30,
        axisLine: { show: true, lineStyle: { color: REFERENCE_COLOUR } },
        ...(categories
          ? {
              type: 'category',
              data: categories,
              boundaryGap: false,
              axisLabel: {
                width: 90,
                overflow: 'truncate',
                verticalAlign: 'bottom',
                padding: [0, 0, 2, 0],
                margin: 4,
              },
            }
          : {
              type: scale as 'value',
              scale: true,
              ...(scale === 'log' && { min: 'dataMin', max: 'dataMax' }),
              // The first axis has its labels on the outside, clear of the lines.
              axisLabel: { formatter: tick, ...(dim === 0 && { margin: -8, align: 'right' }) },
            }),
      })),
      series: [
        ...singledOut.map((run, at): ParallelSeriesOption => ({
          ...shared,
          id: `run-${at}`,
          name: run.name,
          z: 20 - at,
          lineStyle: { width: 2, opacity: 1 },
          data: finished.includes(run) ? [line(run)] : [],
        })),
        {
          ...shared,
          id: 'others',
          activeOpacity: 0.7,
          lineStyle: { color: REFERENCE_COLOUR, width: 1 },
          data: worstFirst.map((run, rank) => ({
            ...line(run),
            lineStyle: { opacity: strongest * (0.25 + (0.75 * (rank + 1)) / worstFirst.length) },
          })),
        },
      ],
    },
  };
}

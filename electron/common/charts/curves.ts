import type { EChartsOption, LegendComponentOption, LineSeriesOption } from 'echarts';
import { formatCount } from '../format.ts';
import type { RunRecord } from '../run.ts';
import { axisTitle } from './chart.ts';

/** For what is only there to be compared with. It reads on both a light and a dark ground. */
export const REFERENCE_COLOUR = '#85909c';

const MOST_MARKED_POINTS = 40;

export function curvePoints({ history }: RunRecord, field: string): [number, number][] {
  return history
    .filter((point) => typeof point[field] === 'number')
    .map((point) => [Number(point.iteration), Number(point[field])]);
}

export function iterationAxis(most: number, title = 'Iteration'): EChartsOption['xAxis'] {
  return {
    type: 'value',
    ...axisTitle(title),
    min: 0,
    max: most,
    minInterval: 1,
    splitLine: { show: false },
  };
}

/** Pages its entries when they do not fit. */
export function pagedLegend(data: LegendComponentOption['data']): LegendComponentOption {
  const muted = { color: REFERENCE_COLOUR };
  return {
    type: 'scroll',
    data,
    itemWidth: 18,
    itemHeight: 9,
    pageIconSize: 10,
    pageIconColor: muted.color,
    pageIconInactiveColor: 'transparent',
    pageTextStyle: muted,
  };
}

/** Its points are marked while they are few. */
export function curve(name: string, data: (number | null)[][], symbol = 'circle'): LineSeriesOption {
  return { type: 'line', name, data, symbol, symbolSize: 6, showSymbol: data.length <= MOST_MARKED_POINTS };
}

interface Curves extends Pick<EChartsOption, 'xAxis' | 'yAxis'> {
  /** One with no points is left out of the legend. */
  curves: LineSeriesOption[];
  /** A dashed line to hold them against. */
  reference?: LineSeriesOption | false;
  /** What the tooltip says before a step's number. */
  step: string;
  format(value: unknown): string;
}

export function curvesOption({ curves, reference, step, format, ...axes }: Curves): EChartsOption {
  const names = curves.filter(({ data }) => data!.length > 0).map(({ name }) => String(name));
  const dashed = {
    symbol: 'none',
    color: REFERENCE_COLOUR,
    lineStyle: { type: 'dashed', width: 1.5 },
  } as const;
  return {
    legend: pagedLegend(
      reference ? [...names, { name: String(reference.name), itemStyle: { opacity: 0 } }] : names,
    ),
    tooltip: {
      trigger: 'axis',
      axisPointer: { label: { formatter: ({ value }) => `${step} ${formatCount(Number(value))}` } },
      valueFormatter: (value) => format(value),
    },
    ...axes,
    series: reference ? [...curves, { type: 'line', ...reference, ...dashed }] : curves,
  };
}

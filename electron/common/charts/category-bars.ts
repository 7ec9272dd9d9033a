import type { BarSeriesOption, EChartsOption, TooltipComponentOption } from 'echarts';
import { formatCompact, formatCount } from '../format.ts';
import { axisTitle } from './chart.ts';
import { pagedLegend } from './curves.ts';
import { briefCount, logarithm, logScale } from './log-scale.ts';

const MOST_LABELLED_BARS = 16;
const NAME_WIDTH = 130;

/** Tells of the category under the pointer, even where its bar has no height. */
export function categoryTooltip(lines: (category: number) => string[]): TooltipComponentOption {
  return {
    trigger: 'axis',
    axisPointer: { type: 'shadow' },
    formatter: (points) => lines([points].flat()[0]!.dataIndex).join('\n'),
  };
}

/** Bars with a text at the end of each. */
export function labelledBars(name: string, bars: { value: number; text: string }[]): BarSeriesOption {
  return {
    type: 'bar',
    name,
    data: bars.map(({ value }) => (value < 0 ? { value, label: { position: 'bottom' } } : value)),
    label: { show: true, position: 'top', fontSize: 11, formatter: ({ dataIndex }) => bars[dataIndex]!.text },
    labelLayout: { hideOverlap: true },
  };
}

/** Exact counts of any size, on a log scale. */
export function countBars(
  x: string,
  y: string,
  bars: [name: string | number, count: string | number][],
): EChartsOption {
  const counts = bars.map(([, count]) => String(count));
  const { yAxis, heightOf } = logScale(y, counts.map(logarithm));
  const series = labelledBars(
    y,
    counts.map((count) => ({
      value: heightOf(logarithm(count)),
      text: count === '0' ? '' : briefCount(count),
    })),
  );
  return {
    tooltip: categoryTooltip((at) => [`${x}: ${bars[at]![0]}`, `${y}: ${formatCount(counts[at]!)}`]),
    xAxis: { type: 'category', ...axisTitle(x), data: bars.map(([name]) => name) },
    yAxis,
    series: bars.length > MOST_LABELLED_BARS ? { ...series, label: { show: false } } : series,
  };
}

interface NamedBars<Row> {
  /** What the names and the amounts are. */
  axes: [names: string, amounts: string];
  nameOf(row: Row): string;
  /** By name. Several are stacked. */
  parts: Record<string, (row: Row) => number | string>;
  /** Without it, the amounts are counts. */
  format?(amount: number): string;
}

/** Bars that run across, one for each of the user's names, with the first on top. */
export function namedBars<Row>(rows: Row[], { axes, nameOf, parts, format }: NamedBars<Row>): EChartsOption {
  const names = rows.map(nameOf);
  const series = Object.entries(parts).map(([name, amountOf]) => ({ name, amounts: rows.map(amountOf) }));
  const text = (amount: number | string): string => format?.(Number(amount)) ?? formatCount(amount);
  const ticks = format ? { splitNumber: 3 } : { minInterval: 1, axisLabel: { formatter: formatCompact } };
  return {
    ...(series.length > 1 && { legend: pagedLegend(Object.keys(parts)) }),
    tooltip: categoryTooltip((at) => [
      names[at]!,
      ...series.map(({ name, amounts }) => `${name}: ${text(amounts[at]!)}`),
    ]),
    xAxis: { type: 'value', ...axisTitle(axes[1]), ...ticks },
    yAxis: {
      type: 'category',
      // Beside long names, a title would touch them.
      name: axes[0],
      nameLocation: 'start',
      nameGap: 8,
      nameTextStyle: { align: 'right', padding: [0, 8, 0, 0] },
      inverse: true,
      data: names,
      axisLabel: { interval: 0, width: NAME_WIDTH, overflow: 'truncate', hideOverlap: false },
    },
    series: series.map(({ name, amounts }) => ({
      type: 'bar',
      name,
      stack: 'all',
      data: amounts.map(Number),
    })),
  };
}

export function rangeName(from: number, to: number): string {
  return from === to ? formatCount(from) : `${formatCompact(from)}–${formatCompact(to)}`;
}

import type { EChartsOption } from 'echarts';
import { formatCompact, formatCount } from '../format.ts';
import { categoryTooltip } from './category-bars.ts';
import { axisTitle } from './chart.ts';
import { logScale } from './log-scale.ts';

export const MOST_NAMED_BARS = 10;
const NAME_WIDTH = 130;

/** Bars that run across, one for each of the user's names, with the first on top. */
export function namedBars(title: string, names: string[]): EChartsOption {
  return {
    yAxis: {
      type: 'category',
      // Beside long names, a title would touch them.
      name: title,
      nameLocation: 'start',
      nameGap: 8,
      nameTextStyle: { align: 'right', padding: [0, 8, 0, 0] },
      inverse: true,
      data: names,
      axisLabel: { interval: 0, width: NAME_WIDTH, overflow: 'truncate', hideOverlap: false },
    },
  };
}

export function countBars(
  axes: { x: string; y: string },
  bars: { name: string; count: number }[],
): EChartsOption {
  const logarithms = bars.map(({ count }) => Math.log10(count));
  const { yAxis, heightOf } = logScale(axes.y, logarithms);
  return {
    tooltip: categoryTooltip((at) => [
      `${axes.x}: ${bars[at]!.name}`,
      `${axes.y}: ${formatCount(bars[at]!.count)}`,
    ]),
    xAxis: { type: 'category', ...axisTitle(axes.x), data: bars.map(({ name }) => name) },
    yAxis,
    series: { type: 'bar', name: axes.y, data: logarithms.map(heightOf) },
  };
}

export function rangeName(from: number, to: number): string {
  return from === to ? formatCount(from) : `${formatCompact(from)}–${formatCompact(to)}`;
}

import type { EChartsOption, LegendComponentOption } from 'echarts';
import type { RunRecord } from '../run.ts';
import { axisTitle } from './chart.ts';

/** For what is only there to be compared with. It reads on both a light and a dark ground. */
export const REFERENCE_COLOUR = '#85909c';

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

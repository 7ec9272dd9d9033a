import type { BarSeriesOption, TooltipComponentOption } from 'echarts';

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

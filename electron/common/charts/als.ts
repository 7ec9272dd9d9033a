import type { LineSeriesOption } from 'echarts';
import { formatDecimal } from '../format.ts';
import type { RunRecord } from '../run.ts';
import { axisTitle, type ChartSpec } from './chart.ts';

const MOST_MARKED_POINTS = 60;

export function rmseChart({ history, parameters }: RunRecord): ChartSpec {
  const curve = (name: string, field: string, symbol: string): LineSeriesOption[] => {
    const data = history
      .filter((point) => typeof point[field] === 'number')
      .map((point) => [point.iteration!, point[field]!]);
    const showSymbol = data.length <= MOST_MARKED_POINTS;
    return data.length > 0
      ? [{ id: field, type: 'line', name, data, symbol, symbolSize: 7, showSymbol }]
      : [];
  };
  return {
    title: 'Error by iteration',
    caption: 'Root mean squared error, in the units of the ratings. Lower is better.',
    option: {
      legend: {},
      tooltip: {
        trigger: 'axis',
        axisPointer: { label: { formatter: ({ value }) => `Iteration ${String(value)}` } },
        valueFormatter: (value) => formatDecimal(value),
      },
      // The whole range from the start, so that the axis holds still while the curves grow.
      xAxis: {
        type: 'value',
        ...axisTitle('Iteration'),
        min: 0,
        max: Number(parameters.iterations),
        minInterval: 1,
        splitLine: { show: false },
      },
      yAxis: { type: 'value', ...axisTitle('RMSE'), scale: true },
      series: [
        ...curve('Train', 'trainRmse', 'circle'),
        ...curve('Test', 'testRmse', 'diamond'),
        ...curve('Validation', 'validationRmse', 'triangle'),
      ],
    },
  };
}

// The residual of PageRank or label propagation. It is drawn while the run goes on.
import type { LineSeriesOption } from 'echarts';
import { formatCount } from '../../../common/format.ts';
import { isActive, type RunRecord } from '../../../common/run.ts';
import { curvePoints, iterationAxis, pagedLegend, REFERENCE_COLOUR } from '../../../common/charts/curves.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';

/** An exact answer has a residual of 0, which a log scale cannot show. */
const FLOOR = 1e-16;
const MOST_MARKED_POINTS = 40;

export function convergenceChart(run: RunRecord): ChartSpec {
  const { history } = run;
  const tolerance = Number(run.parameters.tolerance);
  const batches = [...new Set(history.map(({ batch }) => batch))];
  const last = Math.max(1, ...history.map(({ iteration }) => Number(iteration)));
  const end = isActive(run) ? 2 ** Math.ceil(Math.log2(Math.max(16, last + 1))) : last;
  const curves = batches.map((batch): LineSeriesOption => {
    const points = curvePoints(
      { ...run, history: history.filter((point) => point.batch === batch) },
      'residual',
    );
    return {
      type: 'line',
      name: batch === undefined ? 'Residual' : `Batch ${batch}`,
      data: points.map(([iteration, residual]) => [iteration, Math.max(residual, FLOOR)]),
      showSymbol: points.length <= MOST_MARKED_POINTS,
      symbol: 'circle',
      symbolSize: 5,
    };
  });
  const goal: LineSeriesOption = {
    type: 'line',
    name: 'Tolerance',
    data: [0, end].map((iteration) => [iteration, tolerance]),
    symbol: 'none',
    color: REFERENCE_COLOUR,
    lineStyle: { type: 'dashed', width: 1.5 },
    tooltip: { show: false },
  };
  return {
    title: 'Convergence',
    caption:
      batches.length > 1
        ? `The columns are solved in batches. This is the worst column of each of the first ${batches.length}.`
        : 'How much one more step would change the scores.',
    option: {
      legend: pagedLegend([
        ...curves.map(({ name }) => String(name)),
        { name: 'Tolerance', itemStyle: { opacity: 0 } },
      ]),
      tooltip: {
        trigger: 'axis',
        axisPointer: { label: { formatter: ({ value }) => `Iteration ${formatCount(Number(value))}` } },
        valueFormatter: (value) => Number(value).toExponential(2),
      },
      xAxis: iterationAxis(end),
      yAxis: {
        type: 'log',
        logBase: 100,
        ...axisTitle('Residual (log scale)'),
        axisLabel: {
          formatter: (value: number) =>
            value >= 1 && value < 1000 ? String(Math.round(value)) : value.toExponential(0),
        },
      },
      series: [...curves, goal],
    },
  };
}

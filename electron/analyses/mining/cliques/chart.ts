import { formatCount } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import { categoryTooltip } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { briefCount, logarithm, logScale } from '../../../common/charts/log-scale.ts';

const MOST_LABELLED_BARS = 16;

export type CliqueCount = {
  size: number;
  /** In decimal, since it may pass 2^53, and even the largest double. */
  count: string;
};

/** Smallest size first. */
export function cliqueCounts({ result }: RunRecord): CliqueCount[] {
  return Object.entries((result?.counts ?? {}) as Record<string, string>)
    .map(([size, count]) => ({ size: Number(size), count }))
    .sort((a, b) => a.size - b.size);
}

export function cliquesChart(run: RunRecord): ChartSpec {
  const counts = cliqueCounts(run);
  const logarithms = counts.map(({ count }) => logarithm(count));
  const { yAxis, heightOf } = logScale('Cliques', logarithms);
  return {
    title: 'Cliques by size',
    caption: 'Sets of vertices that are all joined to each other, each set counted once.',
    option: {
      tooltip: categoryTooltip((at) => [
        `Cliques of ${counts[at]!.size} vertices`,
        formatCount(counts[at]!.count),
      ]),
      xAxis: {
        type: 'category',
        ...axisTitle('Vertices in the clique'),
        data: counts.map(({ size }) => size),
      },
      yAxis,
      series: {
        type: 'bar',
        name: 'Cliques',
        data: logarithms.map(heightOf),
        label: {
          show: counts.length <= MOST_LABELLED_BARS,
          position: 'top',
          formatter: ({ dataIndex }) => briefCount(counts[dataIndex]!.count),
        },
      },
    },
  };
}

import { formatCompact, formatCount } from '../format.ts';
import type { RunRecord } from '../run.ts';
import { axisTitle, type ChartSpec } from './chart.ts';

const MOST_LABELLED_BARS = 16;

export interface CliqueCount {
  size: number;
  /** In decimal, since it may pass 2^53, and even the largest double. */
  count: string;
}

export function briefCount(count: string): string {
  return Number.isFinite(Number(count))
    ? formatCompact(Number(count))
    : `${count[0]}.${count[1]}e+${count.length - 1}`;
}

/** Smallest size first. */
export function cliqueCounts({ result }: RunRecord): CliqueCount[] {
  return Object.entries((result?.counts ?? {}) as Record<string, string>)
    .map(([size, count]) => ({ size: Number(size), count }))
    .sort((a, b) => a.size - b.size);
}

export function cliquesChart(run: RunRecord): ChartSpec {
  const counts = cliqueCounts(run);
  // Bars are drawn by their logarithms, which a count too large for a double still has. Each stands on this
  // floor, just under log 1, so that a single clique shows.
  const floor = 0.25;
  const logarithm = (count: string): number => count.length + Math.log10(Number(`0.${count}`));
  const decades = Math.max(1, ...counts.map(({ count }) => count.length));
  const step = Math.ceil(decades / 8);
  const ticks = Array.from({ length: Math.ceil(decades / step) + 1 }, (_, tick) => floor + tick * step);
  return {
    title: 'Cliques by size',
    caption: 'Sets of vertices that are all joined to each other, each set counted once.',
    option: {
      tooltip: {
        trigger: 'axis',
        axisPointer: { type: 'shadow' },
        formatter(points) {
          const { size, count } = counts[[points].flat()[0]!.dataIndex]!;
          return `Cliques of ${size} vertices\n${formatCount(count)}`;
        },
      },
      xAxis: {
        type: 'category',
        ...axisTitle('Vertices in the clique'),
        data: counts.map(({ size }) => size),
      },
      yAxis: {
        type: 'value',
        ...axisTitle('Cliques (log scale)'),
        min: 0,
        max: ticks.at(-1),
        axisTick: { customValues: ticks },
        axisLabel: {
          customValues: ticks,
          formatter: (tick) => briefCount(`1${'0'.repeat(Math.round(tick - floor))}`),
        },
      },
      series: {
        type: 'bar',
        name: 'Cliques',
        data: counts.map(({ count }) => (count === '0' ? 0 : floor + logarithm(count))),
        label: {
          show: counts.length <= MOST_LABELLED_BARS,
          position: 'top',
          formatter: ({ dataIndex }) => briefCount(counts[dataIndex]!.count),
        },
      },
    },
  };
}

import type { DatasetKind } from '../dataset.ts';
import type { Bin, DatasetProfile, DegreeProfile } from '../datasets/profile.ts';
import { formatCompact, formatCount, formatPercent } from '../format.ts';
import { categoryTooltip } from './category-bars.ts';
import { axisTitle, type ChartSpec } from './chart.ts';

const degreeWords = {
  users: { title: 'Ratings per user', x: 'Ratings given', y: 'Users' },
  items: { title: 'Ratings per item', x: 'Ratings received', y: 'Items' },
  vertices: { title: 'Degree distribution', x: 'Neighbours', y: 'Vertices' },
};

function histogram(
  bins: Bin[],
  axes: { x: string; y: string },
  edge: (value: number) => string,
): ChartSpec['option'] {
  const labels = bins.map(({ from, to }) => (from === to ? edge(from) : `${edge(from)}–${edge(to)}`));
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  return {
    tooltip: categoryTooltip((at) => [
      `${axes.x}: ${labels[at]}`,
      `${axes.y}: ${formatCount(bins[at]!.count)} (${formatPercent(bins[at]!.count / total)})`,
    ]),
    xAxis: {
      type: 'category',
      ...axisTitle(axes.x),
      data: labels,
      axisLabel: { rotate: labels.some((label) => label.length > 5) ? 35 : 0 },
    },
    yAxis: { type: 'value', ...axisTitle(axes.y), minInterval: 1, axisLabel: { formatter: formatCompact } },
    series: { type: 'bar', name: axes.y, barCategoryGap: '12%', data: bins.map(({ count }) => count) },
  };
}

function valueChart(
  kind: DatasetKind,
  { least, most, scale, bins }: NonNullable<DatasetProfile['values']>,
): ChartSpec {
  const axes = kind === 'ratings' ? { x: 'Rating', y: 'Ratings' } : { x: 'Weight', y: 'Rows' };
  const rounded = (value: number): string => String(Number(value.toPrecision(12)));
  const brief = (value: number): string => (value >= 1000 ? formatCompact(value) : rounded(value));
  return {
    title: `${axes.x} histogram`,
    caption: `From ${least} to ${most}${scale === 'log' ? ', on a log scale' : ''}.`,
    option: histogram(bins, axes, { exact: String, linear: rounded, log: brief }[scale]),
  };
}

function degreeChart({ domain, least, median, mean, most, bins }: DegreeProfile): ChartSpec {
  const { title, ...axes } = degreeWords[domain];
  return {
    title,
    caption: `From ${formatCount(least)} to ${formatCount(most)}; median ${formatCount(median)}, mean ${mean.toFixed(1)}.`,
    option: histogram(bins, axes, formatCount),
  };
}

export function datasetCharts(kind: DatasetKind, { values, degrees }: DatasetProfile): ChartSpec[] {
  const [histograms, distributions] = [values ? [valueChart(kind, values)] : [], degrees.map(degreeChart)];
  return kind === 'ratings' ? [...histograms, ...distributions] : [...distributions, ...histograms];
}

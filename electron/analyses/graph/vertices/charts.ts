// The charts of finished PageRank, label propagation and vertex measure runs.
import type { EChartsOption } from 'echarts';
import { labelPropagation, pagerank, startNames, vertexMeasures } from '../pagerank/spec.ts';
import { formatCompact, formatCount, formatQuantity } from '../../../common/format.ts';
import { formatScore } from '../../../common/graphs/vertex-table.ts';
import type { RunRecord } from '../../../common/run.ts';
import { pagedLegend } from '../../recommenders/charts/curves.ts';
import { categoryTooltip } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { logScale } from '../../../common/charts/log-scale.ts';

const MOST_NAMED_BARS = 10;
const MOST_SIZES = 30;
const NAME_WIDTH = 130;

/** Bars that run across, one for each of the user's names, with the first on top. */
function namedBars(title: string, names: string[]): EChartsOption {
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

/** `from` chooses among the rankings of a run that has several. */
export function topScoresChart(run: RunRecord, from?: string): ChartSpec {
  const { scores, rankings } = pagerank.result.parse(run.result);
  const start = from ?? rankings?.[0]?.from;
  const top = (rankings?.filter((score) => score.from === start) ?? scores).slice(0, MOST_NAMED_BARS);
  const share = `${Number((100 * top.reduce((sum, { score }) => sum + score, 0)).toPrecision(3))}%`;
  return {
    title: start === undefined ? 'Highest scores' : `Highest scores from ${startNames(run.result!)(start)}`,
    caption: `These hold ${share} of the total.`,
    option: {
      tooltip: categoryTooltip((at) => [top[at]!.name ?? top[at]!.id, formatScore(top[at]!.score)]),
      xAxis: { type: 'value', ...axisTitle('PageRank'), splitNumber: 3 },
      ...namedBars(
        'Vertex',
        top.map(({ id, name }) => name ?? id),
      ),
      series: { type: 'bar', name: 'PageRank', data: top.map(({ score }) => score) },
    },
  };
}

export function labelCountsChart(run: RunRecord): ChartSpec {
  const { labels, labelCount, attribute } = labelPropagation.result.parse(run.result);
  const shown = labels.slice(0, MOST_NAMED_BARS);
  const parts = [
    ['Known', 'known'],
    ['Predicted', 'predicted'],
  ] as const;
  return {
    title: 'Vertices by label',
    caption:
      shown.length < labelCount
        ? `The ${shown.length} commonest of the ${formatCount(labelCount)} values of “${attribute}”.`
        : `The values of “${attribute}”, as known and as spread.`,
    option: {
      legend: pagedLegend(parts.map(([name]) => name)),
      tooltip: categoryTooltip((at) => [
        shown[at]!.label,
        ...parts.map(([name, key]) => `${name}: ${formatCount(shown[at]![key])}`),
      ]),
      xAxis: {
        type: 'value',
        ...axisTitle('Vertices'),
        minInterval: 1,
        axisLabel: { formatter: formatCompact },
      },
      ...namedBars(
        'Label',
        shown.map(({ label }) => label),
      ),
      series: parts.map(([name, key]) => ({
        type: 'bar',
        name,
        stack: 'all',
        data: shown.map((label) => label[key]),
      })),
    },
  };
}

function countBars(axes: { x: string; y: string }, bars: { name: string; count: number }[]): EChartsOption {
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

function rangeName(from: number, to: number): string {
  return from === to ? formatCount(from) : `${formatCompact(from)}–${formatCompact(to)}`;
}

/** The smallest first: each size, or each doubling of it when there are many. */
function sizeBars(sizes: { size: number; components: number }[]): { name: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { size, components } of [...sizes].reverse()) {
    const from = 2 ** (31 - Math.clz32(size));
    const name = sizes.length > MOST_SIZES ? rangeName(from, 2 * from - 1) : formatCount(size);
    counts.set(name, (counts.get(name) ?? 0) + components);
  }
  return Array.from(counts, ([name, count]) => ({ name, count }));
}

export function measureCharts(run: RunRecord): ChartSpec[] {
  const {
    components,
    componentSizes,
    coreNumbers,
    clusteringByDegree: bins = [],
  } = vertexMeasures.result.parse(run.result);
  const kind = run.parameters.strong ? 'strong component' : 'component';
  const counts = new Map(coreNumbers.map(({ core, vertices }) => [core, vertices]));
  const least = coreNumbers[0]?.core ?? 0;
  const cores = Array.from({ length: (coreNumbers.at(-1)?.core ?? -1) - least + 1 }, (_, at) => least + at);
  const sizes: ChartSpec = {
    title: 'Components by size',
    caption: `The graph has ${formatQuantity(components, kind)}.`,
    option: countBars({ x: 'Size in vertices', y: 'Components' }, sizeBars(componentSizes)),
  };
  const shells: ChartSpec = {
    title: 'Core numbers',
    caption: 'All of a k-core have k neighbours.',
    option: countBars(
      { x: 'Core number', y: 'Vertices' },
      cores.map((core) => ({ name: formatCount(core), count: counts.get(core) ?? 0 })),
    ),
  };
  const names = bins.map(({ from, to }) => rangeName(from, to));
  const clustering: ChartSpec = {
    title: 'Clustering by degree',
    caption: 'How often neighbours are joined.',
    option: {
      tooltip: categoryTooltip((at) => [
        `Degree ${names[at]}: ${formatQuantity(bins[at]!.vertices, 'vertex', 'vertices')}`,
        `Mean clustering: ${formatScore(bins[at]!.meanClustering)}`,
      ]),
      xAxis: { type: 'category', ...axisTitle('Degree'), data: names },
      yAxis: { type: 'value', ...axisTitle('Mean clustering'), min: 0 },
      series: {
        type: 'line',
        name: 'Clustering',
        symbol: 'circle',
        symbolSize: 6,
        data: bins.map(({ meanClustering }) => meanClustering),
      },
    },
  };
  return [...(components > 1 ? [sizes] : []), shells, ...(bins.length > 0 ? [clustering] : [])];
}

import { formatCompact, formatCount, totalCount } from '../../common/format.ts';
import { hasVertexLabels, type Pattern } from './pattern/pattern.ts';
import { categoryTooltip, labelledBars } from '../../common/charts/category-bars.ts';
import { formatShare } from './census-charts.ts';
import { axisTitle, type ChartSpec } from '../../common/charts/chart.ts';
import { briefCount, logarithm, logScale } from '../../common/charts/log-scale.ts';
import { shorten } from './pattern/marks.ts';
import { pictureAxis } from './pattern/series.ts';

/** The same counts in several graphs. */
export interface GraphComparison {
  title: string;
  /** What a shape is, such as "Motif". */
  noun: string;
  /** Either all have a pattern or none has. */
  shapes: { name: string; pattern?: Pattern }[];
  /** Each has a count for each shape. */
  graphs: { name: string; edges: number; counts: string[] }[];
}

/** The last two make graphs of different sizes comparable. */
export type Measure = 'count' | 'per-edge' | 'share';

export interface Measured {
  logarithm: number;
  text: string;
  brief: string;
}

const MOST_LABELLED_BARS = 24;
/** What one line of the legend holds. */
const LEGEND_LETTERS = 115;
const axisTitles: Record<Measure, string> = {
  count: 'Subgraphs',
  'per-edge': 'Subgraphs per edge',
  share: 'Share, %',
};
const captions: Record<Measure, string> = {
  count: 'Exact counts. A missing bar is a count of 0.',
  'per-edge': 'Each count is divided by the edges of its graph.',
  share: 'Each count as a part of its graph’s total.',
};

function formatPower(power: number): string {
  if (power > 300)
    return briefCount(String(Math.round(10 ** (2 + (power % 1)))).padEnd(Math.floor(power) + 1, '0'));
  return power < 3 ? String(Number((10 ** power).toPrecision(3))) : formatCompact(10 ** power);
}

/** A value for each shape. */
export function measureGraph(
  { counts, edges }: GraphComparison['graphs'][number],
  measure: Measure,
): Measured[] {
  const total = totalCount(counts);
  return counts.map((count) => {
    if (measure === 'count' || count === '0')
      return { logarithm: logarithm(count), text: formatCount(count), brief: briefCount(count) };
    const power = logarithm(count) - (measure === 'share' ? logarithm(total) - 2 : Math.log10(edges));
    const text = measure === 'share' ? formatShare(count, total) : formatPower(power);
    return { logarithm: power, text, brief: text };
  });
}

export function comparisonChart(
  { title, noun, shapes, graphs }: GraphComparison,
  measure: Measure,
): ChartSpec {
  const values = graphs.map((graph) => measureGraph(graph, measure));
  const { yAxis, heightOf } = logScale(
    axisTitles[measure],
    values.flat().map((value) => value.logarithm),
  );
  const drawn = shapes.flatMap(({ name, pattern }) => (pattern ? { name, pattern } : []));
  const height = drawn.some(({ pattern }) => hasVertexLabels(pattern)) ? 64 : 36;
  const axis = drawn.length > 0 ? pictureAxis(noun, drawn, height) : undefined;
  const bars = graphs.map(({ name }, at) => ({
    ...labelledBars(
      name,
      values[at]!.map((value) => ({ value: heightOf(value.logarithm), text: value.brief })),
    ),
    barGap: '8%',
    ...(shapes.length * graphs.length > MOST_LABELLED_BARS && { label: { show: false } }),
  }));
  return {
    title,
    caption: captions[measure],
    option: {
      legend: {
        data: graphs.map(({ name }) => name),
        formatter: (name) => shorten(name, Math.max(6, LEGEND_LETTERS / graphs.length - 5)),
        itemWidth: 14,
      },
      tooltip: categoryTooltip((shape) => [
        `${noun}: ${shapes[shape]!.name}`,
        ...graphs.map(({ name }, at) => `${name}: ${values[at]![shape]!.text}`),
      ]),
      xAxis: axis?.xAxis ?? { type: 'category', ...axisTitle(noun), data: shapes.map(({ name }) => name) },
      yAxis,
      series: axis ? [...bars, axis.pictures] : bars,
    },
  };
}
